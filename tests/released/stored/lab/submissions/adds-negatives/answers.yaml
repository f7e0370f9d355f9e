format: 1
operation: addition
