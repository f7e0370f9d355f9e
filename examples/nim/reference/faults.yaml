faults:
  shows-one-too-many:
    fails: nim/remaining
    file: nim.py
    edits: [{replace: "{left}", with: "{left + 1}"}]
  starts-with-15:
    fails: nim/remaining
    file: nim.py
    edits: [{replace: left = 12, with: left = 15}]
  takes-more-than-remain:
    fails: nim/legal
    file: nim.py
    edits: [{replace: "randint(1, min(3, left))", with: "randint(1, 3)"}]
  takes-nothing:
    fails: nim/legal
    file: nim.py
    edits: [{replace: "randint(1, min(3, left))", with: "randint(0, min(3, left))"}]
  lets-the-user-pass:
    fails: nim/bad-move
    file: nim.py
    edits: [{replace: take < 1, with: take < 0}]
  lets-the-user-take-more-than-remain:
    fails: nim/bad-move
    file: nim.py
    edits: [{replace: "take > min(3, left)", with: take > 3}, {replace: left == 0, with: left <= 0}]
  swaps-the-winners:
    fails: nim/winner
    file: nim.py
    edits:
      - {replace: You win!, with: You lose!}
      - {replace: The computer wins!, with: The computer loses!}
  ends-with-one-left:
    fails: nim/winner
    file: nim.py
    edits: [{replace: left <= 0, with: left <= 1}]
  always-takes-one:
    fails: nim/random
    file: nim.py
    edits: [{replace: "random.randint(1, min(3, left))", with: "1"}]
  does-not-parse:
    fails: nim/builds
    file: nim.py
    edits: [{replace: "while True:", with: while True}]
