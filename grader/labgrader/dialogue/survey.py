"""All the games that are played against one program. Every check of the rules shares them."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from labgrader.dialogue.accounts import Account
from labgrader.dialogue.attempts import Attempt
from labgrader.dialogue.dialect import Dialect
from labgrader.dialogue.faults import Fault, Moment
from labgrader.dialogue.following import follow
from labgrader.dialogue.games import Game
from labgrader.dialogue.hindsight import is_shown_early, with_hindsight, without_believing
from labgrader.dialogue.layout import Layout
from labgrader.dialogue.learning import learn, past_stray_prompt
from labgrader.dialogue.locating import by_labels, has_flaws, locate, merit
from labgrader.dialogue.meaning import Meaning, certain_moments
from labgrader.dialogue.planning import Planner
from labgrader.dialogue.playing import Referee
from labgrader.dialogue.screen import sentences, wordings
from labgrader.dialogue.steps import Head
from labgrader.dialogue.tracing import Traces
from labgrader.dialogue.transitions import ENDS, GOES_ON, Transition

_GOOD_GAMES = 6  # of good moves alone, so that a bad move is not blamed for another fault
_FEWEST_GAMES = 10
_GAMES_WITHOUT_NEWS = 3
_MOST_TIME_OUTS = 2
_LOCATED_AFTER = (2, 4, 7, 12, 20)  # games
_TRACINGS = 3


@dataclass(frozen=True)
class Survey:
    dialect: Dialect
    games: Sequence[Game]
    # A second leaves out the state that the first found wrong, to see what lies behind it.
    accounts: Sequence[Account]
    trusted: bool  # the moves were seen to be taken as the rules mean them

    @property
    def last(self) -> Account:
        return self.accounts[-1]

    @cached_property
    def _sound_steps(self) -> list[Transition]:
        pairs = (
            pair for each in self.accounts for pair in zip(self.games, each.courses, strict=True)
        )
        return [moment.step for pair in pairs for moment in certain_moments(*pair)]

    @cached_property
    def plays(self) -> bool:
        """Whether it was seen to play at all: to show a changing value, to end, or to hint."""
        book, steps = self.last.courses[0].book, self._sound_steps
        values = {r.value for step in steps for r in step.readings.values() if r.surprise}
        ends = any(step.exchange.leaves or step.exchange.status.exited for step in steps)
        ends &= not book.has_secret or any(
            step.kind not in (*book.endings, *book.refusals) for step in steps
        )
        hints = {wordings(step.exchange.text) for step in steps if step.kind in book.hints}
        return len(values) > 1 or ends or len(hints) > 1

    @cached_property
    def _known(self) -> set[Head]:
        """The choices that the menu names, or whose effect has been seen."""
        book, steps = self.last.courses[0].book, self._sound_steps
        good = [s for s in steps if s.kind not in book.refusals and (s.readings or s.confirms)]
        for game, course in zip(self.games, self.last.courses, strict=True):
            for at, (step, view) in enumerate(itertools.pairwise(course.steps), 1):
                if view.kind in book.views and step.kind not in book.refusals and at > 1:
                    first = (
                        at == 2 and not view.wrong and any(r.value for r in view.readings.values())
                    )
                    good += [step] * bool(first or (view.wrong and Moment(game, course, at).news))
        return {(), *self.dialect.known, *(book.head_of(step.exchange.move) for step in good)}

    def proves(self, fault: Fault) -> bool:
        """Whether the dialogue up to a fault is known to be in the program's dialect.

        Each choice must have been seen to work or be named by the menu, and each prompt be one
        that is met in games without faults.
        """
        book, steps = fault.moment.course.book, self._sound_steps
        if not self.trusted or not book.rules.menu:
            return self.trusted
        first, *made = fault.moment.game.exchanges[: fault.proved_at + 1]
        usual = {first.prompt, *(step.exchange.prompt for step in steps)}
        last_line = [each.wording for each in sentences(first.text)[-1:]]
        return all(book.head_of(exchange.move) in self._known for exchange in made) and all(
            e.prompt in usual
            or e.asks_part
            or [s.wording for s in sentences(e.text)[-1:]] == last_line
            for e in made
            if e.status.waiting and not e.leaves
        )

    @cached_property
    def faults(self) -> dict[Fault, Account]:
        """Every fault that counts, with the account that it is from."""
        first, last = self.accounts[0], self.last
        if first is last:
            return dict.fromkeys(last.faults, last)
        ignored, drawn = last.courses[0].ignored, last.courses[0].book.drawn
        found = [fault for fault in first.faults if {fault.part, fault.aspect} & {*ignored}]
        # Either it shows its state wrongly or it has the wrong state: both must be at fault.
        confirmed = {fault.part for fault in first.faults}
        others = [fault for fault in last.faults if fault.part in confirmed]
        if is_shown_early(first.courses, last.courses):
            others = last.faults
        elif any(f.aspect in f.moment.step.wrong and f.moment.at > 1 for f in found):
            unclear = (f for f in last.faults if f.firm and f.part in drawn - confirmed)
            others = [fault for fault in others if not _hangs_on_a_draw(fault)]
            others += [replace(f, firm=False, summary=f"{f.summary} Is that so?") for f in unclear]
        return dict.fromkeys(found, first) | dict.fromkeys(others, last)


def _hangs_on_a_draw(fault: Fault) -> bool:
    """Whether it is an ending that would be right if the program had drawn something else."""
    refusals = fault.moment.course.book.refusals - {fault.seen.kind}
    ending = fault.aspect in (ENDS, GOES_ON) and fault.part not in refusals
    return ending and len(fault.moment.step.allowed) > 1


def survey(referee: Referee, held: Mapping[str, str]) -> Survey:
    """Learn the program's dialect, and play until nothing new is reached."""
    book, attempt = referee.book, learn(referee)
    layout, games = _play(referee, attempt)
    layout, courses = locate(book, games, layout)
    if better := past_stray_prompt(referee, attempt.dialect, courses):
        attempt, (layout, games) = better, _play(referee, better)
        layout, courses = locate(book, games, layout)
    if has_flaws(courses):
        afresh = locate(book, games, effort=80)  # the first few games may have misled
        layout, courses = max((layout, courses), afresh, key=lambda each: merit(each[1]))
    traces = Traces(book, held)
    account = Account(held, games, with_hindsight(games, courses), traces)
    misnamed = (f for f in account.faults if f.firm and not f.aspect and f.part in book.kinds)
    if any(misnamed) and (labelled := by_labels(book, games, layout)):
        account = Account(held, games, labelled[1], traces)  # its words agree with its labels
    for _ in range(_TRACINGS):
        replay = functools.partial(referee.replay, attempt.dialect, account.layout)
        if (more := traces.extend(account.faults, replay, account.read)) is None:
            break
        games += more
        again = [follow(book, account.layout, game) for game in games]
        account = Account(held, games, again, traces)
    accounts = [account]
    wrong = {fault.aspect for fault in account.faults if fault.firm and not book.is_one_value}
    if doubted := (account.wrong_values | wrong) & book.carried:
        courses = without_believing(games, account.layout, book, doubted)
        accounts.append(Account(held, games, courses, traces))
    # A wrong value shows that a move was taken only if there is no other way to type it.
    courses = [course for each in accounts for course in each.courses]
    steps = (s for c in courses for s in c.steps[1:] if not (s.wrong and book.has_spellings))
    reads = any(reading.surprise for step in steps for reading in step.readings.values())
    viewed = (
        s for c in courses for s in c.steps if s.kind in book.views and not book.has_spellings
    )
    reads |= len({reading.value for step in viewed for reading in step.readings.values()}) > 3
    plain = not book.rules.menu and book.longest_move == 1 and attempt.recurs
    plain &= not book.has_spellings
    trusted = (reads or plain or not book.samples) and not attempt.starts_badly
    return Survey(attempt.dialect, games, accounts, trusted)


def _play(referee: Referee, attempt: Attempt) -> tuple[Layout, list[Game]]:
    book, planner = referee.book, Planner(referee.book)
    layout, courses, games = attempt.layout, attempt.courses, list(attempt.games)
    cues, stale = None, 0
    fewest = min(_FEWEST_GAMES, 4 * max(len(book.endings), 1))
    while (
        played := len(games) - attempt.proofs
    ) < book.rules.games and referee.time_outs < _MOST_TIME_OUTS:
        if stale >= _GAMES_WITHOUT_NEWS * (1 + 2 * planner.hopes) and played >= fewest:
            break
        if len(games) == len(attempt.games) or played in _LOCATED_AFTER:
            if len(games) > len(attempt.games):
                layout, courses = locate(book, games, None if has_flaws(courses) else layout)
            layout = with_hindsight(games, courses)[0].layout
            cues = Meaning(book, games, courses).cues() if book.hints else None
        # A long game holds as many good moves as several short ones.
        bad = played >= _GOOD_GAMES or sum(len(game.moves) for game in games) > 60
        news, draw = planner.news, len(games) + 1
        games.append(referee.play(attempt.dialect, layout, planner, draw, bad=bad, cues=cues))
        stale = stale + 1 if bad and planner.news == news else 0
    return layout, games
