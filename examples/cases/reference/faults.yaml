format: 1
faults:
  whole-areas:
    fails: polygon/samples
    file: polygon.c
    edits:
      - {replace: llabs(twice) / 2.0, with: (double)(llabs(twice) / 2)}
  overflow:
    fails: polygon/secret
    file: polygon.c
    edits:
      - {replace: long long twice, with: int twice}
