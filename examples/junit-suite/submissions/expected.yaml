format: 1
submissions:
  maven: {}
  no-lending: {shelf/lending: fail, shelf/titles: skipped}
