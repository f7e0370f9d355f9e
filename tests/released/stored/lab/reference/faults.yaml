# Small edits of the model solution. Each must fail the named check and no other.
format: 1
faults:
  typo:
    fails: total/builds
    file: total.py
    edits:
      - replace: total += number
        with: total += += number
  starts-at-one:
    fails: total/adds
    file: total.py
    edits:
      - replace: total = 0
        with: total = 1
  two-digits-only:
    fails: total/generated
    file: total.py
    edits:
      - replace: total += number
        with: total += number % 100
  adds-negatives:
    fails: total/negative
    file: total.py
    edits:
      - replace: number < 0
        with: number < -9999
