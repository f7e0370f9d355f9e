"""A scenario's `call`s in a language other than Python.

A driver is written from the calls and built with the student's code. It reports what each step
returned or raised, on lines of its standard output that start with a mark. No expected value is in
it: the reports are judged outside the sandbox.
"""
