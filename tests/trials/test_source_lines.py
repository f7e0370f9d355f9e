import pytest

from labgrader.api import line_printing
from labgrader.languages.base import Bundle


@pytest.mark.parametrize(
    ("source", "line"),
    [
        ('// "How many sticks?"\ncout << "How " << "many sticks? ";', 2),
        ('print("How many")\nn = input(f"{name}: How many sticks? [{left}]")', 2),
        ('puts("sticks");\nprintf("\\033[1mHow many sticks?\\n%d", n);', 2),
        ("print('> ')", None),
    ],
)
def test_printed_text_leads_to_the_line_that_prints_it(source, line):
    found = line_printing(Bundle("a", {"a": source.encode()}), "Ann: How many sticks? [3] > ")
    assert (found and found.line) == line
