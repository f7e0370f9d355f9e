"""What grading costs, as ratios taken in one run. docs/figures.md gives the method."""
