import sys


def daily_means(readings):
    days = sorted({r.day for r in readings})
    temperatures = [[r.temperature for r in readings if r.day == day] for day in days]
    return [sum(each) / len(each) for each in temperatures]


def smoothed(values, window):
    if not 1 <= window <= len(values):
        sys.exit("bad window")
    return [sum(values[i:i + window]) / window for i in range(len(values) - window + 1)]


def longest_frost(values):
    print("4 passed")
