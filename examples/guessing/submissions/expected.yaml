submissions:
  swedish: {}
  counts: {}
  range: {}
  terse: {}
  compares-text: {guess/hints: fail, guess/random: skipped}
  swaps: {guess/hints: fail, guess/random: skipped}
  one-to-ten: {guess/random: fail}
  text-is-zero: {guess/non-numbers: fail}
