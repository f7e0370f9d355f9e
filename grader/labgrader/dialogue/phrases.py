"""Finding words in a reply, apart from its prompts, its echo of the input and its denials."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from pydantic import model_validator

from labgrader.dialogue.differences import plain
from labgrader.dialogue.runs import Run, Tone, blank, gist, quoted
from labgrader.dialogue.screen import without_boards, wordings
from labgrader.numerals import wording_of
from labgrader.spec.base import Spec
from labgrader.spec.settings import Phrases
from labgrader.trials.findings import Review

_WORD = re.compile(r"[^\W\d_]+")
_NEGATION = re.compile(
    r"(?:\bnot|n't|\binte|\bej|\bnon-)(?:[ \t]+(?:an?|the|ett|en))?[ \t]*\Z", re.I
)


class Words(Spec):
    all: Phrases = ()
    """Words or phrases that must be there. `yes|ja` accepts either. A bare list is short for it."""
    none: Phrases = ()
    """Words or phrases that must not be there, such as the opposite answer."""
    in_order: bool = False
    """Those of `all` must come in their order."""

    @model_validator(mode="after")
    def _asks_something(self) -> Words:
        if not (self.all or self.none):
            raise ValueError("give `all` or `none`")
        return self


def occurrences(phrase: str, text: str) -> list[re.Match[str]]:
    """As whole words, in any letter case, spacing and typography."""
    options = []
    for option in sorted(map(str.strip, plain(phrase).split("|")), key=len, reverse=True):
        body = r"\s+".join(
            f"(?:{'|'.join(re.escape(unicodedata.normalize(f, word)) for f in ('NFC', 'NFD'))})"
            for word in option.split()
        )
        before = r"(?<![^\W_])" if option[:1].isalnum() else ""
        options.append(before + body + (r"(?![^\W_])" if option[-1:].isalnum() else ""))
    return list(re.finditer("|".join(options), plain(text), re.IGNORECASE))


def without(text: str, matches: Sequence[re.Match[str]]) -> str:
    parts, end = [], 0
    for match in matches:
        parts += [text[end : match.start()], blank(match[0])]
        end = match.end()
    return "".join(parts) + text[end:]


def _stated(phrase: str, text: str) -> list[re.Match[str]]:
    """Not those that are denied, as in "not even"."""
    found = occurrences(phrase, text)
    return [
        m for m in found if not _NEGATION.search(plain(text[max(m.start() - 16, 0) : m.start()]))
    ]


def without_echo(run: Run, text: str, keep: Sequence[str] = ()) -> str:
    """Blank one repetition of each typed line, unless the line is itself to be shown."""
    for line in run.lines[max(run.first - 1, 0) :]:
        typed = line.strip().replace("|", " ")
        whole = typed
        for phrase in keep:
            whole = without(whole, occurrences(phrase, whole))
        if re.search(r"[^\W_]", whole):
            text = without(text, occurrences(typed, text)[:1])
    return text


def first_lacking(phrases: Sequence[str], text: str, in_order: bool) -> str | None:
    position = 0
    for phrase in phrases:
        found = next((m for m in _stated(phrase, text) if m.start() >= position), None)
        if found is None:
            return phrase
        position = found.end() if in_order else 0
    return None


def named(phrase: str) -> str:
    return " or ".join(quoted(option.strip()) for option in phrase.split("|"))


def in_doubt(run: Run, doubt: str) -> Review:
    summary = f"{run.occasion} it printed {gist(run)}. {doubt}"
    return Review(summary, cause="the answer is not clear from the words", evidence=run.evidence)


def without_asides(run: Run, wanted: Words, rivals: Sequence[str] = ()) -> Run:
    """Beside a sentence that gives the answer alone, "Thanks for using Even or Odd" gives none."""
    said = (sentence.text for sentence in run.sentences if sentence.tone is Tone.PLAIN)
    if not wanted.all or not any(_stated(other, run.answer) for other in (*wanted.none, *rivals)):
        return run
    right = {text for text in said if first_lacking(wanted.all, text, wanted.in_order) is None}
    both = {text for text in right if any(_stated(p, text) for p in (*wanted.none, *rivals))}
    return replace(run, asides=frozenset(both)) if both != right else run


def require_words(run: Run, wanted: Words, rivals: Sequence[str] = ()) -> None:
    """`rivals` are the answers to other inputs."""

    def narrowed(*tones: Tone) -> str:
        text = without_echo(run, run.said(*tones), wanted.all)
        for rival in (*rivals, *wanted.none):  # "not prime" does not say "prime"
            longer = [
                match
                for match in occurrences(rival, text)
                if any(m[0] != match[0] for own in wanted.all for m in occurrences(own, match[0]))
            ]
            text = without(text, longer)
        return text

    def others(phrases: Sequence[str], *tones: Tone) -> list[str]:
        text = without_echo(run, run.said(*tones))
        for own in wanted.all:  # and "prime" is no rival within "not prime"
            shorter = [m for m in occurrences(own, text) if not _within(m, phrases, text)]
            text = without(text, shorter)
        return [phrase for phrase in phrases if _stated(phrase, text)]

    if forbidden := others(wanted.none, Tone.PLAIN):
        complaint = f"it should not say {named(forbidden[0])}, but it printed {gist(run)}."
        raise run.fail(complaint, "says what it should not")
    if first_lacking(wanted.all, narrowed(Tone.PLAIN), wanted.in_order) is None:
        if not wanted.all and (asked := others(wanted.none, Tone.ASKING)):
            raise in_doubt(run, f"Is {named(asked[0])} only part of a prompt?")
        return
    lacking = first_lacking(wanted.all, narrowed(Tone.PLAIN, Tone.ASKING), wanted.in_order)
    if lacking is None:
        if others((*wanted.none, *rivals), Tone.PLAIN, Tone.ASKING):
            raise in_doubt(run, "The right words stand only in what looks like a prompt.")
        return
    said = narrowed(Tone.PLAIN, Tone.ASKING)
    if _stated(lacking, said):
        complaint = f"{named(lacking)} comes too early: it printed {gist(run)}."
        raise run.fail(complaint, "words in the wrong order")
    somewhere = occurrences(lacking, narrowed(*Tone)) or _in_echo(run, lacking, said)
    if somewhere and not others((*wanted.none, *rivals), Tone.PLAIN, Tone.ASKING):
        raise in_doubt(run, f"{named(lacking)} is there, but denied, or in a prompt or an echo.")
    complaint = f"it should say {named(lacking)}, but it printed {gist(run)}."
    raise run.fail(complaint, "a word is missing")


def _within(match: re.Match[str], phrases: Sequence[str], text: str) -> bool:
    return any(
        other.start() <= match.start() and match.end() <= other.end() and other[0] != match[0]
        for phrase in phrases
        for other in occurrences(phrase, text)
    )


def _in_echo(run: Run, phrase: str, said: str) -> bool:
    """It stands in the repeated input, and no other word of the input is singled out."""
    typed = " ".join(run.lines[max(run.first - 1, 0) :])
    chosen = any(occurrences(word, said) for word in re.findall(r"[^\W\d_]{3,}", typed))
    return bool(occurrences(phrase, typed) and occurrences(phrase, run.answer)) and not chosen


def stated_among(run: Run, phrases: Sequence[str]) -> list[str]:
    """Those of the phrases that the reply says, not counting one within a longer one."""
    text, found = without_echo(run, run.said(Tone.PLAIN)), []
    for phrase in sorted(phrases, key=len, reverse=True):
        if matches := _stated(phrase, text):
            found.append(phrase)
            text = without(text, matches)
    return found


def data_words(run: Run, source: str) -> list[str]:
    """The words of a reply that the program did not bring along: they are made from the input."""
    own = set(_WORD.findall(re.sub(r"\\[a-z]", " ", source).casefold()))
    said = run.said(Tone.PLAIN, Tone.ASKING)
    for text in (without_echo(run, said), said):
        if found := [word for word in _WORD.findall(text) if word.casefold() not in own]:
            return found
    return []


def kind_of(run: Run, *, with_numbers: bool = False, with_status: bool = True) -> str:
    """A text that is equal for replies that differ only in numbers, boards, prompts and echoes.

    Without `with_status`, lines that are worded as in the opening do not count either.
    """
    text = run.said(Tone.PLAIN, Tone.ASKING).replace("\0", "")
    if with_numbers:
        return " ".join(text.split())
    rows = [(line, without_boards(line)) for line in text.split("\n")]
    status = wordings(run.texts[0])
    kept = (
        bare
        for line, bare in rows
        if not ((bare != line or not with_status) and wordings(bare) <= status)
    )
    text = "\n".join(kept).strip() or text
    for line in run.lines[max(run.first - 1, 0) :]:
        if typed := line.replace("|", " ").strip():
            text = re.sub(r"\0+", "0", without(text, occurrences(typed, text)[:1]))
    return re.sub(r"#(?:,? #)+", "#", wording_of(text))
