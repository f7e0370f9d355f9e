faults:
  deposit-replaces-the-balance:
    fails: bank/deposit
    file: bank.py
    edits: [{replace: balance += amount, with: balance = amount}]
  keeps-the-last-coin:
    fails: bank/withdraw
    file: bank.py
    edits: [{replace: amount > balance, with: amount >= balance}]
  gives-credit:
    fails: bank/overdraft
    file: bank.py
    edits: [{replace: amount > balance, with: amount > balance + 1}]
  takes-a-deposit-of-zero:
    fails: bank/bad-amount
    file: bank.py
    edits: [{replace: amount <= 0, with: amount < 0}]
  takes-a-negative-withdrawal:
    fails: bank/bad-amount
    file: bank.py
    edits: [{replace: amount < 1, with: amount == 0}]
  ends-on-an-unknown-choice:
    fails: bank/unknown-choice
    file: bank.py
    edits: [{replace: 'print("That is not on the menu.")', with: break}]
  never-quits:
    fails: bank/quit
    file: bank.py
    edits: [{replace: break, with: 'print("Goodbye.")'}]
