"""From the end of one game: finding the way into another, and the way out of the program."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from labgrader.dialogue import prompts
from labgrader.dialogue.prompts import NO, QUIT, YES, last_words
from labgrader.dialogue.reach import Question, Route, subject_of
from labgrader.terminal import Session
from labgrader.trials.findings import Fail, Finding, Review

_OUTPUT = 50_000  # bytes for an answer that may be wrong, and so start an endless loop
_MOST_UNKNOWN = 4  # answers that lead to a prompt that is new to us; each costs many runs


@dataclass(frozen=True)
class Restart:
    """What to type between two games."""

    yes: tuple[str, ...]
    route: Route  # the part of the set-up that is asked anew


@dataclass(frozen=True)
class GameEnd:
    """The point at which a game is over."""

    name: str  # completes "After ...", as "a win" does
    route: Route  # into the first game
    answers: Mapping[str, object]  # to its questions
    finish: Callable[[], Session]  # makes a fresh run, and plays it to this point
    in_game: Callable[[Session], bool]  # whether a run seems to wait for a move
    cpu: float  # seconds for each line

    def restart(
        self, is_fresh: Callable[[Restart], bool], is_game: Callable[[Restart], bool]
    ) -> Restart:
        """The way into a second game. Raises Fail or Review if there is none, or no choice.

        Both tests play a second game: `is_fresh` that it goes as a first, `is_game` that it goes.
        """
        session = self.finish()
        question, evidence = session.last.text, session.evidence()
        if not session.status.waiting:
            summary = f"After {self.name} it ended, without asking whether to play again."
            raise Fail(summary, cause=f"does not ask after {self.name}", evidence=evidence)
        doubt = Review if prompts.speaks_of_quitting(question, 1) else Fail
        summary = f"After {self.name} it starts a new game, without asking whether to play again."
        forced = doubt(summary, cause="a new game is forced", evidence=evidence)
        if isinstance(self._known.get(last_words(question)), Question):
            raise forced
        unknown: list[str] = []
        for answer in dict.fromkeys([*prompts.answers(question, YES), *NO[:3], ""]):
            session = (
                session if session.last.text is question and session.is_open else self.finish()
            )
            reply = self._type(session, answer)
            if not session.status.waiting or () != last_words(question) == last_words(reply):
                continue
            if (route := self._by_prompts(session)) is not None:
                return Restart((answer,), route)
            if len(unknown) < _MOST_UNKNOWN * (1 if self._known else 2):  # refusals may be silent
                unknown.append(answer)
                if found := next(filter(is_fresh, self._guesses(answer, reply)), None):
                    return found
        if any(is_fresh(Restart((), route)) for route in self._shorter_routes()):
            raise forced
        stale = (Restart((answer,), self.route) for answer in unknown if not self._known)
        if found := next(filter(is_game, stale), None):
            return found
        if unknown or not prompts.offers_opposites(question):
            summary = f"After {self.name}, no answer that was tried led to a game. Which one does?"
            raise Review(summary, cause="no second game could be reached", evidence=evidence)
        self._type(session := self.finish(), prompts.answers(question, YES)[0])
        summary = f"After {self.name}, no answer starts a new game."
        raise Fail(summary, cause="yes starts no new game", evidence=session.evidence())

    def require_way_out(self, restart: Restart) -> None:
        """Returns if some answer ends the program, perhaps by way of one more question."""
        session = self.finish()
        question = session.last.text
        if not session.status.waiting:
            summary = f"After {self.name} it ended, without asking whether to play again."
            raise Fail(summary, cause="asks only once", evidence=session.evidence())
        first: Finding | None = None
        for answer in dict.fromkeys([*prompts.answers(question, NO + QUIT), *YES[:5]]):
            if (answer,) == restart.yes:
                continue
            session = self.finish() if first else session
            reply = self._type(session, answer)
            is_known = last_words(reply) in (last_words(question), *self._known)
            is_known = is_known or (session.status.waiting and self.in_game(session))
            first = first or self._still_running(session, answer, question, is_known)
            if session.status.waiting and not self._asks_known(reply, question):
                self._type(session, _last_answer(reply))
            if not session.status.exited:
                continue
            if answer in YES[:4] and not prompts.speaks_of_quitting(question):
                raise Review(
                    f"{answer!r} ends the program and {restart.yes[0]!r} plays again. "
                    "Is that meant?",
                    cause="yes and no seem swapped",
                    evidence=session.evidence(),
                )
            return
        assert first is not None
        raise first

    def _still_running(self, session: Session, no: str, question: str, is_known: bool) -> Finding:
        """The finding in case no answer ends it. At a prompt that is new to us, it is a doubt."""
        status = session.status
        finding = (
            Fail if status.broke or (is_known and prompts.offers_opposites(question)) else Review
        )
        return finding(
            f"No answer ended the program after {self.name}: after {no!r} it {status}.",
            cause="no does not end the program",
            evidence=session.evidence(),
            status=status if status.broke else None,
        )

    def _type(self, session: Session, line: str) -> str:
        return session.send(line, cpu=self.cpu, output=_OUTPUT).text

    @property
    def _known(self) -> dict[tuple[str, ...], Question | str]:
        """The set-up's steps by their prompts. Empty unless the prompts tell them apart."""
        keys = [last_words(text) for text in self.route.asked]
        is_clear = len(set(keys)) == len(keys) and all(keys)
        return dict(zip(keys, self.route.steps, strict=True)) if is_clear else {}

    def _asks_known(self, reply: str, question: str) -> bool:
        """Whether a reply repeats the question, or asks one of the lab's."""
        questions = [step for step in self.route.steps if isinstance(step, Question)]
        asks = not prompts.offers_opposites(reply) and subject_of(
            prompts.ending(reply, 1), questions
        )
        return bool(asks) or last_words(reply) == last_words(question)

    def _by_prompts(self, session: Session) -> Route | None:
        """Answers the questions that we know. Returns them, or None if no game follows."""
        known, route = self._known, Route()
        while session.status.waiting and (asked := last_words(session.last.text)) in known:
            route = route.then(known.pop(asked), session.last.text)
            self._type(session, route.lines(self.answers)[-1])
        return route if route.questions or (self._known and self.in_game(session)) else None

    def _guesses(self, answer: str, reply: str) -> Iterator[Restart]:
        """Ways on from an answer whose reply we cannot place. That may be one more question."""
        more = (
            prompts.answers(reply, NO)[:3]
            if prompts.offers_opposites(reply) or "?" in prompts.last_line(reply)
            else []
        )
        for yes in [(answer,), *((answer, each) for each in more)]:
            yield from (Restart(yes, route) for route in self._shorter_routes())

    def _shorter_routes(self) -> Iterator[Route]:
        """The set-up, and the parts of it that a program may ask anew."""
        steps = self.route.steps
        questions = tuple(step for step in steps if isinstance(step, Question))
        from_first = steps[steps.index(questions[0]) :] if questions else ()
        parts = [steps, from_first, questions, (), *((each,) for each in questions)]
        return map(Route, dict.fromkeys(parts))


def _last_answer(text: str) -> str:
    """The answer to a confirmation, a menu or a pause. Any text serves for another last prompt."""
    confirming = prompts.answers(text, YES) if prompts.offers_opposites(text) else []
    return [*confirming, *prompts.way_out(text), prompts.NAME][0]
