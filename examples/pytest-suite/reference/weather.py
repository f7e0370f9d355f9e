import numpy as np


def daily_means(readings):
    by_day = {}
    for reading in readings:
        by_day.setdefault(reading.day, []).append(reading.temperature)
    return np.array([np.mean(by_day[day]) for day in sorted(by_day)])


def smoothed(values, window):
    if not 1 <= window <= len(values):
        raise ValueError(window)
    return np.convolve(values, np.ones(window), mode="valid") / window


def longest_frost(values):
    longest = run = 0
    for value in values:
        run = run + 1 if value < 0 else 0
        longest = max(longest, run)
    return longest
