format: 1
title: "Python seminar 8: sorting, grids and cellular automata"
tasks:
  sort: sort.yaml
  grids: grids.yaml
  automaton: automaton.yaml
