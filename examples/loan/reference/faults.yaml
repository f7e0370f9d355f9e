format: 1
faults:
  counts-from-one:
    fails: loan/months
    file: loan.py
    edits: [{replace: "= 0, 0.0", with: "= 1, 0.0"}]
  pays-a-debt-of-nothing:
    fails: loan/months
    file: loan.py
    edits: [{replace: debt > 0, with: debt >= 0}]
  cuts-off-the-decimals:
    fails: loan/interest
    file: loan.py
    edits: [{replace: "{total:.2f}", with: "{int(total)}"}]
  keeps-only-the-last-month:
    fails: loan/interest
    file: loan.py
    edits: [{replace: total += interest, with: total = interest}]
