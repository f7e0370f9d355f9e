format: 1
submissions:
  other-format: {}
  two-decimals: {polygon/samples: fail, polygon/secret: skipped}
  hundred-corners: {polygon/secret: fail}
