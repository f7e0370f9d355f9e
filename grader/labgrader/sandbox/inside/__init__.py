"""The part of the sandbox that runs inside it. Standard library only, and quick to import.

Requests are marshalled tuples. Replies are plain bytes, since the grader does not trust this
side: it learns no expected value, and what it reports are observations to be judged outside.
"""

import struct

# Each needs only those before it.
MODULES = (
    *("folder", "descendants", "macos", "observer", "syscalls", "confine", "starter", "child"),
    "launcher",
)
REQUEST = struct.Struct("!I")  # the length of what follows
# The request's number, a word, a status, CPU microseconds, "it missed input", the data's length.
REPLY = struct.Struct("!I12siQ?I")
LARGEST_FILE = 64 << 20
