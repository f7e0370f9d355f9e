"""The test runners, which run in the sandbox beside the student's code.

They import nothing of labgrader. `suites/channel.py` is the other end of what they say.
"""
