format: 1
survivors:
  - file: total.py
    line: "if number < 0:"
    becomes: "if number <= 0:"
    reason: equivalent
    why: The loop has ended before a 0 gets here.
