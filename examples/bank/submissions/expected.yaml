format: 1
submissions:
  letters: {}
  swedish: {}
  commands: {}
  keeps-the-last-coin: {bank/withdraw: fail}
  overdraws: {bank/overdraft: fail}
  zero-is-fine: {bank/bad-amount: fail}
