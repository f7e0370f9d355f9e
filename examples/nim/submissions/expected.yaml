format: 1
submissions:
  swedish: {}
  status-line: {}
  start-menu: {}
  both-moves: {}
  overdraws: {nim/legal: fail}
  no-lower-bound: {nim/bad-move: fail}
  loser-wins: {nim/winner: fail}
  same-seed: {nim/random: fail}
