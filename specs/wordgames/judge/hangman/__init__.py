"""Judges for evil hangman, whatever its wording.

`learning` finds by experiment how to reach a game, `screen` reads it, `table` plays it, and
`rematch` finds the way into a second one. The other modules referee: each tests one requirement
in a way that the other faults do not disturb.
"""

from .counting import counts_words, offers_count
from .endings import game_lasts, reveals_word, wins
from .extensions import honest, outplays_baseline, takes_last_guess
from .family import (
    keeps_largest,
    keeps_one_family,
    prefers_size,
    random_games,
)
from .fulllist import answers_quickly, keeps_largest_in_full_list
from .refusals import (
    accepts_guesses,
    accepts_length,
    asks_again,
    refuses_guess,
)
from .replay import forgets_count_option, plays_again, stops_on_no
from .status import shows_guessed, shows_guesses_left, shows_pattern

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
    "wins",
]
