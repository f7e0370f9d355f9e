import pytest
from stations import Reading


@pytest.fixture
def two_days():
    return [Reading(1, 6, 2.0), Reading(1, 12, 9.0), Reading(1, 18, 4.0), Reading(2, 12, -3.0)]
