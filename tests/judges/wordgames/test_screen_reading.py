import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specs.wordgames.judge.hangman.families import mask, partition
from specs.wordgames.judge.hangman.pattern import styles_showing

WORDS = st.lists(st.text("abcde", min_size=4, max_size=4), min_size=1, max_size=30)
LAYOUTS = {
    "guesses after": lambda shown, guessed: f"{' '.join(shown)} {' '.join(guessed)} \nguess: ",
    "guesses before": lambda shown, guessed: f"{' '.join(guessed)} {' '.join(shown)}\nguess: ",
    "labelled": lambda shown, guessed: f"Word: {shown}, tried {guessed}\n> ",
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
@settings(derandomize=True, max_examples=150, deadline=None)
@given(words=WORDS, guesses=st.lists(st.sampled_from("abcdez"), min_size=1, unique=True))
def test_the_pattern_that_was_drawn_is_read(layout, words, guesses):
    style = next(styles_showing(layout("_oo___", "o"), "-oo---", "o"))
    guessed = "".join(guesses)
    pattern = mask(words[0], guessed)
    screen = layout(pattern.replace("-", "_"), guessed)
    assert style.read(screen, 4, guessed, partition(tuple(words), guessed)) == pattern
