"""Reading from a menu which key stands for which choice."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Mapping

from labgrader.dialogue.prompts import ending, mentions

_LINES = 24
_KEY = r"(?:[A-Z]?[0-9]{1,2}|[^\W\d_]|[-+?=*#!$/])"
_ALONE = rf"(?<![\w'’$])(?<![0-9][.,-]){_KEY}(?![\w'’+=*#!]|\?\S|[.,][0-9]|-[-0-9])"
_MARKED = re.compile(
    rf"[(\[<{{]\s*(?P<a>{_KEY}|\w{{2,12}}(?=\s*[\]>]))\s*[)\]>}}]"
    r"|(?<!\w)['\"`‘“](?P<b>\S{1,12}?)['\"`’”]"
    rf"|(?<![\w'’$.,])(?P<c>[0-9]{{1,2}}|[^\W\d_])(?=\s*(?:=|->|[):]|\.(?![0-9])|-(?![0-9])))"
    rf"|(?P<d>{_ALONE})"
    r"|^[\s|*-]*(?P<e>\w{2,12})(?=\s+[-=–:]+>?\s+[^\W\d]{2}|(?::\s+|\s\s+)[^\W\d]{2})"
)
_WORD = re.compile(r"\w+")
_TOKEN = re.compile(r"\b\w{1,12}\b|[-+*/=^<>?!#$@%&~.]")
_MOST_CONCEIVED = 120
_IN_WORD = re.compile(r"(\w*)[(\[<](\w)[)\]>](\w+)")


def keys_for(text: str, choices: Mapping[str, str]) -> list[dict[str, str]]:
    """Ways to give keys to the choices that a menu mentions, the likeliest first.

    `choices` has the words for each, as `a|b|c`. A way leaves out what the menu does not mention.
    """
    lines = ending(text, _LINES).split("\n")
    styles: dict[str, dict[str, list[tuple[int, str]]]] = {}
    for line in reversed(lines):
        for name, words in choices.items():
            rivals = "|".join(other for key, other in choices.items() if key != name)
            for style, distance, key in _keys_near(line[:300], words, rivals):
                styles.setdefault(style, {}).setdefault(name, []).append((distance, key))
    order = ("inside", "before", "after", "word", "initial")
    ways = [_distinct(styles[style]) for style in order if style in styles]
    if "inside" in styles:  # (d)eposit, (w)ithdraw, e(x)it or 0 to stop
        ways[0] = {**_distinct(styles.get("before", {})), **ways[0]}
    spelled = {"word", "initial"}.intersection(styles)
    marked = ways[: len(ways) - len(spelled)]
    most = max(map(len, ways), default=0)
    # A menu that marks most of its keys means them; a stray "a" or "1" marks few.
    ways.sort(key=lambda way: (2 * len(way) <= most, way not in marked, -len(way)))
    cased = [
        {name: change(key) for name, key in way.items()}
        for way in ways
        for change in (str, str.lower, str.upper)
    ]
    return [way for at, way in enumerate(cased) if way not in cased[:at]]


def keys_for_both(text: str, action: str, thing: str, things: str) -> list[str]:
    """The keys of options such as `2) Fill the small jug`: of all `things`, it names one first."""
    found = []
    for line in (line[:300] for line in ending(text, _LINES).split("\n")):
        named = {match.start() for match in mentions(line, things)}  # as in "the 3 litre jug"
        marks = [mark for mark in _marks(line) if mark[0] not in named]
        for (start, _, key), after in itertools.zip_longest(marks, marks[1:]):
            option = line[start : after[0] if after else None]
            own, every = mentions(option, thing), mentions(option, things)
            if mentions(option, action) and own and own[0].start() == every[0].start():
                found.append(key)
    return found


def keys_in(text: str) -> list[str]:
    """All that a menu seems to offer as keys, in its order."""
    lines = ending(text, _LINES).split("\n")
    found = [key for line in lines for _, _, key in _marks(line[:300])]
    words = [word for line in lines[-6:] for word in re.findall(r"[^\W\d_]{3,12}", line.lower())]
    words = [word for word in words if word not in ("eller", "and", "och", "type", "skriv")]
    return list(dict.fromkeys(found if len(set(found)) > 1 else words))


def conceivable_keys(text: str) -> list[str]:
    """Each sign, number, word and initial of a menu, for when its layout does not show the keys."""
    lines = [line[:300] for line in ending(text, _LINES).split("\n")]
    tokens = [token for line in reversed(lines) for token in _TOKEN.findall(line)]
    words = [token for token in tokens if token.isalpha()]
    enter = [""] * bool(mentions(ending(text, 6), "enter|return|blank|empty|nothing|tom"))
    spelt = (*tokens, *map(str.lower, words), *(word[0].lower() for word in words))
    return list(dict.fromkeys([*keys_in(text), *enter, *spelt, *"0123456789"]))[:_MOST_CONCEIVED]


def _marks(line: str) -> list[tuple[int, int, str]]:
    """The start, end and text of each thing in a line that may be a key."""
    found = []
    for match in _MARKED.finditer(line):
        key = next(filter(None, match.groups()))
        before, after = line[: match.start()], line[match.end() :]
        prose = key in ("a", "I", "i") and re.search(r"\w $", before) and re.match(r" \w", after)
        if prose and match["d"] and not re.match(r" (to|for|för)\b", after):
            continue
        at_edge = not before.strip() or (not after.strip() and before[-1:] in " .")
        marked = at_edge or not match["d"] or re.match(r"\s*(?:[-=:)]|to\b|for\b)", after)
        apart = re.search(r"(?:  |\(|, )$", before) and re.match(r"[ ,)]", after)
        if key in "-=" and re.fullmatch(r"\W*\w+ +", before):
            continue  # it stands between a key and its meaning
        if key.isalnum() or apart or (marked and (key != "/" or not match["d"] or at_edge)):
            found.append((match.start(), match.end(), key))
    return found


def _keys_near(line: str, words: str, rivals: str) -> Iterator[tuple[str, int, str]]:
    """The style, a distance and the key, for each way in which a line may give the words a key."""
    for inside in _IN_WORD.finditer(line):
        rest = "".join(inside.groups()) + line[inside.end() :]
        if any(match.start() == 0 for match in mentions(rest, words)):
            yield "inside", 0, inside[2]
    marks = _marks(line)
    for match in mentions(line, words):
        whole = re.compile(r"\w*").match(line, match.end())
        word = line[match.start() : whole.end() if whole else match.end()]
        own = [key for start, end, key in marks if start <= match.start() < end]
        before = [(end, key) for _, end, key in marks if end <= match.start()][-1:]
        after = [(start, key) for start, _, key in marks if start >= match.end()][:1]
        rest = line[match.end() : after[0][0] if after else None]  # as in "add an urgent one"
        for end, key in before:
            between = line[end : match.start()]
            far = 9 * bool(mentions(between, rivals)) + bool(mentions(rest, rivals))
            yield "before", len(_WORD.findall(between)) + far, key
        for key in own:
            yield "before", -1 if re.search(f"['\"`‘“]{re.escape(key)}", line) else 5, key
        for start, key in after:
            between = line[match.end() : start]
            if not mentions(between, rivals) and "/" not in line[start : start + 3]:
                yield "after", len(_WORD.findall(between)), key
        yield "word", 0, word.lower()
        yield "initial", 0, word[0].lower()


def _distinct(candidates: Mapping[str, list[tuple[int, str]]]) -> dict[str, str]:
    """A key for as many choices as can have one of their own, the nearest first."""
    ranked = sorted(
        (distance, order, name, key)
        for name, keys in candidates.items()
        for order, (distance, key) in enumerate(keys)
    )
    chosen: dict[str, str] = {}
    for _, _, name, key in ranked:
        if name not in chosen and key not in chosen.values():
            chosen[name] = key
    return chosen
