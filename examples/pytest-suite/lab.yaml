# The handout: "Write weather.py. `daily_means(readings)` gives a numpy array with the mean
# temperature of each day, in the order of the days. `smoothed(values, window)` gives the means of
# every `window` neighbouring values, and raises ValueError unless 1 <= window <= len(values).
# `longest_frost(values)` gives the most days in a row below zero. The course's stations.py has
# the Reading class."
format: 1
title: Weather statistics
tasks:
  weather:
    language: python
    source: weather.py
    provided: course
    requires: numpy
    checks:
      means:
        title: The mean of each day
        suite: tests/test_weather.py::TestDailyMeans
        points: 3
        partial: yes
      smoothing:
        title: A moving average
        suite: tests/test_weather.py::TestSmoothed
        points: 3
        partial: yes
      frost:
        title: The longest frost
        suite: tests/test_weather.py::test_longest_frost
        points: 2
      large:
        title: A year of readings, in any order
        suite: tests/test_year.py
        needs: means
        hidden: yes
      style:
        title: The code is easy to read
        by_hand: {2: Clear names and short functions, 1: Works but repeats itself, 0: Hard to follow}
