submissions:
  linked: {}
  raw-storage: {}
  forgets-nodes: {stack/memory: fail}
  one-at-a-time: {stack/growth: fail}
  shallow: {stack/copy: fail, stack/assign: fail, stack/memory: fail}
  typo-in-assignment: {stack/assign: fail, stack/memory: fail}
  vector-inside: {stack/own-storage: fail}
