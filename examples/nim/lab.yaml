# A heap holds 12 stones. The user and the computer take turns, and the user begins. A move takes
# 1, 2 or 3 stones, never more than remain. The computer picks among its legal moves at random.
# Say how many it took, and how many are left before the user's next move. If the user's number is
# not a legal move, say so and ask again. Whoever takes the last stone wins: say who. The wording
# is yours, and you may add a greeting, ask for a name, draw the heap or offer another game.
title: Nim
tasks:
  nim:
    language: [python, c, cpp, java]
    source: [nim.py, nim.c, nim.cpp, Nim.java]
    checks:
      builds:
        title: It builds
        expect: builds
      remaining:
        title: The number left is right before each of the user's moves
        expect: {Nim: left}
      legal:
        title: The computer takes 1 to 3, and never more than remain
        expect: {Nim: theirs}
      bad-move:
        title: 0, 4, -1 and more than remain are refused, and cost nothing
        expect: {Nim: refused}
      winner:
        title: The game ends when the heap is empty and not before, and names the right winner
        expect: {Nim: [user wins, computer wins]}
      random:
        title: The computer's moves vary
        expect: {Nim: {varies: theirs}}
