# The verdicts due to each sample submission. A check that is not listed must pass.
format: 1
submissions:
  other-words: {}
  adds-negatives:
    total/negative: fail
