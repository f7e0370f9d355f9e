"""Finding the way to each choice of a menu, and proving it by what the choice then does.

One program has a key for each thing, another a submenu, and a third takes `buy water` on a line.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum

from labgrader.dialogue import prompts
from labgrader.dialogue.dialect import Dialect, Entry
from labgrader.dialogue.entries import Entries
from labgrader.dialogue.games import Exchange, Game, Player
from labgrader.dialogue.layout import Layout
from labgrader.dialogue.menus import keys_for, keys_in
from labgrader.dialogue.playing import Referee
from labgrader.dialogue.probing import NONSENSE, ProbedPlace
from labgrader.dialogue.proofs import keeps_places, shows
from labgrader.dialogue.reach import Route
from labgrader.dialogue.scripts import MoveScript, Prefix, Step, scripts_of
from labgrader.dialogue.steps import Edge, Head, Move, parts_of

_RUNS_A_CHOICE = 28
_MOST_VIEWS = 3  # that are tried for a choice which has nothing to show yet
_MOST_LISTED = 6  # good moves of one choice, if each may have a key of its own
_HELP = {"help": "help|hjälp"}
_BACK = {"back": "back|done|finish|stop|return|cancel|main|menu|end|tillbaka|klar|avbryt|slut"}


class Fit(IntEnum):
    """How well an entry does what its choice should."""

    NONE = 0
    STOPS = 1  # it is asked for each part of the move, but does not come back to the menu
    SHAPE = 2  # it does come back
    OWN = 3  # the replies are those of the rules
    WHOLE = 4  # also with another rest


class Navigator:
    """Tries the menus of one program, within a budget of runs."""

    def __init__(
        self, referee: Referee, route: Route, asides: Mapping[str, str] | None = None
    ) -> None:
        self._referee, self._book = referee, referee.book
        self._dialect = Dialect(route, asides=dict(asides or {}))
        runs = _RUNS_A_CHOICE * max(len(self._book.heads), 4)
        self._last_start, self._layout = referee.starts + runs, Layout.empty(self._book)
        self._games: dict[tuple[Prefix, Entry], Game] = {}  # of the tests that went well
        self._places: dict[tuple[Move, ...], ProbedPlace] = {}

    def learn(self) -> tuple[Dialect, list[Game]]:
        """A dialect with an entry for each choice that could be found, and the games that prove
        them."""
        if (pause := self._place(()).pause_after_nonsense()) is not None:
            self._dialect.asides[pause], self._places = "", {}
        for _ in range(0 if self._menu_comes_later() else 2):  # what is found leaves fewer keys
            self._find([head for head in self._book.heads if head not in self._dialect.entries])
        dialect = self._dialect
        dialect.unfound = frozenset(set(self._book.heads) - dialect.entries.keys())
        return dialect, [self._games[e] for e in dialect.entries.items() if e in self._games]

    def _find(self, left: list[Head]) -> None:
        while reached := [(head, script) for head in left if (script := self._script(head))]:
            head, script = min(reached, key=lambda e: (not e[1].telling, not self._is_view(e[1])))
            left.remove(head)
            if self._is_view(script) and not script.telling:
                self._find_view(head, script, left)
            elif not self._prove(head, script):
                self._settle(head, script)
            left = [each for each in left if each not in self._dialect.entries]

    def _script(self, prefix: Prefix) -> MoveScript | None:
        return scripts_of(self._book, frozenset(self._dialect.entries)).script(prefix)

    def _is_view(self, script: MoveScript) -> bool:
        return script.steps[0][1].then.kind in self._book.views

    def _place(self, before: tuple[Move, ...]) -> ProbedPlace:
        if before not in self._places:
            self._places[before] = ProbedPlace(self._referee, self._dialect, before)
        return self._places[before]

    def _forget_places(self) -> None:
        """All but the start may have been reached by an entry that was given up."""
        self._places = {(): self._place(())}

    def _menu(self, before: tuple[Move, ...]) -> str:
        """The text that offers the choices: what follows the last move that is not one of them."""
        size = max((n for n, m in enumerate(before, 1) if not self._book.head_of(m)), default=0)
        earlier = self._place(()).after().text if size else self._dialect.route.asked[-1:]
        place = self._place(before[:size])
        return "\n".join(["".join(earlier), place.after().text, *self._help(place)])

    def _help(self, place: ProbedPlace) -> Iterator[str]:
        """What it prints when asked for help, if it offers that and names few of the choices."""
        text, words = place.after().text, map(self._book.words_for, self._book.rules.menu)
        if 2 * sum(bool(prompts.mentions(text, each)) for each in words) < len(
            self._book.rules.menu
        ):
            keys = (way["help"] for way in keys_for(text, _HELP)[:3])
            helping = (key for key in keys if not place.is_refused(key))
            yield from (place.after(key).text for key in itertools.islice(helping, 1))

    def _entries(self, script: MoveScript) -> Entries:
        place, menu = self._place(script.before), self._menu(script.before)
        return Entries(self._book, self._dialect, place, menu)

    def _menu_comes_later(self) -> bool:
        """Whether any answer leads from the start to something that is more like the menu."""
        book, place = self._book, self._place(())
        words = [book.words_for(choice) for choice in book.choices(book.starts[0].state)]
        here, then = self._menu(()), place.after(NONSENSE[0]).text
        named = [sum(bool(prompts.mentions(text, each)) for each in words) for text in (here, then)]
        keys = [sum(len(key) < 3 for key in keys_in(text)) for text in (here, then)]
        moved_on = bool(words) and not place.is_back(NONSENSE[0])
        return moved_on and (2 * named[0] <= named[1] > 1 or keys[0] < 2 < keys[1])

    def _affordable(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        seen = set()
        for entry in entries:
            if self._referee.starts >= self._last_start or self._referee.time_outs > 1:
                return
            if entry not in seen:
                seen.add(entry)
                yield entry

    def _take(self, prefix: Prefix, entry: Entry, known: bool = True) -> None:
        self._dialect.entries[prefix] = entry
        self._dialect.known.update([self._book.head_of(prefix)] * known)

    def _prove(self, head: Head, script: MoveScript) -> bool:
        """Whether an entry was found whose replies are those of the rules."""
        if not script.telling:
            return False
        entries, partly = self._entries(script), list[Entry]()
        for entry in self._affordable(entries.worded(script.move)):
            if self._test(head, entry, script, worded=True) >= Fit.OWN:
                self._take(head, entry)
                return True
        # If the menu names every choice, a key that it gives to another one proves nothing.
        named = entries.named_keys(self._choices(script)) if self._by_words(script) else {}
        theirs = {key.casefold() for choice, key in named.items() if choice != head[0]}
        free = (e for e in entries.unworded(script.move) if not named or e.keys)
        for entry in self._affordable(
            e for e in free if "".join(e.keys[:1]).casefold() not in theirs
        ):
            if (fit := self._test(head, entry, script)) is Fit.WHOLE:
                # One reply can have the right numbers by chance. Then the games must confirm it.
                sure = len(script.steps + script.further) > 1 or script.steps[0][1].then.over
                self._take(head, entry, known=sure)
                return True
            partly += [entry] * (fit is Fit.OWN)
        if not named and self._find_listed(head, script):
            return True
        if len(partly) == 1 and partly[0].keys and not self._by_words(script):
            self._take(head, partly[0])
        return head in self._dialect.entries

    def _choices(self, script: MoveScript) -> list[str]:
        heads = map(self._book.head_of, self._book.moves(script.steps[0][1].state))
        return [head[0] for head in heads if head]

    def _find_listed(self, head: Head, script: MoveScript) -> bool:
        """Whether each good move of a choice has a key of its own, as `2) Insert 5` has."""
        book, state, entries = self._book, script.steps[0][1].state, self._dialect.entries
        moves = [move for move in book.moves(state) if book.head_of(move) == head != parts_of(move)]
        moves = [move for move in moves if book.step(state, move)[0].kind not in book.refusals]
        for move in moves if len(moves) <= _MOST_LISTED else ():
            own = self._script(parts_of(move)) or script
            keys = self._affordable(
                self._entries(own).unworded(move, whole=True) if own.telling else ()
            )
            if not (entry := next((e for e in keys if self._test(move, e, own) >= Fit.OWN), None)):
                break
            entries[move] = entry
        listed = [entries.pop(move) for move in moves if move in entries]
        if len(listed) < max(len(moves), 2):
            self._forget_places()
            return False
        entries.update(zip(moves, listed, strict=True))
        self._take(head, Entry((*listed[0].keys[:-1], NONSENSE[0]), whole=True))  # for bad moves
        return True

    def _find_view(self, head: Head, script: MoveScript, left: Sequence[Head]) -> None:
        """A choice that has nothing to show yet is proved together with one that changes that."""
        entries = self._entries(script)
        every = itertools.chain(entries.worded(script.move), entries.unworded(script.move))
        shaped = (e for e in self._affordable(every) if self._shape(e, script) is Fit.SHAPE)
        for entry in itertools.islice(shaped, _MOST_VIEWS):
            self._dialect.entries[head] = entry
            telling = ((h, s) for h in left if (s := self._script(h)) and s.telling and s.steps[1:])
            if any(self._prove(*each) for each in itertools.islice(telling, 1)):
                self._take(head, entry)
                return
            del self._dialect.entries[head]
            self._forget_places()
        self._settle(head, script)

    def _by_words(self, script: MoveScript) -> Entry | None:
        """The first entry that the words speak for and that the program takes."""
        worded = self._entries(script).worded(script.move)
        shaped = (e for e in itertools.islice(worded, 12) if self._shape(e, script) is Fit.SHAPE)
        return next(shaped, None)

    def _settle(self, head: Head, script: MoveScript) -> None:
        """Take the entry that is left, though it was not seen to work. The games will show why."""
        entries = self._entries(script)
        worded = itertools.islice(entries.worded(script.move), 1)
        stopping = (entry for entry in worded if self._shape(entry, script) is Fit.STOPS)
        if entry := self._by_words(script):
            self._take(head, entry)
        elif entry := next(stopping, None):
            stops = not self._place(script.before).after(*self._lines(entry, script)).waiting
            self._take(head, entry, known=stops and len(parts_of(script.move)) - len(head) < 2)
        else:
            unworded = self._affordable(entries.unworded(script.move))
            shaped = [entry for entry in unworded if self._shape(entry, script) is Fit.SHAPE]
            if shaped[1:]:
                shaped = [e for e in shaped if self._test(head, e, script) is Fit.WHOLE]
            if shaped[1:] and (told := [e for e in shaped if self._tells_states_apart(e, script)]):
                self._dialect.known.update([head] * (len(told) == 1))
                shaped = told
            unfound = [each for each in self._book.heads if each not in self._dialect.entries]
            if len({entry.keys for entry in shaped}) == 1 and shaped[0].keys:
                self._take(head, shaped[0], known=len(unfound) == 1)

    def _lines(self, entry: Entry, script: MoveScript) -> tuple[str, ...]:
        dialect = self._dialect.varied(entries={self._book.head_of(script.move): entry})
        return dialect.lines(self._book, script.move)

    def _tells_states_apart(self, entry: Entry, script: MoveScript) -> bool:
        """Whether it gets another reply where the rules refuse the move: first, or twice."""
        book, (move, edge) = self._book, script.steps[0]
        lines = self._lines(entry, script)
        place = self._place(script.before)
        for state, there, typed in (
            (edge.then.state, place, lines * 2),
            (book.starts[0].state, self._place(()), lines),
        ):
            if {then.kind for then in book.step(state, move)} <= book.refusals:
                return place.said(*lines) != there.said(*typed)
        return False

    def _shape(self, entry: Entry, script: MoveScript) -> Fit:
        """How far the program goes along with an entry, whatever it then shows."""
        place, lines = self._place(script.before), self._lines(entry, script)
        if not all(place.asks_more(*lines[:size]) for size in range(1, len(lines))):
            return Fit.NONE
        if len(lines) <= max(len(entry.keys), 1) and place.is_refused(*lines):
            return Fit.STOPS if place.after(*lines).broke else Fit.NONE
        ends = script.steps[0][1].then.over and not place.after(*lines).waiting
        return Fit.SHAPE if ends or place.is_back(*lines) else Fit.STOPS

    def _test(self, prefix: Prefix, entry: Entry, script: MoveScript, worded: bool = False) -> Fit:
        """Play the script with an entry. The way out of a question that it stays at is kept."""
        # A status line may show the state already, and then only the words can tell the view.
        old = "" if worded and self._is_view(script) else self._menu(script.before)
        views = [step for step in script.steps[-1:] if step[1].then.kind in self._book.views]
        steps = (*script.steps, *views)  # a view shows the same again
        for way_out in self._ways_out(entry, script):
            entries = self._dialect.entries | {prefix: entry}
            dialect = self._dialect.varied(entries=entries, exits=self._dialect.exits | way_out)
            player = self._referee.reach(dialect, script.before)
            made = self._play(player, (*steps, *script.further))
            fits = [shows(self._book, self._layout, each, edge, old) for each, edge in made]
            asked = dialect.asides.keys() - self._dialect.asides.keys()
            if made[-1][0].asks_part and all(fits) and asked:  # "One more?" kept it there
                self._dialect.asides.update({p: prompts.yes_or_no(p, prompts.NO) for p in asked})
                self._places = {}
                return self._test(prefix, entry, script, worded)
            if made[-1][0].asks_part and all(fits):
                continue  # it stays in the submenu, or asks for one more of the same
            if fits[: len(steps)] != [True] * len(steps):
                break
            typed, place = made[0][0].typed, self._place(script.before)
            if any(map(str.isalpha, here := place.after().prompt)) and here in made[0][0].asked:
                break  # it was back at its menu before the move was whole
            bare = len(typed) <= max(len(entry.keys), 1) and not made[0][1].then.over
            if bare and place.is_refused(*typed):
                break  # the right number stands in its complaint
            self._dialect.exits.update(way_out)
            self._games[prefix, entry] = player.game()
            self._dialect.menus.add(place.after().prompt)
            self._dialect.part_prompts.update(dialect.part_prompts)
            self._dialect.part_replies.update(dialect.part_replies)
            return Fit.WHOLE if all(fits) and keeps_places(self._layout, made) else Fit.OWN
        return Fit.NONE

    def _play(self, player: Player, steps: Sequence[Step]) -> list[tuple[Exchange, Edge]]:
        made = []
        for move, edge in steps:
            made.append((exchange := player.make(move, [edge]), edge))
            self._referee.time_outs += exchange.status.timed_out
            if exchange.asks_part or not exchange.status.waiting:
                break
        return made

    def _ways_out(self, entry: Entry, script: MoveScript) -> Iterator[dict[str, str]]:
        """First nothing; then each answer that leads from its last question back to the menu."""
        yield {}
        place, keys = self._place(script.before), entry.keys[:-1] or entry.keys
        text = place.after(*keys).text
        named = [way["back"] for way in keys_for(text, _BACK)[:2]]
        blank = [""] * bool(prompts.mentions(text, "blank|empty|enter|nothing|tom"))
        for answer in dict.fromkeys([*blank, *named, "", "0", "q"]):
            if place.is_back(*keys, answer):
                yield {place.after(*keys).prompt: answer}
