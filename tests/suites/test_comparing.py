import pytest

from labgrader.spec.files import Tolerance
from labgrader.suites.comparing import first_difference

NEAR = Tolerance(absolute=1e-3, relative=1e-3)


@pytest.mark.parametrize(
    ("output", "answer", "rules", "tolerance", "right"),
    [
        ("  YES\t7\r\n\r\n", "yes\n7\n", [], None, True),
        ("", "\n", [], None, True),
        ("1 2", "12", [], None, False),
        ("1.0", "1", [], None, False),
        ("1\xa02", "1 2", [], None, False),
        ("Å", "å", [], None, False),
        ("YES", "yes", ["case_sensitive"], None, False),
        ("A b\n", "a b\n", ["space_sensitive"], None, True),
        ("a b", "a b\n", ["space_sensitive"], None, False),
        ("3.14e-2 -0.0000 0x10 +.5", "0.0314 0 16 0.5", [], NEAR, True),
        ("1000.9", "1000", [], NEAR, True),
        ("1000.9", "1000", [], Tolerance(absolute=1e-3), False),
        ("0.0009", "0", [], Tolerance(relative=1e-3), False),
        ("1.002", "1", [], NEAR, False),
        ("nan", "1", [], NEAR, False),
        ("1e999", "1", [], NEAR, False),
        ("1_0", "10", [], NEAR, False),
        ("NaN", "nan", [], NEAR, True),
        (" *  \r\n**\n\n", " *\n**", ["exact"], None, True),
        ("*\n**", " *\n**", ["exact"], None, False),
        ("Name? Hi, Ann!\n", "Hi, Ann\n", ["included"], None, True),
        ("hi, ann", "Hi, Ann", ["included"], None, False),
        ("The sum is 12\n", r"is (?<sum>\d+)$", ["regex"], None, True),
        ("The sum is x", r"is \d+", ["regex"], None, False),
    ],
)
def test_comparisons(output, answer, rules, tolerance, right):
    found = first_difference(output.encode(), answer.encode(), rules, tolerance)
    assert (found is None) == right


def test_the_first_difference_is_shown_among_its_lines():
    found = first_difference(b"a\nb\nc\n1 20 3\nx\ny\n", b"a b\nc\n1 25 3\ne\n", [], None)
    assert found.summary == "Line 4 of the output has '20' where '25' is expected."
    assert found.context.split("\n") == [
        "Expected:",
        "     1  a b",
        "     2  c",
        "     3  1 25 3",
        "          ^^",
        "     4  e",
        "Printed:",
        "     2  b",
        "     3  c",
        "     4  1 20 3",
        "          ^^",
        "     5  x",
    ]


def test_a_difference_far_into_a_line_stays_in_sight():
    words = [str(number) for number in range(5000)]
    answer = " ".join(words).encode()
    _, row, mark, *_ = first_difference(
        answer.replace(b" 4000 ", b" x "), answer, [], None
    ).context.split("\n")
    assert row[mark.index("^") :].startswith("4000 4001")
    assert len(row) < 90


@pytest.mark.parametrize(
    ("output", "said"),
    [
        ("", "It printed nothing, where '1' is expected."),
        ("1", "The output ends where '0.00' is expected."),
        ("1 0.00\nDone", "Line 2 of the output has 'Done' after the end of the answer."),
        ("1 -0.00", "The value is right, but not how it is written."),
    ],
)
def test_each_kind_of_difference_has_its_words(output, said):
    assert first_difference(output.encode(), b"1 0.00\n", [], None).summary.endswith(said)
