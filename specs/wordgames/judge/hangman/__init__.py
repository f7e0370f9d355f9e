"""Judges for evil hangman, whatever its wording.

The dialogue engine finds the way into a game, and into a second one. `learning` tells it what a
game is, `pattern` and `screen` read one, and `game` plays it. Each judge tests one requirement, in
a way that other faults do not disturb.
"""

from .counting import counts_words, offers_count
from .endings import game_lasts, reveals_word
from .extensions import honest, outplays_baseline, takes_last_guess
from .family import (
    keeps_largest,
    keeps_one_family,
    random_games,
    tells_families_apart,
)
from .fulllist import answers_quickly, keeps_largest_in_full_list
from .questions import accepts_guesses, accepts_length, asks_again
from .refusals import refuses_guess
from .replay import forgets_count_option, plays_again, stops_on_no
from .sizes import prefers_size
from .status import shows_guessed, shows_guesses_left, shows_pattern
from .winning import wins

__all__ = [
    "accepts_guesses",
    "accepts_length",
    "answers_quickly",
    "asks_again",
    "counts_words",
    "forgets_count_option",
    "game_lasts",
    "honest",
    "keeps_largest",
    "keeps_largest_in_full_list",
    "keeps_one_family",
    "offers_count",
    "outplays_baseline",
    "plays_again",
    "prefers_size",
    "random_games",
    "refuses_guess",
    "reveals_word",
    "shows_guessed",
    "shows_guesses_left",
    "shows_pattern",
    "stops_on_no",
    "takes_last_guess",
    "tells_families_apart",
    "wins",
]
