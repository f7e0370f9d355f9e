"""Judges of printed words, lines and patterns."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, Field

from labgrader.api import NUMBER, Lines, Spec, Trial, judge
from labgrader.dialogue.differences import holds_lines, look_alike, plain, require_lines
from labgrader.dialogue.numbers import Wanted, listing, values_in
from labgrader.dialogue.phrases import (
    Words,
    first_lacking,
    in_doubt,
    named,
    occurrences,
    require_words,
    without,
    without_asides,
    without_echo,
)
from labgrader.dialogue.runs import (
    Run,
    Tone,
    gist,
    own_run,
    quoted,
    siblings,
    tells_apart,
)
from labgrader.judges.output.numeric import OTHERS, seek
from labgrader.spec.settings import Phrases, Tolerance, short_for

_ITEM_GAP = re.compile(r"""["']?(?:\s*[,;|]\s*|\s+)["']?""")
_ANY_REPLY = "\N{REPLACEMENT CHARACTER}\n"  # a pattern that matches this asks for no answer
_A_DICTIONARY = 300  # different words


class AnyOrder(Spec):
    items: Annotated[Phrases, Field(min_length=2)]
    """Words, or numbers. A bare list is short for this."""
    tolerance: Tolerance | None = None
    """As for `number`."""


def _regular(text: str) -> str:
    try:
        if re.search(text, ""):
            raise ValueError("it matches even an empty reply, so it could not fail")
    except re.error as error:
        raise ValueError(f"not a regular expression: {error}") from error
    return text


def _shows_words(wanted: Words, run: Run) -> list[tuple[int, int]]:
    """Where the wanted words stand, if the reply says them all."""
    said = without_echo(run, run.said(Tone.PLAIN), wanted.all)
    if first_lacking(wanted.all, said, wanted.in_order) is not None:
        return []
    return [found.span() for phrase in wanted.all for found in occurrences(phrase, said)]


def no_dictionary(run: Run, phrases: Sequence[str]) -> None:
    said = run.said(Tone.PLAIN, Tone.ASKING)
    count = len(set(re.findall(r"[^\W\d_]+", said))) - len(" ".join(phrases).split())
    ending = said.rstrip("\0\n ")[-200:].rpartition("\n")[2]
    if phrases and count > _A_DICTIONARY and not occurrences(phrases[-1], ending):
        raise in_doubt(run, f"The answer is there, but among {count:,} other words.")


@judge
def words(trial: Trial, settings: Annotated[Words, short_for("all", Words | Lines)]) -> None:
    """The reply says these words, in any letter case. Prompts and echoed input do not count."""
    elsewhere = (phrase for other in siblings(trial, "words") for phrase in other.settings.all)
    rivals = [phrase for phrase in elsewhere if phrase not in settings.all]
    run = without_asides(own_run(trial), settings, rivals)
    require_words(run, settings, rivals)
    no_dictionary(run, settings.all)
    tells_apart(trial, run, "words", settings, _shows_words)


@judge
def any_order(
    trial: Trial, settings: Annotated[AnyOrder, short_for("items", AnyOrder | list[str])]
) -> None:
    """The reply lists these words or numbers, each as often as here, and no others."""
    items = settings.items
    if all(map(NUMBER.fullmatch, items)):
        elsewhere = values_in(i for s in siblings(trial, "any_order") for i in s.settings.items)
        seek(trial, Wanted.of(items, settings.tolerance, ordered=False), OTHERS, elsewhere)
        return
    run = own_run(trial)
    said = run.said(Tone.PLAIN, Tone.ASKING)
    listed = _listed(items, without_echo(run, said))
    listed = listed if len(listed) == len(items) else _listed(items, said)
    if len(listed) < len(items):
        lacking = next(i for n, i in enumerate(items) if len(_listed(items[: n + 1], said)) <= n)
        complaint = f"the list should hold {named(lacking)}, but it printed {gist(run)}."
        raise run.fail(complaint, "an item is missing")
    _no_more_items(run, said, sorted(listed, key=re.Match.start))
    no_dictionary(run, items)


def _listed(items: Sequence[str], text: str) -> list[re.Match[str]]:
    """The last occurrence of each, since a heading may name one too."""
    found = []
    for item in sorted(items, key=len, reverse=True):
        found += (last := occurrences(item, text)[-1:])
        text = without(text, last)
    return found


def _no_more_items(run: Run, said: str, listed: Sequence[re.Match[str]]) -> None:
    """A further word is an item if it is set off from its neighbours as they are."""
    gaps = [said[a.end() : b.start()] for a, b in itertools.pairwise(listed)]
    separators = {gap for gap in gaps if _ITEM_GAP.fullmatch(gap)} or {", ", "\n"}
    before, after = said[: listed[0].start()], said[listed[-1].end() :]
    word = r"([^\W\d_][\w'-]*)"
    for gap in map(re.escape, sorted(separators)):
        inside = [m[1] for g in gaps if (m := re.fullmatch(rf"{gap}{word}(?:{gap}\w+)*{gap}", g))]
        if inside := [each for each in inside if each.lower() not in ("and", "och", "or")]:
            complaint = f"the list also holds {listing(map(quoted, inside))}."
            raise run.fail(complaint, "lists too much")
        first = re.search(rf"(?:^|\n|[:\[{{]\s*['\"]?){word}(?:{gap}\w+)*{gap}\Z", before[-400:])
        last = re.match(rf"{gap}{word}(?:{gap}\w+)*['\"]?[\]}}.]?[ ,]*\n", after[:400])
        if edge := first or last:
            # With only spaces or line ends between, it may as well be a heading or a farewell.
            if re.search("[,;|]", gap):
                raise run.fail(f"the list also holds {quoted(edge[1])}.", "lists too much")
            raise in_doubt(run, f"Is {quoted(edge[1])} an item of the list? It should not be.")


@judge
def lines(trial: Trial, wanted: Annotated[Lines, Field(min_length=1)]) -> None:
    """The reply holds exactly these lines, one after another. Blank lines, spaces at a line's end,
    and other text before and after are ignored."""
    run = own_run(trial)
    require_lines(run, wanted)
    tells_apart(trial, run, "lines", wanted, holds_lines)


@judge
def pattern(trial: Trial, wanted: Annotated[str, AfterValidator(_regular)]) -> None:
    """The reply matches this Python regular expression. `^` and `$` match at each line."""
    run = own_run(trial)

    def matches(expression: str, text: str) -> re.Match[str] | None:
        return re.search(expression, text.replace("\0", ""), re.MULTILINE)

    def shows(expression: str, each: Run) -> tuple[int, int] | None:
        found = matches(expression, each.said(Tone.PLAIN, Tone.ASKING))
        only_forbids = matches(expression, _ANY_REPLY)
        return found.span() if found and not only_forbids else None

    if not matches(wanted, run.said(Tone.PLAIN, Tone.ASKING)):
        if matches(wanted, run.answer):
            raise in_doubt(run, f"Only what it also printed before the input matches {wanted}")
        odd = look_alike(run.answer) if matches(wanted, plain(run.answer)) else None
        why = f" The cause is its {odd}." if odd else ""
        complaint = f"the reply should match /{wanted}/, but it printed {gist(run)}.{why}"
        raise run.fail(complaint, "the reply does not match")
    tells_apart(trial, run, "pattern", wanted, shows)
