"""What the words of hangman's prompts suggest. They matter where no game can be played."""

from __future__ import annotations

import re

from labgrader.api import Question, Route, Session, prompts, subject_of

from .game import GUESSES, LENGTH
from .screen import asks_choice

CUES = {
    LENGTH: "len|long|längd|langd|lång|ordl|wordl|letters|characters|bokstäver|tecken|size",
    GUESSES: "guesses|tries|attempts|lives|chances|gissningar|felgissn|försök|forsok|liv|chanser",
}
_LETTER, _NO_LETTER = "letter|guess|char|bokstav|giss|tecken", "want|would|words|vill|antal"
_MENU = re.compile(
    r"\b[a-z]+/[a-z]+\b|[(\[]\w[)\]]|^\W*\w[).:=]\s*[a-z]", re.IGNORECASE | re.MULTILINE
)


def is_asked(route: Route, at: int) -> bool:
    """Whether the words before a step suggest the question that it answers."""
    questions = [Question(name, "", words) for name, words in CUES.items()]
    step, subject = route.steps[at], subject_of(route.asked[at], questions)
    return isinstance(step, Question) and subject is not None and subject.name == step.name


def follows_cues(route: Route, session: Session) -> bool:
    """Whether each step answers what its prompt asks, and a guess or a stop comes next."""
    asked = [prompts.last_words(text) for text in (*route.asked, session.last.text)]
    last_question = max(at for at, step in enumerate(route.steps) if isinstance(step, Question))
    for at, step in enumerate(route.steps):
        text = route.asked[at]
        is_aside = prompts.offers_yes_and_no(text) or prompts.is_pause(text)
        fits = (
            is_asked(route, at) and not is_aside
            if isinstance(step, Question)
            else is_aside or at < last_question
        )
        if not fits or asked[at] == asked[at + 1]:
            return False
    text = session.last.text
    asks, doubts = (prompts.mentions(prompts.last_line(text), w) for w in (_LETTER, _NO_LETTER))
    wants_letter = (
        asks and not doubts and not (asks_choice(text) or _MENU.search(prompts.ending(text, 3)))
    )
    return not session.status.waiting or bool(wants_letter and GUESSES in route.questions)
