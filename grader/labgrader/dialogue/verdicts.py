"""The verdict of a check that holds some parts of a lab's rules."""

from __future__ import annotations

import re
from collections.abc import Hashable, Sequence
from typing import cast

from labgrader.dialogue.chance import require_chance, require_every_start, require_random_start
from labgrader.dialogue.faults import Fault, Moment, is_sound, stretches
from labgrader.dialogue.guard import RulesError, file_of
from labgrader.dialogue.holders import Holders
from labgrader.dialogue.playing import Referee
from labgrader.dialogue.rulebook import Rulebook, rulebook_of
from labgrader.dialogue.rules import START, Held, Rules
from labgrader.dialogue.runs import lines_so_far
from labgrader.dialogue.screen import wordings
from labgrader.dialogue.shrinking import shrink
from labgrader.dialogue.survey import Survey, survey
from labgrader.dialogue.transitions import BREAKS
from labgrader.results import Evidence
from labgrader.spec.validation import suggestion
from labgrader.text import decode_file, plural
from labgrader.trials.findings import Fail, Review, Skip
from labgrader.trials.trial import Trial

_SHRINKING_RUNS = 24
_BEYOND_LUCK = 10**7  # to one


def judge_by_rules(trial: Trial, rules: type[Rules], held: Held) -> None:
    """Return if the program keeps the parts that are held; else raise a finding."""
    book, holders = (
        rulebook_of(cast(Hashable, rules)),
        Holders.of(trial.program.context.task, rules),
    )
    drawn = (*held.draws, *held.varies)
    _require_known(book, [*held.parts, *drawn, *rules.must_say])
    referee = Referee(trial, book)
    key = (book, tuple(trial.files.items()), trial.scenario.args, lines_so_far(trial))
    found = trial.shared(key, lambda: survey(referee, holders.names))
    if held.parts or not drawn:
        parts = held.parts or [*book.kinds, *book.samples]
        for kind in (part for part in parts if part not in book.samples):
            if said := found.last.meaning.wordings_of(kind):
                trial.wordings[kind] = said
        faults = [
            fault
            for fault in found.faults
            if fault.part in parts
            or not held.parts
            or (held is holders.first and fault.firm and fault.part not in holders.names)
        ]
        if faults:
            raise _finding(referee, found, faults)
        if book.hints:
            _require_a_secret(book, found, parts)
        _require_seen(trial, book, found, parts, holders)
    if faults := [f for f in found.faults if f.part in held.draws and f.firm]:
        raise _finding(referee, found, faults)
    for name in drawn:
        if name == START:
            require_random_start(referee, found)
            if name in held.draws:
                require_every_start(referee, found)
        else:
            require_chance(referee, found, name, whole=name in held.draws)


def _require_known(book: Rulebook, parts: Sequence[str]) -> None:
    """A kind that lies too deep to have been met must at least be written in the rules' file."""
    known = [*book.kinds, *book.samples]
    for part in (part for part in parts if part not in known):
        file = file_of(book.rules)
        if not re.search(
            rf"['\"]{re.escape(part)}['\"]|\b{re.escape(part)}=", decode_file(file.read_bytes())
        ):
            raise RulesError(
                f"The rules in {file.name} have no kind or value `{part}`; "
                f"{suggestion(part, known)}"
            )


def _finding(referee: Referee, found: Survey, faults: Sequence[Fault]) -> Fail | Review:
    sure = {fault for fault in faults if fault.firm and found.proves(fault)}
    fault = min(
        faults,
        key=lambda f: (f not in sure, not f.firm, not f.aspect, f.proved_at),
    )
    exchange = fault.moment.course.steps[fault.proved_at].exchange
    proved = fault in sure
    if proved and not exchange.status.timed_out:
        fault = _shortest(referee, found, fault)
        exchange = fault.moment.course.steps[fault.proved_at].exchange
    evidence = _evidence(fault.moment, fault.proved_at)
    if fault.compared:
        other = _evidence(
            fault.compared, fault.compared.at, f"Where `{fault.compared.kind}` is due"
        )
        caption = f"Where `{fault.moment.kind}` is due"
        evidence = evidence.model_copy(update={"compared": other, "caption": caption})
    if not fault.firm:
        return Review(fault.summary, cause=fault.cause, evidence=evidence)
    if not proved or (fault.aspect and _is_unknown_key(found, fault)):
        doubt = f"{fault.summary} Were its moves typed as it wants them?"
        return Review(doubt, cause="its dialogue could not be followed", evidence=evidence)
    status = exchange.status if fault.aspect == BREAKS else None
    return Fail(fault.summary, cause=fault.cause, evidence=evidence, status=status)


def _is_unknown_key(found: Survey, fault: Fault) -> bool:
    """Whether a choice of the menu got the reply that a key which is not on it gets."""
    book, exchange = fault.moment.course.book, fault.moment.step.exchange
    unknown = {
        wordings(step.exchange.text)
        for course in found.last.courses
        for step in course.steps
        if step.kind in book.refusals and not book.choice_of(step.exchange.move)
    }
    said = wordings(exchange.text)
    worded = not said <= wordings(fault.moment.game.exchanges[0].text)
    bare = bool(book.choice_of(exchange.move)) and len(exchange.typed) == 1
    return bare and said in unknown and worded


def _shortest(referee: Referee, found: Survey, fault: Fault) -> Fault:
    """The same fault in a game of as few of its moves as will still show it."""
    account, best = found.faults[fault], fault
    draw = fault.moment.game.evidence.draw

    def still_fails(moves: list[object]) -> bool:
        nonlocal best
        game = referee.replay(found.dialect, account.layout, moves, draw)
        alike = (f for f in account.read(game)[1] if f.firm and f.part == fault.part)
        again = next((f for f in alike if f.cause == fault.cause), None)
        if again and again.proved_at < best.proved_at:
            best = again
        return again is not None

    moves = fault.moment.game.moves[: fault.proved_at]
    # The faulty move and the one that shows it are often enough.
    first = max(min(fault.moment.at, fault.proved_at - 1) - 1, 0)
    pair = (
        [moves[fault.moment.at - 1], moves[-1]]
        if fault.moment.at < fault.proved_at
        else moves[first:]
    )
    if len(moves) > 2 and fault.moment.at and still_fails(pair):
        moves = pair
    else:
        book, steps = fault.moment.course.book, fault.moment.course.steps[1 : fault.proved_at]
        idle = (book.refusals | book.views) - {fault.part}
        doing = [step.exchange.move for step in steps if step.kind not in idle] + moves[-1:]
        moves = doing if len(doing) < len(moves) and still_fails(doing) else moves
    shrink(moves, still_fails, _SHRINKING_RUNS)
    return best


def _evidence(moment: Moment, last: int, caption: str = "") -> Evidence:
    whole, exchanges = moment.game.evidence, moment.game.exchanges
    turns = whole.turns[: exchanges[last].last_turn + 1]
    ending = whole.ending if len(turns) == len(whole.turns) else ""
    marked = exchanges[moment.at].turn
    update = {"turns": turns, "ending": ending, "marked": marked, "caption": caption}
    return whole.model_copy(update=update)


def _require_a_secret(book: Rulebook, found: Survey, parts: Sequence[str]) -> None:
    """Any one first move may hit a secret, but not every one."""
    good = [[s for s in c.steps[1:] if s.kind not in book.refusals] for c in found.last.courses]
    ends = [steps[0].exchange.status.exited for steps in good if steps]
    if len(book.starts) ** len(ends) > _BEYOND_LUCK and all(ends):
        if book.hints.isdisjoint(parts):
            raise Skip("Not judged, because every game ends at its first move.")
        raise Fail(
            f"Each of {plural(len(ends), 'game')} ended at the first move, whatever that was.",
            cause="ends at the first move",
            evidence=found.games[0].evidence.model_copy(
                update={"marked": found.games[0].exchanges[-1].turn}
            ),
        )


def _require_seen(
    trial: Trial, book: Rulebook, found: Survey, parts: Sequence[str], holders: Holders
) -> None:
    """A pass says which outcomes were not reached. If none was, there is nothing to pass on."""
    reached: set[str] = set()
    seen: set[str] = set()
    courses = [course for account in found.accounts for course in account.courses]
    for game, course in zip([*found.games] * len(found.accounts), courses, strict=True):
        for stretch in stretches(game, course):
            last = stretch[-1].step
            shows_state = (
                last.confirms or not book.carried or not book.choice_of(last.exchange.move)
            )
            for step in (moment.step for moment in stretch):
                kinds = {edge.then.kind for edge in step.edges}
                reached |= kinds
                if is_sound(stretch) and (shows_state or step.edges[0].then.over):
                    seen.update(
                        filter(None, [step.kind]), filter(step.due, step.edges[0].then.values)
                    )
                seen.update(
                    name for name in step.readings if name not in step.wrong and step.due(name)
                )
    if not found.plays:
        seen = set()
    untried = {head[0] for head in found.dialect.unfound}
    seen -= {k for k, each in book.choices_of.items() if each & untried and k not in book.refusals}
    unseen = [f"`{part}`" for part in parts if part not in seen]
    if lost := ", ".join(f"`{head[-1]}`" for head in sorted(found.dialect.unfound)):
        trial.note(f"No way was found to choose {lost} in its menu.")
    if len(unseen) < len(parts) and not (lost and unseen):
        if unseen:
            trial.note(f"Not reached in {plural(len(found.games), 'game')}: {', '.join(unseen)}.")
        return
    if cause := next((f for f in found.faults if f.firm and found.proves(f)), None):
        first = holders.first.parts[0] if holders.first else ""
        check = holders.names.get(cause.part) or holders.names.get(first, cause.part)
        raise Skip(f"Not judged, because another fault is in the way: see `{check}`.")
    what = (
        "what it does could not be read" if reached.intersection(parts) else "that was not reached"
    )
    raise Review(
        f"This check holds {', '.join(unseen)}, but in {plural(len(found.games), 'game')} {what}.",
        cause=f"{', '.join(unseen)} could not be seen",
        evidence=found.games[0].evidence,
    )
