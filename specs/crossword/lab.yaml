format: 1
title: Crossword in Prolog
tasks:
  crossword: crossword.yaml
