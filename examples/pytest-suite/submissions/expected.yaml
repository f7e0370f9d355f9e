format: 1
submissions:
  loops: {weather/style: review}
  own-stations: {weather/style: review}
  unfinished:
    weather/means: fail
    weather/smoothing: fail
    weather/frost: fail
    weather/large: skipped
    weather/style: review
