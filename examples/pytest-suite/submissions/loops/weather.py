import numpy


def daily_means(readings):
    days = sorted({r.day for r in readings})
    sums, counts = dict.fromkeys(days, 0), dict.fromkeys(days, 0)
    for day, _, temperature in readings:
        sums[day] += temperature
        counts[day] += 1
    return numpy.array([sums[day] / counts[day] for day in days])


def smoothed(values, window):
    if window < 1 or window > len(values):
        raise ValueError("bad window")
    return [sum(values[i:i + window]) / window for i in range(len(values) - window + 1)]


def longest_frost(values):
    signs = "".join("f" if value < 0 else " " for value in values)
    return max(map(len, signs.split()), default=0)


if __name__ == "__main__":
    print(smoothed([float(word) for word in input("Values: ").split()], 2))
