format: 1
title: Adding numbers
tasks:
  total:
    language: python
    source: total.py
    checks:
      builds:
        title: The source is found and builds
        scenarios:
        - expect:
            builds: {}
      adds:
        title: Prints the total and ends
        points: 2
        scenarios:
        - send:
          - 3
          - 4
          - 0
          expect:
            number: 7
            exit: 0
        - send:
          - 10
          - 25
          - 6
          - 0
          expect:
            number: 41
      generated:
        title: Agrees with the model solution on generated numbers
        needs:
        - adds
        scenarios:
        - expect:
            as_model:
              send:
              - "{terms}"
              - 0
              inputs:
                terms:
                  range: 1..999
                  count: 1..8
                  separator: "\n"
      negative:
        title: Refuses a negative number
        needs:
        - adds
        hint: Test the number before you add it.
        scenarios:
        - send:
          - 8
          - 5
          - 0
          expect:
            refuses: -2
            number: 13
      doubles:
        scenarios:
        - expect:
            doubles: 21
      name:
        scenarios:
        - expect:
            answer:
              key: operation
              words:
              - addition
              - sum
name: adding
