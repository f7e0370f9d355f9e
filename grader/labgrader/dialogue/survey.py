"""All the games that are played against one program. Every check of the rules shares them."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from labgrader.dialogue.blame import Blame
from labgrader.dialogue.faults import Fault
from labgrader.dialogue.following import ENDS, GOES_ON, Course, follow
from labgrader.dialogue.games import Dialect, Game
from labgrader.dialogue.gaps import Gaps
from labgrader.dialogue.layout import Layout
from labgrader.dialogue.learning import learn
from labgrader.dialogue.locating import locate
from labgrader.dialogue.meaning import Meaning
from labgrader.dialogue.planning import Planner
from labgrader.dialogue.playing import Referee
from labgrader.dialogue.refusing import Refusals
from labgrader.dialogue.rulebook import Rulebook

_GOOD_GAMES = 6  # of good moves alone, so that a bad move is not blamed for another fault
_FEWEST_GAMES = 10
_GAMES_WITHOUT_NEWS = 3
_MOST_TIME_OUTS = 2
_COMPARED = 3


class Account:
    """The games as they read when some values are, or are not, believed."""

    def __init__(
        self,
        book: Rulebook,
        held: Collection[str],
        games: Sequence[Game],
        courses: Sequence[Course],
    ) -> None:
        self._book, self.courses = book, courses
        blame = Blame(book, held, games, courses)
        refusals = Refusals(book, games, courses)
        pairs = list(zip(games, courses, strict=True))
        early = (f for finder in (refusals, blame) for pair in pairs for f in finder.faults(*pair))
        self._taken = book.refusals.intersection(fault.part for fault in early if fault.firm)
        for course in courses:
            course.taken = self._taken
        self.meaning, gaps = Meaning(book, games, courses), Gaps(book, blame, games, courses)
        self._finders = (refusals, blame, self.meaning, gaps)
        self.faults = [fault for game, course in pairs for fault in self._found(game, course)]

    def _found(self, game: Game, course: Course) -> Iterator[Fault]:
        return (fault for finder in self._finders for fault in finder.faults(game, course))

    def faults_in(self, game: Game) -> list[Fault]:
        """Those of a further game."""
        like = self.courses[0]
        course = follow(self._book, like.layout, game, like.ignored)
        course.taken = self._taken
        return list(self._found(game, course))


@dataclass(frozen=True)
class Survey:
    dialect: Dialect
    layout: Layout
    games: Sequence[Game]
    believing: Account
    # Without the values that are shown wrongly. A fault elsewhere must be there in both.
    doubting: Account
    trusted: bool  # the moves were seen to be taken as the rules mean them

    def account_of(self, part: str) -> Account:
        return self.believing if part in self.doubting.courses[0].ignored else self.doubting

    @property
    def faults(self) -> list[Fault]:
        ignored = self.doubting.courses[0].ignored
        confirmed = {fault.part for fault in self.believing.faults}
        own = [fault for fault in self.believing.faults if fault.part in ignored]
        others = [fault for fault in self.doubting.faults if fault.part in confirmed]
        # If it miscounts in mid-game, nobody can tell whether what it drew should end the game.
        if any(f.aspect in f.moment.step.wrong and f.moment.at > 1 for f in own):
            ending = (f for f in others if f.aspect in (ENDS, GOES_ON) and not f.after_refusal)
            unclear = [fault for fault in ending if len(fault.moment.step.allowed) > 1]
            others = [fault for fault in others if fault not in unclear]
        return own + others


def survey(referee: Referee, held: Collection[str]) -> Survey:
    """Learn the program's dialect, and play until nothing new is reached."""
    book, attempt = referee.book, learn(referee)
    dialect, layout, games = attempt.dialect, attempt.layout, list(attempt.games)
    planner, courses = Planner(book), attempt.courses
    cues = Meaning(book, games, courses).cues() if book.hints else None
    stale = 0
    while len(games) < book.rules.games and referee.time_outs < _MOST_TIME_OUTS:
        if stale >= _GAMES_WITHOUT_NEWS and len(games) >= min(_FEWEST_GAMES, 4 * len(book.endings)):
            break
        # A long game holds as many good moves as several short ones.
        bad = len(games) >= _GOOD_GAMES or sum(len(game.moves) for game in games) > 60
        news = planner.news
        games.append(referee.play(dialect, layout, planner, len(games) + 1, bad=bad, cues=cues))
        stale = stale + 1 if bad and planner.news == news else 0
        if len(games) in (3, _GOOD_GAMES, 2 * _GOOD_GAMES) or (book.hints and len(games) < 6):
            layout, courses = locate(book, games, layout)
            cues = Meaning(book, games, courses).cues() if book.hints else None
    layout, courses = locate(book, games, layout)
    if any(step.wrong for course in courses for step in course.steps):
        afresh = locate(book, games, effort=80)  # the first few games may have misled
        layout, courses = max((layout, courses), afresh, key=lambda e: sum(c.score for c in e[1]))
    believing = Account(book, held, games, courses)
    if compared := _without_refusals(referee, dialect, layout, believing.faults):
        games += compared
        layout, courses = locate(book, games, layout)
        believing = Account(book, held, games, courses)
    doubted = {f.part for f in believing.faults if f.firm} & book.carried
    doubting = believing
    if doubted:
        doubting = Account(book, held, games, [follow(book, layout, g, doubted) for g in games])
    reads = any(r.surprise for c in courses for s in c.steps[1:] for r in s.readings.values())
    plain = not book.rules.menu and book.longest_move == 1 and attempt.recurs
    return Survey(dialect, layout, games, believing, doubting, reads or plain or not book.samples)


def _without_refusals(
    referee: Referee, dialect: Dialect, layout: Layout, faults: Sequence[Fault]
) -> list[Game]:
    """Games in which a bad move is blamed, played again without their bad moves."""
    blamed = {(f.part, f.aspect): f for f in reversed(faults) if f.after_refusal}
    games = []
    for fault in list(blamed.values())[:_COMPARED]:
        game, course, _ = fault.moment
        steps = course.steps[1 : fault.proved_at + 1]
        moves = [s.exchange.move for s in steps if s.kind not in referee.book.refusals]
        games.append(referee.replay(dialect, layout, moves, game.evidence.draw))
    return games
