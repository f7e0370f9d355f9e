"""What a prompt seems to ask, in English or Swedish. No fail rests on this alone."""

from __future__ import annotations

import re

LENGTH, GUESSES = "{length}", "{guesses}"

# A word comes after its initial, since a program that reads one character would spill the rest.
YES = ("y", "yes", "j", "ja", "1", "Y", "YES", "Yes", "J", "JA", "Ja", "t", "true")
NO = ("n", "no", "nej", "0", "N", "NO", "No", "NEJ", "Nej", "2", "f", "false")
QUIT = ("q", "quit", "Q", "e", "exit", "x")

_LENGTH = re.compile(r"leng|long|längd|langd|lång|letters|characters|bokstäver|tecken|size|\blen\b")
_GUESSES = re.compile(
    r"guesses|tries|attempts|lives|chances|gissningar|försök|forsok|\bliv\b|chanser"
)
_CHOICE = re.compile(
    r"\b(y|yes|j|ja|1|true)\W{1,3}(or |eller )?\W?(n|no|nej|0|false)\b"
    r"|\b(see|show|display|debug|cheat|hints?|visa|se|fusk\w*|again|igen|menu|meny)\b"
)
_PAUSE = re.compile(
    r"\b(enter|return|retur|any key|tangent)\b.*(contin|start|begin|fortsätt|börja)"
)
_QUITTING = re.compile(r"quit|exit|stop|leave|enough|done|\bend\b|avslut|slut")
_HIDING = re.compile(r"\b(hide|hidden|secret|without|fair|dölj\w*|göm\w*|hemlig\w*|utan)\b")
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
    return "\n".join([line for line in text[-2000:].split("\n") if line.strip()][-lines:])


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


def answers(text: str, usual: tuple[str, ...]) -> list[str]:
    """What to try at a question: usual answers that it offers, its other ones, then the rest."""
    own = offered(text)
    initials = {token[0] for token in own}
    first = [token for token in usual if token in own or token in initials]
    opposite = NO if usual[0] in YES else YES
    others = [token for token in own if token not in opposite]
    return list(dict.fromkeys([*first, *usual[:2], *others, *usual, *own]))


def offers_yes_and_no(text: str) -> bool:
    own = set(offered(ending(text, 2)))
    return bool(own.intersection(YES)) and bool(own.intersection(NO))


def speaks_of_quitting(text: str) -> bool:
    return bool(_QUITTING.search(ending(text, 3).lower()))


def speaks_of_hiding(text: str) -> bool:
    return bool(_HIDING.search(ending(text, 2).lower()))


def way_out(text: str) -> list[str]:
    """The answer with which a menu, or a last pause, says that the program ends."""
    if re.search(r"(press|tryck).*(enter|return|key|tangent)", ending(text, 1).lower()):
        return [""]
    options = re.split(r"\n|[,;!]|  +|(?=[(\[]\w[)\]])|(?=\b\d[.)] )", ending(text, 6))
    return [t for part in options if _QUITTING.search(part.lower()) for t in offered(part)][:1]


def is_pause(text: str) -> bool:
    return bool(_PAUSE.search(ending(text, 1).lower()))


def subject(text: str) -> str | None:
    """LENGTH, GUESSES, "choice", or None when the words say nothing."""
    for line in reversed(ending(text, 2).lower().split("\n")):
        if _CHOICE.search(line):
            return "choice"
        length, guesses = _LENGTH.search(line), _GUESSES.search(line)
        if length and not (guesses and guesses.start() < length.start()):
            return LENGTH
        if guesses:
            return GUESSES
    return None
