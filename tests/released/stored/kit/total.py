# Read whole numbers until 0, refuse negative ones, and print the total.
