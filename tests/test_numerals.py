from decimal import Decimal

import pytest

from labgrader.numerals import numbers_in, readings, wording_of


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("Left: -$5.50, $-2 and −€3", [-5.5, -2, -3]),
        ("Saldo: -kr 12, -SEK 4, –7 kr", [-12, -4, -7]),
        ("from 1-100, guess-2, Total - $5", [1, 100, 2, 5]),
        ("$1,400 and 1,400.50 and 1.400,50", [1400, 1400.5, 1400.5]),
        ("1\xa0400,50 or 1'400.5", [1400.5, 1400.5]),
        ("1,400 and [3,4,5] and 7,100.5,2", [1, 400, 3, 4, 5, 7, 100.5, 2]),
        ("1e3 .5 v.2 10.", [1000, 0.5, 2, 10]),
    ],
)
def test_the_plain_reading(text, numbers):
    assert numbers_in(text) == numbers


def values(text):
    return {token.value for tokens in readings(text) for token in tokens}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1,400", "1400"),
        ("1,400", "1.4"),
        ("1.400", "1400"),
        ("-1 400,50 kr", "-1400.5"),
        ("1 234 567.5", "1234567.5"),
        ("1.234.567,5 €", "1234567.5"),
        ("₹12,34,567.50", "1234567.5"),
        ("-R$ 3,50", "-3.5"),
        ("($5.50)", "-5.5"),
        ("- $5.50", "-5.5"),
        ("44.11 %", "0.4411"),
        ("١٢٫٥", "12.5"),
        ("Difference-7", "-7"),
        ("1,200.5", "200.5"),
    ],
)
def test_some_reading_finds_a_number_as_a_locale_prints_it(text, value):
    assert Decimal(value) in values(text)


@pytest.mark.parametrize("text", ["-$17.50", "Left: −€17.50", "-17.50 kr", "$-17.50", "–17.50"])
def test_no_reading_loses_a_minus(text):
    assert Decimal("17.5") not in values(text)


def test_a_sign_is_no_part_of_the_wording():
    assert wording_of("Left: -$1,400.50") == wording_of("Left: $5") != wording_of("Left: €5")
