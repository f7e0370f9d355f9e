format: 1
submissions:
  swedish: {}
  table: {}
  no-words: {}
  one-line: {}
  pays-first: {loan/*: fail}
  table-one-too-many: {loan/months: fail}
  swapped-labels: {loan/*: review}
