title: Cellular automata
language: python
source: "*.py"
mentions: [next_state, predicate_factory, print_state, pred]
limits: {cpu: 2, output: 2}
checks:
  next-state:
    title: next_state follows the predicate
    points: 2
    hint: Build a new list, and give pred the left neighbour, the cell and the right neighbour from the old one.
    expect:
      next_generation:
        rows:
          - ..x..
          - xx.x..xxx.x
          - ........................................x.......................................
          - x.xx..x...xxx.x.xx....x..xxxx.x.x..xx...x.xxx..x.x.xx.xxx....x.xx..x.xxxx...x..x.xx.x..xxx.x
  picture:
    title: Prints 40 generations
    points: 1
    hint: When the file is run, it should print the first row and 39 more, each made by next_state.
    expect:
      draws_generations:
        generations: 40
        replies: ["126", "", "1", y, "3 1 2"]
  predicate:
    title: A predicate for rule 126
    points: 1
    hint: The cell lives unless it and both its neighbours are alike.
    expect: {writes_rule: 126}
  factory:
    title: predicate_factory makes every rule
    points: 2
    hint: Read a, b and c as a binary number, with a as the high bit. That bit of n is the answer.
    expect:
      makes_rules: {first: [126, 129, 30]}
  answers:
    title: The number of rules, pred1's rule, and the pattern's name
    kind: advice
    scenarios:
      - expect:
          answer: {key: rule-count, number: 256}
      - expect:
          answer: {key: pred1-rule, number: 240}
      - expect:
          answer: {key: pattern, words: [Sierpinski, Sierpinsky]}
