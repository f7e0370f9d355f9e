import random

import pytest
from stations import Reading
from weather import daily_means


def test_a_shuffled_year():
    readings = [Reading(day, hour, day / 10 + hour) for day in range(365) for hour in range(24)]
    random.Random(1).shuffle(readings)
    assert list(daily_means(readings)) == pytest.approx([day / 10 + 11.5 for day in range(365)])
