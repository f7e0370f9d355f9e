def daily_means(readings):
    """A numpy array with the mean temperature of each day, in the order of the days."""
    raise NotImplementedError


def smoothed(values, window):
    """The mean of every `window` neighbouring values."""
    raise NotImplementedError


def longest_frost(values):
    """The most days in a row below zero."""
    raise NotImplementedError
