"""The judges' own arithmetic, against brute force."""

import itertools
import random

from hypothesis import given, settings
from hypothesis import strategies as st

from labgrader.api import shrink
from specs.wordgames.judge.hangman.families import largest, mask, partition
from specs.wordgames.judge.hangman.pattern import styles_showing
from specs.wordgames.judge.wordchain.graph import Graph, are_neighbours
from specs.wordgames.judge.wordchain.reading import Printout
from specs.wordgames.judge.wordchain.shortest import maze

seeded = settings(derandomize=True, max_examples=80, deadline=None, database=None)
word_sets = st.lists(st.text("abc", min_size=3, max_size=3), min_size=2, max_size=7, unique=True)


@seeded
@given(word_sets)
def test_a_shortest_chain_is_as_short_as_any_order_of_the_words(words):
    start, goal, *others = words
    lengths = [
        size + 2
        for size in range(len(others) + 1)
        for middle in itertools.permutations(others, size)
        if all(itertools.starmap(are_neighbours, itertools.pairwise((start, *middle, goal))))
    ]
    chain = Graph(words).shortest(start, goal)
    assert (len(chain) if chain else None) == min(lengths, default=None)


@seeded
@given(word_sets, st.sampled_from("abc"))
def test_two_words_share_a_family_when_the_letter_stands_alike(words, letter):
    families = partition(words, letter)

    def places(word):
        return [at for at, found in enumerate(word) if found == letter]

    for word in words:
        kin = [other for other in words if places(other) == places(word)]
        assert list(families[mask(word, letter)]) == kin
        assert len(families[largest(families, letter)]) >= len(kin)


@seeded
@given(st.integers(0, 999), st.sampled_from([" ", ", ", "->", "\n", " => ", "\n* "]), st.booleans())
def test_a_chain_is_read_whole_and_never_completed_by_its_heading(seed, separator, is_whole):
    words, (start, goal) = maze(random.Random(seed))
    chain = Graph(words).shortest(start, goal)[::-1]
    text = f"From {start} to {goal}:\n{separator.join(chain if is_whole else chain[1:])}\nBye"
    read = [found.words for found in Printout(text, words, (start, goal)).chains()]
    assert read == ([chain] if is_whole else [])


@seeded
@given(
    st.sampled_from(["-", "_", "*", "?", "__", "□"]),
    st.sampled_from(["", " ", "  ", "|", ", "]),
    st.sampled_from(["", "Word: ", "- word = ", "\t"]),
    st.text("-eo", min_size=3, max_size=9).filter(lambda pattern: "-" in pattern),
)
def test_a_pattern_is_read_in_the_style_that_one_hit_showed(blank, gap, label, pattern):
    def drawn(cells):
        row = gap.join(blank if cell == "-" else cell for cell in cells)
        return f"{'-' * 30}\nTried: e o\n{label}{row}\nGuess: "

    style = next(styles_showing(drawn("-oo---"), "-oo---", "o"))
    assert style.read(drawn(pattern), len(pattern), "eo", [pattern]) == pattern


@seeded
@given(st.sets(st.integers(0, 19), min_size=1, max_size=3))
def test_shrinking_leaves_just_what_the_fault_needs(needed):
    assert shrink(range(20), lambda kept: needed <= set(kept)) == sorted(needed)
