import numpy as np
import pytest
from stations import Reading
from weather import daily_means, longest_frost, smoothed


class TestDailyMeans:
    def test_one_reading(self):
        assert list(daily_means([Reading(1, 12, 7.5)])) == [7.5]

    def test_two_days(self, two_days):
        assert list(daily_means(two_days)) == pytest.approx([5.0, -3.0])

    def test_gives_an_array(self, two_days):
        assert isinstance(daily_means(two_days), np.ndarray)


class TestSmoothed:
    def test_window_of_two(self):
        assert list(smoothed([1, 2, 4, 9], 2)) == pytest.approx([1.5, 3, 6.5])

    def test_whole_window(self):
        assert list(smoothed([1, 2, 6], 3)) == pytest.approx([3])

    def test_window_of_one(self):
        assert list(smoothed([4, 1], 1)) == pytest.approx([4, 1])

    @pytest.mark.parametrize("window", [0, 4])
    def test_bad_window(self, window):
        with pytest.raises(ValueError):
            smoothed([1, 2, 3], window)


@pytest.mark.parametrize(
    ("values", "days"),
    [([3, 1], 0), ([-1, -2, 5, -1], 2), ([2, -1, -4, -0.5], 3), ([-1, 0, -1], 1)],
    ids=["no frost", "first of two", "at the end", "zero is no frost"],
)
def test_longest_frost(values, days):
    assert longest_frost(values) == days
