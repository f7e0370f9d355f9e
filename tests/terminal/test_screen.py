import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labgrader.terminal import read_screen

seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)
COLOURS = ["\x1b[0m", "\x1b[1;38;5;196m", "\x1b[K", "\x1b[?25l", "\x1b(B", "\x1b]0;title\x07", "\a"]


@pytest.mark.parametrize(
    ("printed", "read"),
    [
        (b"a\r\nb\rc\fd", "a\nb\nc\nd"),
        (b"won\x1b[H\x1b[2J\x1b[3Jagain?", "won\n\nagain?"),
        (b"1\x1b[5;1H2\x1b[3C3", "1\n2 3"),
        (b"cax\b \bt\n\b\b!", "cat\n!"),
        (b"x" * 200 + b"\b" * 199, "x"),
        (b"a\0b", "ab"),
        (b"\x1b]no end, and the answer is 42", "no end, and the answer is 42"),
        (b"\xe5 \xc3\xa5\x1b", "å å"),
    ],
)
def test_what_a_person_would_have_read(printed, read):
    assert read_screen(printed) == read


@seeded
@given(st.lists(st.tuples(st.text("ab 1;[]må\n\t"), st.sampled_from(COLOURS))))
def test_colour_changes_nothing(parts):
    coloured = "".join(text + code for text, code in parts)
    assert read_screen(coloured.encode()) == "".join(text for text, _ in parts)


@seeded
@given(
    st.lists(st.binary(max_size=2) | st.sampled_from([b"\x1b", b"[", b"]", b"2J", b"\b", b"\r"]))
)
def test_any_bytes_give_text_without_control_codes(parts):
    text = read_screen(b"".join(parts))
    assert all(c >= " " or c in "\n\t" for c in text) and read_screen(text.encode()) == text


@pytest.mark.parametrize("end", ["", "\r\n"])
def test_no_code_is_split_in_a_long_text(end):
    expected = ("abc" + end[1:]) * 60_000
    assert read_screen(f"\x1b[1;31mabc{end}".encode() * 60_000) == expected
