"""The puzzle against brute force, the readers, and how submissions and word lists are found."""

import itertools
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labgrader.grading.grader import Grader
from labgrader.grading.handin import HandIn, MemoryTree, choose_sources
from labgrader.grading.lab import load_lab
from labgrader.grading.runner import Conditions
from labgrader.results import Result
from labgrader.sandbox import best_isolation
from labgrader.spec.data import content_of
from labgrader.spec.models import DataFile
from specs.crossword.judge.puzzle import Grid, crosswords, highest_weight
from specs.crossword.judge.reading import crossword_in, printed_grids

LAB = load_lab("crossword")
MODEL = (LAB.companion("reference") / "crossword.pl").read_text()
HANDOUT = ("DITCH", "DITTO", "EARLY", "DODGE", "TUTOR", "HOOEY")
GRID = Grid.of_words(HANDOUT)
seeded = settings(derandomize=True, max_examples=30, deadline=None)
word_lists = st.lists(st.text("AB", min_size=5, max_size=5), min_size=1, max_size=6, unique=True)


def brute_force(words):
    return {
        six
        for six in itertools.product(words, repeat=6)
        if all(six[r][2 * c] == six[3 + c][2 * r] for r in range(3) for c in range(3))
    }


def weigh(word):
    return 5 + word.count("B")


@seeded
@given(word_lists)
def test_crosswords_and_the_highest_weight_agree_with_brute_force(words):
    expected = brute_force(words)
    assert {grid.words for grid in crosswords(words)} == expected
    for repeats in (False, True):
        weights = [min(map(weigh, six)) for six in expected if repeats or len(set(six)) == 6]
        assert highest_weight(words, weigh, repeats) == max(weights, default=None)


@seeded
@given(st.sampled_from(["", " ", " | "]), st.sampled_from(" #."), st.sampled_from(["", "Row: "]))
def test_a_grid_is_read_in_any_decoration(between, hole, label):
    rows = [label + between.join(row.replace(" ", hole)) for row in GRID.rows]
    assert GRID in printed_grids("Your crossword:\n" + "\n+---+\n".join(rows).lower())


def test_the_bad_crossing_is_marked():
    said, figure = Grid.of_words(("DITCH", "DIXTO", *HANDOUT[2:])).fault([*HANDOUT, "DIXTO"])
    assert "column 3 reads TUXOR" in said
    assert figure.marks == ((2, 2),)


def test_a_term_is_read_against_the_big_list():
    words = (LAB.folder / "big.txt").read_text().split()
    assert crossword_in(tuple(GRID.letters.encode()), words).is_made_of(HANDOUT)


@pytest.mark.parametrize(
    ("plain", "prolog", "size"), [("small", "liten", 16), ("big", "stor", 2737)]
)
def test_the_starter_has_the_lists_that_are_graded_with(plain, prolog, size):
    text = (LAB.folder / f"{plain}.txt").read_bytes()
    starter = DataFile(path=LAB.folder / f"starter/{prolog}ordlista.pl", words="upper")
    assert content_of(starter) == text
    assert len(text.split()) == size
    assert not re.search(rb"^[IVX]+$", text, re.MULTILINE)


def test_a_course_list_may_be_written_as_codes():
    text = "% LITEN lista\nwords([[68,73,84,67,72],\n 'early']).\n"
    assert content_of(DataFile(text=text, words="upper")) == b"DITCH\nEARLY\n"


def graded(files, only=None):
    tree = MemoryTree({path: text.encode() for path, text in files.items()})
    hand_in = HandIn(Result(lab="crossword", submission="a", checks=()), choose_sources(LAB, tree))
    checks = Grader(LAB, Conditions(best_isolation())).grade(hand_in, only=only).result.checks
    return {
        check.id.partition("/")[2]: check for check in checks if check.id != "crossword/best-weight"
    }


def unpassed(files):
    return {name: c.verdict.value for name, c in graded(files).items() if c.verdict != "pass"}


def test_files_that_do_not_load_each_other_are_one_submission():
    grid, _, weights = MODEL.partition("%! word_weight")
    files = {"a.pl": grid, "b.pro": "%" + weights, "lab1.pl": "fib(0.", "old/a.pl": grid + "x("}
    assert unpassed(files) == {}


def test_a_list_that_is_loaded_by_the_goal_is_the_programs_own():
    loading = "consult('/course/litenordlista.pl'), words(All),\n    require"
    assert unpassed({"a.pl": MODEL.replace("words(All),\n    require", loading)}) == {}


def test_a_crossword_of_three_words_from_the_big_list_is_weighed():
    loading = MODEL.replace(
        "words(All),\n    require", "consult(storordlista), words(All), require"
    )
    repeating = loading.replace("\\+ member(Word, Used),", "")
    assert graded({"a.pl": repeating}, ["crossword/better"])["better"].verdict == "pass"


def test_a_fail_shows_words_and_leads_to_its_predicate():
    source = MODEL.replace("Weight >= Least", "Weight + 1 >= Least")
    check = graded({"a.pl": source}, ["crossword/min-weight"])["min-weight"]
    assert "keeps LASSE, which weighs 5" in check.summary
    assert check.evidence.turns[check.evidence.marked].printed == 'Fewer = ["LASSE"].'
    assert check.evidence.location.text == "require_min_weight([], _, [])."


def test_a_missing_cut_is_shown_by_two_runs_and_none_of_our_own_goals():
    uncut = MODEL.replace("Least,\n    !,", "Least,").replace(
        "require_min_weight([_|Words], Least, Fewer) :-",
        "require_min_weight([W|Words], Least, Fewer) :- word_weight(W, N), N < Least,",
    )
    evidence = graded({"a.pl": uncut}, ["crossword/cut"])["cut"].evidence
    assert ("5 heavy" in evidence.caption, "50 heavy" in evidence.compared.caption) == (True, True)
    assert "wrap_predicate" not in evidence.model_dump_json()


def test_a_fault_excuses_the_checks_that_build_on_it():
    source = MODEL.replace("Weight >= Least", "Weight > Least")
    assert unpassed({"a.pl": source}) == {"min-weight": "fail", "better": "skipped"}
