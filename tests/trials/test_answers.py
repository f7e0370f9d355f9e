import pytest

from labgrader.trials.answers import read_answer


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("best-weight: 12", "12"),
        ("Best_Weight:12", "12"),
        ("\tBEST WEIGHT :\t12\n", "12"),
        ("best-weight = 12", "12"),
        ("answers:\n  best-weight: “12”\n  other: 3", "12"),
        ("best-weight: note: it is 12\nother: 3", "note: it is 12"),
        ("best-weight:\n12\n\n# The next question\nother: 3", "12"),
        ("best-weight: |\n\tif x:\n\t\ty\n\telse:\n\t\tz\nother:", "if x:\n    y\nelse:\n    z"),
        ("best-weight: 11\nbest-weight: 12", "12"),
        ("best-weight: 12\nbest-weight:", "12"),
        ("best-weight:\nother: 3", None),
        ("best-weight: # a number\n", None),
        ("best-weight: ''", None),
        ("# best-weight: 12", None),
        ("", None),
    ],
)
def test_an_answer_is_read_as_it_was_typed(content, expected):
    found = read_answer(content, "best-weight")
    assert (found and found[1]) == expected
