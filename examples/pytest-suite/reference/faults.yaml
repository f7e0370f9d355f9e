format: 1
faults:
  median:
    fails: weather/means
    file: weather.py
    edits:
      - {replace: np.mean, with: np.median}
  pads-the-ends:
    fails: weather/smoothing
    file: weather.py
    edits:
      - {replace: valid, with: same}
  zero-is-frost:
    fails: weather/frost
    file: weather.py
    edits:
      - {replace: value < 0, with: value <= 0}
  days-as-they-come:
    fails: weather/large
    file: weather.py
    edits:
      - {replace: sorted(by_day), with: by_day}
