"""Matching replies to the teacher's names for them, without knowing what the replies mean.

A program is right if each of its wordings can be given one name so that every run fits its
pattern. If it cannot, two answers that should differ are the same.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from labgrader.dialogue.phrases import kind_of
from labgrader.dialogue.runs import Run, Tone, gist
from labgrader.text import plural
from labgrader.trials.findings import Fail, Review

_MOST_STEPS = 200_000

Naming = dict[str, str]  # wording: name


@dataclass(frozen=True)
class Played:
    """`pattern` has a name for each reply, or `name*` for any number of them."""

    replies: Sequence[Run]
    pattern: Sequence[str]
    whole: Run
    ends: bool = False
    with_numbers: bool = False
    with_status: bool = True

    @cached_property
    def kinds(self) -> list[str]:
        return [
            kind_of(reply, with_numbers=self.with_numbers, with_status=self.with_status)
            for reply in self.replies
        ]


class _Search:
    """`strict`: each name has a single wording."""

    def __init__(self, runs: Sequence[Played], strict: bool) -> None:
        self._runs, self._strict = runs, strict
        self.names = {name.rstrip("*") for run in runs for name in run.pattern}
        self.first_misfit: tuple[Played, int, str, Naming] | None = None
        self.gave_up = False

    def namings(self) -> Iterator[Naming]:
        """Every way to fit all runs, whether or not it uses every name."""
        open_ends: list[tuple[int, int, int, Naming]] = [(0, 0, 0, {})]
        for _ in range(_MOST_STEPS):
            if not open_ends:
                return
            number, at, step, naming = open_ends.pop()
            if number == len(self._runs):
                yield naming
                continue
            run = self._runs[number]
            wanted = run.pattern[step] if step < len(run.pattern) else ""
            name, repeats = wanted.rstrip("*"), wanted.endswith("*")
            ended = at == len(run.whole.lines) - run.whole.first + 1 and run.whole.status.exited
            if not wanted and (ended or not run.ends):
                open_ends.append((number + 1, 0, 0, naming))
                continue
            if repeats:
                open_ends.append((number, at, step + 1, naming))
            if wanted and at < len(run.kinds) and self._may_be(run.kinds[at], name, naming):
                named = naming if run.kinds[at] in naming else {**naming, run.kinds[at]: name}
                open_ends.append((number, at + 1, step + (not repeats), named))
            elif not repeats:
                self.first_misfit = self.first_misfit or (run, at, name, naming)
        self.gave_up = True

    def _may_be(self, kind: str, name: str, naming: Naming) -> bool:
        if kind in naming:
            return naming[kind] == name
        return not self._strict or name not in naming.values()

    def complete(self) -> Iterator[Naming]:
        return (naming for naming in self.namings() if set(naming.values()) == self.names)


def _told_by_words(naming: Naming) -> bool:
    """A name with several wordings has a word in all of them that another name has in none."""
    words: dict[str, list[set[str]]] = {}
    for kind, name in naming.items():
        words.setdefault(name, []).append(set(re.findall(r"[^\W_]+|[<>]", kind)))
    return all(
        set.intersection(*own) - set.union(*other)
        for own, other in itertools.permutations(words.values(), 2)
        if len(own) > 1
    )


def fits(runs: Sequence[Played]) -> bool:
    """The answers may also be numbers, such as 1 for yes and 0 for no."""
    if next(_Search(runs, strict=True).complete(), None):
        return True
    if any(map(_told_by_words, _Search(runs, strict=False).complete())):
        return True
    if next(_Search([replace(run, with_status=False) for run in runs], True).complete(), None):
        return True
    literal = [replace(run, with_numbers=True) for run in runs]
    names = [name for run in runs for name in run.pattern]
    repeated = len(names) > len(set(names))  # or an echo of the input would do
    return repeated and next(_Search(literal, strict=True).complete(), None) is not None


def said_in(reply: Run) -> str:
    """A reply on one line, without its standing prompt."""
    return " ".join(reply.said(Tone.PLAIN, Tone.ASKING).replace("\0", "").split())[:200]


def wordings_by_name(runs: Sequence[Played]) -> dict[str, list[str]]:
    """An example of each wording, under the name that it is taken for."""
    bare = [replace(run, with_status=False) for run in runs]
    found: dict[str, list[str]] = {}
    for each, strict in ((runs, True), (bare, True), (runs, False)):
        for kind, name in next(_Search(each, strict).complete(), {}).items():
            found.setdefault(name, []).append(said_in(_examples(each)[kind]))
        if found:
            break
    return found


def fits_but_for_a_name(runs: Sequence[Played]) -> bool:
    return next(_Search(runs, strict=True).namings(), None) is not None


def misfit(runs: Sequence[Played]) -> Fail | Review:
    strict, loose = _Search(runs, strict=True), _Search(runs, strict=False)
    partial = next(strict.namings(), {})
    if strict.first_misfit is None:
        unseen = min(strict.names - set(partial.values()))
        evidence = runs[0].whole.evidence
        examples = _examples(runs)
        taken = ", ".join(f"{gist(examples[kind])} as `{name}`" for kind, name in partial.items())
        summary = (
            f"Its replies fit the expected order only with {taken}. "
            f"That leaves no `{unseen}` reply in {plural(len(runs), 'run')}."
        )
    else:
        run, at, name, naming = strict.first_misfit
        if at >= len(run.replies):
            run.whole.require_sound()
        summary, evidence = _explain(runs, run, at, name, naming), run.whole.evidence
        if at < len(run.replies) and name:
            turns = evidence.turns[: len(run.replies[at].texts)]
            evidence = evidence.model_copy(update={"turns": turns, "ending": ""})
    if next(loose.complete(), None) or loose.gave_up:
        doubt = f"{summary} It has more wordings than there are answers. Are they right?"
        return Review(doubt, cause="more wordings than answers", evidence=evidence)
    return Fail(summary, cause="answers that should differ are alike", evidence=evidence)


def _examples(runs: Sequence[Played]) -> dict[str, Run]:
    """The first reply with each wording."""
    return {
        kind: reply
        for each in reversed(runs)
        for kind, reply in zip(each.kinds[::-1], each.replies[::-1], strict=True)
    }


def _explain(runs: Sequence[Played], run: Played, at: int, name: str, naming: Naming) -> str:
    if not name:
        last = run.replies[at - 1]
        return (
            f"{last.occasion} it printed {gist(last)}, in the place of the `{run.pattern[-1]}` "
            "reply. There the program should end, but it went on."
        )
    if at >= len(run.replies):
        whole = run.whole
        return f"{whole.occasion} the program {whole.status}, and had given no `{name}` reply."
    reply, kind = run.replies[at], run.kinds[at]
    known = kind if kind in naming else next(k for k in naming if naming[k] == name)
    other = _examples(runs)[known]
    where = "" if any(other is each for each in run.replies) else " in another run"
    step = run.pattern.index(name)
    open_before = [each for each in run.pattern[max(step - 1, 0) : step] if each.endswith("*")]
    due = " or ".join(f"`{each.rstrip('*')}`" for each in (*open_before, name))
    return (
        f"{reply.occasion} it printed {gist(reply)}, where {due} is due. "
        f"{other.occasion}{where}, where `{naming[known]}` is due, it printed {gist(other)}."
    )
