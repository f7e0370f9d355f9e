"""The ways in which a program's menu may want one choice typed, the likeliest first."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from labgrader.dialogue import prompts
from labgrader.dialogue.dialect import Dialect, Entry, spellings_of
from labgrader.dialogue.menus import conceivable_keys, keys_for, keys_for_both, keys_in
from labgrader.dialogue.probing import ProbedPlace
from labgrader.dialogue.rulebook import Rulebook
from labgrader.dialogue.steps import Head, Move, parts_of

_MOST_KEYS = 12  # of one menu
_MOST_WORDED = 4  # keys for one choice

Keys = tuple[str, ...]


class Entries:
    """`menu` is the text that offers the choices. What `dialect` has found orders the rest."""

    def __init__(self, book: Rulebook, dialect: Dialect, place: ProbedPlace, menu: str) -> None:
        self._book, self._dialect, self._place, self._menu = book, dialect, place, menu

    def worded(self, move: Move) -> Iterator[Entry]:
        """Those that the menus' own words speak for."""
        head = self._book.head_of(move)
        found = self._dialect.entries.items()
        siblings = [
            e.keys[0] for each, e in found if each[0] == head[0] and each[1:] and e.keys[1:]
        ]
        flat = []
        if len(head) == 2:
            words = self._book.words_for
            things = "|".join(words(each[-1]) for each in self._book.heads if each[1:])
            flat = keys_for_both(self._menu, words(head[0]), words(head[1]), things)
        for keys in (*((key,) for key in flat), *self._paths((), head, guessing=False)):
            yield from self._with_rest(keys, move)
        yield from self._commands(move, self._named((), head[0]))
        for parent in dict.fromkeys([*siblings, *self._parents()]):
            for rest in dict.fromkeys([head, head[1:] or head]):  # the key may be for the first
                for keys in self._paths((parent,), rest, guessing=False):
                    yield from self._with_rest(keys, move)

    def unworded(self, move: Move, whole: bool = False) -> Iterator[Entry]:
        """Those that use any key which is still free. With `whole`, keys stand for all the move."""
        head = self._book.head_of(move)
        paths = [self._paths((), head, guessing=True), self._paths((), head[:1], guessing=True)]
        paths += [self._paths((key,), head[-1:], guessing=True) for key in self._parents(whole)]
        for keys in (keys for each in paths for keys in each):
            if self._place.is_refused(*keys):
                continue
            if whole:
                yield Entry(keys, whole=True)
            elif self._place.asks_more(*keys) == (head != parts_of(move)):
                yield from self._with_rest(keys, move)
        if not whole and head != parts_of(move):
            yield from self._with_rest((), move)  # the rest is typed at the menu itself
            yield from self._commands(move, self._free(()))

    def named_keys(self, choices: Sequence[str]) -> Mapping[str, str]:
        """The keys that the menu's words give, if they give one to each of these choices."""
        way = self._ways(())[0]
        return way if way.keys() >= set(choices) else {}

    def _paths(self, typed: Keys, choices: Head, guessing: bool) -> Iterator[Keys]:
        if not choices:
            yield typed
        elif not typed or self._place.asks_more(*typed):
            named = self._named(typed, choices[0])
            for key in dict.fromkeys([*named, *self._free(typed)] if guessing else named):
                if not self._is_anothers((*typed, key), choices[0]):
                    yield from self._paths((*typed, key), choices[1:], guessing)

    def _text(self, typed: Keys) -> str:
        return self._place.after(*typed).text if typed else self._menu

    def _ways(self, typed: Keys) -> list[Mapping[str, str]]:
        """The readings of a menu, and first those that agree with the keys that were found."""
        book = self._book
        firsts = {head[0] for head in book.heads}
        nested = {choice for head in book.heads for choice in head[1:]}
        choices = sorted(nested if typed and nested else firsts)
        ways: list[Mapping[str, str]] = [
            *keys_for(self._text(typed), {choice: book.words_for(choice) for choice in choices}),
            {choice: choice for choice in choices},
        ]
        found = {
            (head[at], entry.keys[at])
            for head, entry in self._dialect.entries.items()
            for at in range(-min(len(head), len(entry.keys)), 0)
        }
        inner = {
            head[-1]: e.keys[-1]
            for head, e in self._dialect.entries.items()
            if e.keys[1:] and head[1:]
        }
        ways = [inner] * bool(typed and inner) + ways
        return sorted(ways, key=lambda way: -len(found.intersection(way.items())))

    def _named(self, typed: Keys, choice: str) -> list[str]:
        keys = list(dict.fromkeys(way[choice] for way in self._ways(typed) if choice in way))
        keys = list(dict.fromkeys([*keys[:_MOST_WORDED], choice]))
        # At the top, a choice's own name is tried only if the menu has it.
        return keys if typed or prompts.mentions(self._menu, choice) else keys[:-1]

    def _free(self, typed: Keys) -> list[str]:
        """All that a menu seems to offer as keys."""
        named = [key for way in self._ways(typed)[:-1][:1] for key in way.values()]
        marked = list(dict.fromkeys([*keys_in(self._text(typed)), *named]))[:_MOST_KEYS]
        if typed:
            return marked
        taken = list(self._place.taken(marked))
        if len(taken) < len(self._book.choices(self._book.starts[0].state)):
            taken = list(
                self._place.taken([*taken, *self._book.rules.menu, *conceivable_keys(self._menu)])
            )
        return list(dict.fromkeys([*taken[:_MOST_KEYS], *marked]))

    def _is_anothers(self, keys: Keys, choice: str) -> bool:
        """Whether the last of the keys has been found to stand for another choice."""
        own, size = [key.casefold() for key in keys], len(keys)
        for head, entry in self._dialect.entries.items():
            at = size - 1 - (len(entry.keys) - len(head))  # a submenu has no choice of its own
            taken = [key.casefold() for key in entry.keys[:size]] == own and entry.joiner == "\n"
            if taken and (at < 0 or entry.whole or head[at] != choice):
                return True
        return False

    def _parents(self, any_key: bool = False) -> Iterator[str]:
        """The keys that may lead to a menu which the rules do not have."""
        entries = self._dialect.entries.items()
        known = [e.keys[0] for head, e in entries if len(e.keys) > len(head) - e.whole]
        used = {entry.keys[0].casefold() for _, entry in entries if entry.keys}
        free = [key for key in self._free(()) if any_key or key.casefold() not in used]
        return (key for key in dict.fromkeys([*known, *free]) if self._place.asks_more(key))

    def _with_rest(self, keys: Keys, move: Move) -> Iterator[Entry]:
        """An entry for each way to spell and join the rest, and first a way that was found."""
        size = len(self._book.head_of(move))
        ways = [
            (between, spelling)
            for between in ("\n", " ", ",")
            for spelling, spelt in enumerate(spellings_of(self._book, move))
            if between == "\n" or len(parts_of(spelt)) - size > 1
        ]
        found = {(e.between, e.spelling) for e in self._dialect.entries.values()} - {ways[0]}
        for between, spelling in sorted(ways, key=lambda way: way not in found):
            yield Entry(keys, "\n", between, spelling)

    def _commands(self, move: Move, keys: Sequence[str]) -> Iterator[Entry]:
        """The whole move on one line: `insert 5`, `+5`, or `buy cola` for the choice `cola`."""
        head = self._book.head_of(move)
        if len(parts_of(move)) > 1:
            for key in keys:
                for joiner in (" ",) if key.isalnum() else (" ", ""):
                    yield Entry((key, *head[1:]), joiner, " ")
        after = rf"[<\[{{]\w{{2}}|[A-Z]{{3,}}\b|(?i:{re.escape(head[0])})\b"
        for verb in dict.fromkeys(re.findall(rf"([^\W\d]{{2,}}) (?:{after})", self._menu)):
            if len(parts_of(move)) > 1:
                yield Entry((verb.lower(), *head[1:]), " ", " ")
            names = dict.fromkeys([head[0], *keys[:1]])
            yield from (Entry((verb.lower(), name, *head[1:]), " ", " ") for name in names)
