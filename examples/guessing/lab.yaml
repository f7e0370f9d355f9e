title: Guess the number
tasks:
  guess:
    language: python
    source: guess.py
    checks:
      hints:
        title: Says too low, too high or right, and then ends
        points: 3
        expect: {Guess: [low, high, right]}
      random:
        title: Picks a number from 1 to 100 at random
        needs: hints
        expect: {Guess: {varies: start}}
      non-numbers:
        title: Refuses what is not a number
        expect: {Guess: not a number}
