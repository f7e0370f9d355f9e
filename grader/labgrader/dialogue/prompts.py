"""What a prompt seems to ask, in English or Swedish. It orders a search, and decides no fail."""

from __future__ import annotations

import re
from collections.abc import Sequence

# What a lab's code may use, through `labgrader.api`.
__all__ = [
    "NO",
    "YES",
    "answers",
    "ending",
    "is_pause",
    "last_line",
    "last_words",
    "mentions",
    "offered",
    "offers_opposites",
    "offers_yes_and_no",
]

# A word comes after its initial, since a program that reads one character would spill the rest.
YES = ("y", "yes", "j", "ja", "1", "Y", "YES", "Yes", "J", "JA", "Ja", "t", "true")
NO = ("n", "no", "nej", "0", "N", "NO", "No", "NEJ", "Nej", "2", "f", "false")
QUIT = ("q", "quit", "Q", "e", "exit", "x")
NAME = "Robin"

_WORD = re.compile(r"[^\W\d_]+")
_YES_OR_NO = re.compile(
    r"\b(y|yes|j|ja|true)\b\W{1,4}(\w+ \w+\W{1,3})?(or |eller )?\W{0,2}(n|no|nej|false)\b"
    r"|\b(n|no|nej)\W{1,3}(y|yes|j|ja)\b|\(y\)es|\[y\]es|\(j\)a|\b(yes|ja)\b.{0,24}\b(no|nej)\b"
    r"|\by (for|to|=) .{1,30}\b(n|any\w*)\b"
)
_PAUSE = re.compile(
    r"\b(press|hit|push|tap|tryck\w*)\b\W+(\w+\W+){0,2}(enter|return|retur|key|tangent)\b"
    r"|(\benter|\breturn|\bretur|any key)\W{1,3}(to|för att|when|för|=)\W+(contin|start|begin|go"
    r"|fortsätt|börja|ready|proceed)|^\W*[\[<(](enter|return)[\]>)]\W*$"
)
_NOT_A_PAUSE = re.compile(
    r"\b(and|then|och|sedan|or|eller)\W+(then )?(press|hit|tryck)|\bfollowed\b"
)
_NAME = re.compile(r"\b(\w*name|\w*namn\w*|heter|call you|who are you|who.s playing|vem är du)\b")
_QUITTING = re.compile(r"quit|exit|stop|leave|enough|done|\bend\b|give up|avslut|slut|ge upp")
_ANOTHER_GAME = re.compile(
    r"\b(play|spela|köra?)\W+(\w+\W+){0,2}(again|igen|another|more|till)\b|rematch|revansch"
    r"|(another|new|one more) (game|round|match)|re(start|play)"
    r"|^\W*(go )?(again|igen|more)\s*[?(\[]"
    r"|(nytt|ett) (spel|parti)|(ny|en) (omgång|runda|match|gång till)"
)
_OFFERED = (
    r"[(\[<]\s*(\w{1,12})\s*[)\]>]",
    r"['\"`‘“](\w{1,12})['\"`’”]",
    r"(\w{1,12})\s*(?:/|\||\bor\b|\beller\b)\s*(?=(\w{1,12}))",
    r"[(\[]([^\w\s])/([^\w\s])[)\]]",
    r"(?:^|\s|\(|\[)(\w{1,12})\s*(?:=|->|\bfor\b|\bför\b)",
    r"(?:^|\s|\(|\[)(\w)\s*[).:-]\s",
    r"(?i)(?:type|press|write|enter|answer|skriv|tryck|ange|svara)\W+(\w{1,12})",
    r"\b(\w)\b",
)


def ending(text: str, lines: int) -> str:
    """The last lines of a text that are not blank."""
    return "\n".join([line for line in text[-2000:].split("\n") if line.strip()][-lines:])


def last_line(text: str) -> str:
    """The last line that has a word, with what follows it, in lower case. It holds the prompt."""
    lines = ending(text, 4).lower().split("\n")
    worded = [at for at, line in enumerate(lines) if re.search(r"[^\W\d_]{2}|\w/\w", line)]
    return " ".join(lines[worded[-1] if worded else -1 :])


def last_words(text: str) -> tuple[str, ...]:
    """The words of `last_line`: equal for a question that is asked again."""
    return tuple(word for word in _WORD.findall(last_line(text)) if len(word) > 1)


def mentions(text: str, words: str) -> list[re.Match[str]]:
    """The places where a word of the text begins with one of `words`, written as `a|b|c`."""
    options = sorted(filter(None, map(str.strip, words.split("|"))), key=len, reverse=True)
    pattern = "|".join(map(re.escape, options))
    return list(re.finditer(rf"(?<![^\W\d_])(?:{pattern})", text, re.I)) if options else []


def unmarked(text: str) -> str:
    """The text without the brackets that mark a key within a word, as in `(r)oll`."""
    return re.sub(r"[(\[<](\w)[)\]>](?=\w)", r"\1", text)


def offered(text: str) -> list[str]:
    """The answers that a question itself seems to offer, each after its initial."""
    question = ending(text, 5)
    found = [
        token
        for pattern in _OFFERED
        for match in reversed(list(re.finditer(pattern, question, re.MULTILINE)))
        for token in match.groups()
    ]
    forms = (form for t in found[:10] for form in (t[0].lower(), t[0], t.lower(), t))
    return list(dict.fromkeys(forms))


def answers(text: str, usual: Sequence[str]) -> list[str]:
    """What to try at a question: usual answers that it offers, its other ones, then the rest."""
    own = offered(text)
    initials = {token[0] for token in own}
    first = [token for token in usual if token in own or token in initials]
    opposite = NO if usual[0] in YES else YES
    others = [token for token in own if token not in opposite]
    return list(dict.fromkeys([*first, *usual[:2], *others, *usual, *own]))


def offers_yes_and_no(text: str) -> bool:
    return bool(_YES_OR_NO.search(last_line(text)))


def offers_opposites(text: str) -> bool:
    """Whether the answers that it offers hold a yes and a no of any kind, such as 1 and 0."""
    own = set(offered(ending(text, 2)))
    return bool(own.intersection(YES)) and bool(own.intersection(NO))


def yes_or_no(text: str, usual: Sequence[str]) -> str:
    """The one of `usual`, which is YES or NO, that the question spells out; else its first."""
    spelled = re.findall(r"\w+", ending(text, 1))
    lower = [word.lower() for word in spelled]
    found = (token for token in usual[:4] if token in lower and token.isalpha())
    answer = next(found, usual[0])
    capitals = all(word.isupper() for word in spelled if word.lower() in (*YES[:4], *NO[:3]))
    return answer.upper() if capitals and answer in lower else answer


def is_pause(text: str) -> bool:
    """Whether it only waits for Enter."""
    line = last_line(text)
    return bool(_PAUSE.search(line)) and not _NOT_A_PAUSE.search(line)


def asks_name(text: str) -> bool:
    return bool(_NAME.search(last_line(text)))


def offers_another_game(text: str) -> bool:
    return bool(_ANOTHER_GAME.search(re.split(r"(?<=[.!]) (?=\w)", last_line(text))[-1]))


def lists_another_game(text: str) -> bool:
    """Whether its last lines are a menu with both another game and a way out."""
    lines = ending(text, 5).lower()
    return bool(_ANOTHER_GAME.search(lines) and _QUITTING.search(lines))


def speaks_of_quitting(text: str, lines: int = 3) -> bool:
    return bool(_QUITTING.search(ending(text, lines).lower()))


def way_out(text: str) -> list[str]:
    """The answer with which a menu, or a last pause, says that the program ends, if it says."""
    if re.search(r"(press|tryck).*(enter|return|key|tangent)", ending(text, 1).lower()):
        return [""]
    options = re.split(r"\n|[,;!]|  +|(?=[(\[]\w[)\]])|(?=\b\d[.)] )", ending(text, 6))
    return [t for part in options if _QUITTING.search(part.lower()) for t in offered(part)][:1]
