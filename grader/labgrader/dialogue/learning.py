"""Finding how a program wants its input: the answers, keys and spellings that make it play."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence

from labgrader.dialogue import prompts
from labgrader.dialogue.attempts import Attempt, attempt_with
from labgrader.dialogue.dialect import Dialect, spellings_of
from labgrader.dialogue.following import Course
from labgrader.dialogue.games import Game
from labgrader.dialogue.keys import guesses
from labgrader.dialogue.locating import has_flaws
from labgrader.dialogue.navigation import Navigator
from labgrader.dialogue.playing import Referee
from labgrader.dialogue.probing import ProbedPlace
from labgrader.dialogue.reach import Question, Route, Search
from labgrader.dialogue.rulebook import Rulebook
from labgrader.dialogue.screen import prompt_of
from labgrader.dialogue.scripts import can_navigate
from labgrader.dialogue.steps import parts_of
from labgrader.terminal import Session
from labgrader.trials.findings import Unreached, Unusable

_MOST_ATTEMPTS = 60
_MOST_GUESSES = 24  # at the keys of one menu
_MOST_STARTS = 150
_MOST_MOVES = 1200
_ROUTES_AFTER_A_FAIR_ONE = 3
_ASIDE_ANSWERS = ("", "y", prompts.NAME, "n", "1")
_JOINERS = ("\n", " ", ",")


def learn(referee: Referee) -> Attempt:
    """The first flawless attempt, or else the best. Raises Unusable, or Unreached."""
    book = referee.book
    questions = [
        Question(name, str(answer), book.words_for(name))
        for name, answer in book.rules.questions.items()
    ]
    goal = "|".join(map(book.words_for, book.choices(book.starts[0].state)))
    longest = len(questions) + 5
    search = Search(referee.start, questions, runs=40, longest=longest, past_asides=True, goal=goal)
    attempts: list[Attempt] = []
    routes_left = _MOST_ATTEMPTS
    for route, session in search:
        if not session.status.waiting:
            _require_input(route, session)
            continue
        if _stays(route, session) or (len(questions) > 1 and _is_tried(route, attempts)):
            continue
        for attempt in itertools.islice(_attempts(referee, route), _MOST_ATTEMPTS - len(attempts)):
            if attempt.flawless:
                return attempt
            attempts.append(attempt)
            if _is_spent(referee):
                break
        best = _best(attempts)
        routes_left -= 1
        if best.understood:
            # Only the order of the lab's questions could still be wrong.
            more = (
                _ROUTES_AFTER_A_FAIR_ONE if not best.recurs else math.factorial(len(questions)) - 1
            )
            routes_left = min(routes_left, more)
        if not routes_left or len(attempts) >= _MOST_ATTEMPTS or _is_spent(referee):
            break
    for route in _shorter(_best(attempts).dialect.route, attempts) if attempts else ():
        for attempt in itertools.islice(_attempts(referee, route), _MOST_ATTEMPTS // 4):
            if attempt.flawless:
                return attempt
            attempts.append(attempt)
            if _is_spent(referee):
                break
    if attempts and (_best(attempts).understood or _breaks_at_once(attempts[0])):
        return _best(attempts) if _best(attempts).understood else attempts[0]
    if not attempts:
        _require_input(Route(), referee.start())
    review = search.review("a dialogue that follows the rules")
    raise Unreached(review.summary, cause=review.cause, evidence=review.evidence)


def _is_spent(referee: Referee) -> bool:
    return referee.starts > _MOST_STARTS or referee.moves > _MOST_MOVES or referee.time_outs > 1


def _shorter(route: Route, attempts: list[Attempt]) -> list[Route]:
    """The route without its last answer, if that was only a guess and this has not been tried."""
    if not route.steps or not isinstance(route.steps[-1], str):
        return []
    fewer = route.without(len(route.steps) - 1)
    return [fewer] * all(attempt.dialect.route.steps != fewer.steps for attempt in attempts)


def _stays(route: Route, session: Session) -> bool:
    """Whether a guessed answer led back to its own prompt: it was refused, or was a move."""
    if not route.steps or not isinstance(route.steps[-1], str):
        return False
    return "" != prompt_of(route.asked[-1]) == prompt_of(session.last.text)


def _is_tried(route: Route, attempts: list[Attempt]) -> bool:
    """Whether the lab's questions have been answered in this order, up to the first move."""
    return any(a.recurs and a.dialect.route.questions == route.questions for a in attempts)


def _best(attempts: list[Attempt]) -> Attempt:
    """The words speak for the first, so a later one must be clearly better."""
    ranked = ((a.score - 2 * bool(rank) - rank / 20, a) for rank, a in enumerate(attempts))
    return max(ranked, key=lambda each: each[0])[1]


def _require_input(route: Route, session: Session) -> None:
    if not route.steps and not session.status.waiting:
        raise Unusable(
            f"The program {session.status} before it asked for a move.",
            cause=f"asks for no move: {session.status}",
            status=session.status,
        )


def _breaks_at_once(attempt: Attempt) -> bool:
    """Whether it stops at every first move, and that could not have been typed otherwise."""
    book = attempt.book
    plain = book.longest_move == 1 and not book.rules.menu and _spellings(book) == [1]
    return plain and all(len(g.moves) == 1 and g.exchanges[1].broke for g in attempt.games)


def _spellings(book: Rulebook) -> list[int]:
    """The number of parts in each spelling of the longest first move."""
    move = max(book.moves(book.starts[0].state), key=lambda each: len(parts_of(each)))
    return [len(parts_of(each)) for each in spellings_of(book, move)]


def _attempts(referee: Referee, route: Route) -> Iterator[Attempt]:
    """One for each spelling and each guess at the keys; then with an extra question answered."""
    made = []
    for first in _first_attempts(referee, route):
        for attempt in _with_each_guess(referee, first):
            made.append(attempt)
            yield attempt
    best = _best(made)
    own = best.dialect
    if (prompt := _extra_question(best)) is not None:
        for answer in _ASIDE_ANSWERS:
            attempt = _with_asides(referee, own, {prompt: answer}, guessed=True)
            yield from [attempt] if attempt.dialect.guess_taken else ()
    for asked, given in list(own.asides.items())[:2]:  # a yes or no that it may have misread
        other = prompts.yes_or_no(asked, prompts.YES if given.lower() in prompts.NO else prompts.NO)
        yield _with_asides(referee, own, {asked: other})


def _with_each_guess(referee: Referee, first: Attempt) -> Iterator[Attempt]:
    """An attempt for each guess at a menu's keys that the program takes, or else the first."""
    best, is_given = first, first.flawless and first.reads_values and not has_flaws(first.courses)
    yield from [first] * is_given
    for choices, offer in first.dialect.offers.items():
        place = ProbedPlace(referee, best.dialect, offer.moves, offer.draw)
        each = guesses(referee.book, choices, offer.texts, place)
        made, tried, named = list[Attempt](), set(), 0
        for keys, worded in itertools.islice(each, _MOST_GUESSES):
            if len(worded) < named:
                break  # the words have named keys that it plays by
            if (folded := frozenset((c, key.casefold()) for c, key in keys.items())) in tried:
                continue
            known = best.dialect.known - {(choice,) for choice in set(choices) - worded}
            dialect = best.dialect.varied(keys=best.dialect.keys | keys, known=known)
            same = dialect.keys == first.dialect.keys
            made.append(first if same else attempt_with(referee, dialect))
            dialect.known.update((choice,) for choice in worded)
            yield made[-1]
            if made[-1].understood:
                tried.add(folded)
                named = len(worded) * (len(worded) == len(choices))
        best, is_given = (_best(made), True) if made else (best, is_given)
    yield from [first] * (not is_given)


def _first_attempts(referee: Referee, route: Route) -> Iterator[Attempt]:
    if can_navigate(referee.book):
        yield attempt_with(referee, *Navigator(referee, route).learn())
        return
    for joiner in _JOINERS:
        for spelling, size in enumerate(_spellings(referee.book)):
            if joiner == "\n" or size > 1:
                yield attempt_with(referee, Dialect(route, spelling, joiner))


def _with_asides(
    referee: Referee, known: Dialect, asides: dict[str, str], guessed: bool = False
) -> Attempt:
    dialect, proofs = known.varied(asides=asides), list[Game]()
    if known.unfound:  # the question may have been in the way
        dialect, proofs = Navigator(referee, known.route, asides).learn()
    dialect.guesses_asides = guessed
    return attempt_with(referee, dialect, proofs)


def past_stray_prompt(
    referee: Referee, known: Dialect, courses: Sequence[Course]
) -> Attempt | None:
    """An attempt in which a question that swallows moves is answered, if there is one."""
    if (prompt := _stray_prompt(courses)) is None:
        return None
    for answer in _ASIDE_ANSWERS:
        attempt = _with_asides(referee, known, known.asides | {prompt: answer}, guessed=True)
        if attempt.dialect.guess_taken is not False and attempt.flawless:
            return attempt
    return None


def _stray_prompt(courses: Sequence[Course]) -> str | None:
    """A prompt at which few moves have their effect."""
    fared: dict[str, list[bool]] = {}
    for course in courses:
        for before, step in itertools.pairwise(course.steps):
            if step.edges[0].then.values and not step.spoilt and not before.wrong:
                lost = step.wrong or any(map(step.due, course.layout.slots.keys() - step.readings))
                fared.setdefault(before.exchange.prompt, []).append(bool(lost) or step.due_unread)
    first = {course.steps[0].exchange.prompt for course in courses}
    stray = {p: len(each) for p, each in fared.items() if sum(each) > max(2, 0.7 * len(each))}
    stray = {prompt: count for prompt, count in stray.items() if prompt not in first}
    return max(stray, key=stray.__getitem__, default=None)


def _extra_question(attempt: Attempt) -> str | None:
    """A prompt that follows most first moves, where the rules' own prompt was to be expected."""
    first = {game.exchanges[0].prompt for game in attempt.games}
    if attempt.reads_values:
        first.update(prompt_of(offer.texts[0]) for offer in attempt.dialect.offers.values())
    later = [e for game in attempt.games for e in game.exchanges[1:] if e.status.waiting]
    counts = Counter(e.prompt for e in later if e.prompt not in first and not e.at_menu)
    for prompt, count in counts.most_common(1):
        early = any(e.leaves and e.prompt == prompt for g in attempt.games for e in g.exchanges[:4])
        if early or 4 * count >= len(later):
            return prompt
    return None
