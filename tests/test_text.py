import codecs

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labgrader.text import clip, decode, decode_file, name_character, plural, printable

seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)


@pytest.mark.parametrize(
    "text", ["åä", "Åsa", "Søren", "Björn.txt", "två\n", "Zoë said “5 €”", "åäö,ÅÄÖ\n"]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_a_short_western_text_is_read_as_it_was_saved(text, encoding):
    assert decode_file(text.encode(encoding)) == text


@seeded
@given(st.text("ab {};\nåÅé−█♥─→😀中Ж"))
def test_valid_utf8_is_never_taken_for_another_encoding(text):
    assert decode_file(text.encode()) == text


@seeded
@given(st.binary())
def test_any_bytes_give_text_that_can_be_stored_and_shown(data):
    for text in (decode(data), decode_file(data)):
        shown = printable(text)
        shown.encode()
        assert not any(c < " " and c not in "\t\n" for c in shown)
        assert printable(shown) == shown


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        *((b"", encoding) for encoding in ("utf-8", "latin-1", "utf-16-le", "utf-16-be", "utf-32")),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(mark, encoding, newline):
    assert decode_file(mark + f"på{newline}två{newline}".encode(encoding)) == "på\ntvå\n"


def test_a_stray_nul_does_not_make_a_file_utf16():
    assert decode_file(b"ab\0c") == "ab\0c" and decode_file(b"abc\0def\n") == "abc\0def\n"


def test_control_characters_become_signs():
    assert printable("a\0\x1b[0m\u202e\x9b\tb\n") == "a␀␛[0m<U+202E><U+009B>\tb\n"


def test_clip_keeps_head_and_tail_and_counts_the_rest():
    assert clip("abcd", 4) == "abcd"
    assert clip("ab" + "-" * 5000 + "yz", 4) == "ab\n[... 5,000 characters cut ...]\nyz"


def test_words():
    assert name_character("\xa0") == "no-break space (U+00A0)"
    assert [plural(n, "word") for n in (1, 0.5, 1200)] == ["1 word", "0.5 words", "1,200 words"]
