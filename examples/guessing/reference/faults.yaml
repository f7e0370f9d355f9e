faults:
  goes-on:
    fails: guess/hints
    file: guess.py
    edits: [{replace: break, with: pass}]
  swaps:
    fails: guess/hints
    file: guess.py
    edits:
      - {replace: guess < secret, with: secret < guess}
      - {replace: guess > secret, with: secret > guess}
  always-42:
    fails: guess/random
    file: guess.py
    edits: [{replace: "random.randint(1, 100)", with: 42}]
  crashes:
    fails: guess/non-numbers
    file: guess.py
    edits: [{replace: ValueError, with: KeyError}]
