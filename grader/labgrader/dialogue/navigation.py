"""Finding the way to each choice of a menu, and proving it by what the choice then does.

One program has a key for each thing, another a submenu, and a third takes `buy water` on a line.
"""

from __future__ import annotations

import itertools
import re
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from labgrader.dialogue import prompts
from labgrader.dialogue.dialect import Dialect, Entry, Head
from labgrader.dialogue.games import Exchange, Player
from labgrader.dialogue.layout import Layout, same
from labgrader.dialogue.menus import keys_for, keys_in
from labgrader.dialogue.playing import Referee
from labgrader.dialogue.reach import Route
from labgrader.dialogue.rulebook import Edge, Move, Rulebook, State, parts_of
from labgrader.dialogue.screen import prompt_of, wordings
from labgrader.terminal import Reply

_MOST_KEYS = 12  # of one menu
_MOST_RUNS = 110
_MOST_STATES = 3000  # searched for a way to put a choice to the test
_BACK = {"back": "back|done|finish|stop|return|cancel|main|menu|end|tillbaka|klar|avbryt|slut"}

Script = list[tuple[Move, Edge]]


def can_navigate(book: Rulebook) -> bool:
    """Whether the rules have one start, with a menu whose choices leave nothing to chance."""
    state = book.starts[0].state
    moves = [move for move in book.moves(state) if book.head_of(move)]
    sure = all(len(book.step(state, move)) == 1 for move in moves)
    return len(book.starts) == 1 and bool(moves) and sure


class Navigator:
    """Tries the menu of one program, within a budget of runs."""

    def __init__(
        self, referee: Referee, route: Route, asides: Mapping[str, str] | None = None
    ) -> None:
        self._referee, self._book, self._route = referee, referee.book, route
        self._start = self._book.starts[0].state
        self._dialect = Dialect(route, asides=dict(asides or {}))
        self._runs, self._layout = 0, Layout.empty(self._book)
        self._replies: dict[tuple[str, ...], Reply] = {}
        self._menu = "\n".join((*route.asked[-1:], self._after().text))
        self._sizes: dict[Head, int] = {}  # how many further parts its moves have
        for move in self._book.moves(self._start):
            if head := self._book.head_of(move):
                self._sizes[head] = len(parts_of(move)) - len(head)
        self._words = {head[-1]: self._book.words_for(head[-1]) for head in self._sizes}

    def learn(self) -> Dialect:
        """A dialect with an entry for each choice that could be found."""
        dialect, left = self._dialect, [] if self._menu_comes_later() else list(self._sizes)
        left.sort(key=lambda head: not self._is_view(head))
        for head in filter(self._is_view, left):
            worded = (entry for entry in self._worded(head) if self._is_taken(head, entry))
            if not self._script(head) and (entry := next(worded, None)):
                dialect.entries[head] = entry  # it has nothing to show yet, so its words must do
        while left:
            scripts = ((head, script) for head in left if (script := self._script(head)))
            head, script = next(scripts, (left[0], []))
            left.remove(head)
            self._find(head, script)
        dialect.unfound = frozenset(self._sizes.keys() - dialect.entries.keys())
        return dialect

    def _menu_comes_later(self) -> bool:
        """Whether any answer leads from here to something that is more like the menu."""
        here, then = self._menu, self._after("97").text
        named = [
            sum(bool(prompts.mentions(t, w)) for w in self._words.values()) for t in (here, then)
        ]
        keys = [sum(len(key) < 3 for key in keys_in(text)) for text in (here, then)]
        moved_on = prompt_of(here) != prompt_of(then)
        return moved_on and (2 * named[0] <= named[1] > 1 or keys[0] < 2 < keys[1])

    def _find(self, head: Head, script: Script) -> None:
        dialect, partly = self._dialect, list[Entry]()
        used = {entry.keys for other, entry in dialect.entries.items() if other != head} - {()}
        worded = [entry for entry in self._worded(head) if entry.keys not in used]
        theirs = {e.keys for other in self._sizes if other != head for e in self._worded(other)[:1]}
        if not any(self._is_taken(head, entry) for entry in worded[:2]):
            theirs = set()  # the words mislead, so behaviour must decide
        others = (entry for entry in self._unworded(head) if entry.keys not in used | theirs)
        for entry in dict.fromkeys(itertools.chain(worded, others)) if script else ():
            if self._runs >= _MOST_RUNS or self._referee.starts >= 2 * _MOST_RUNS:
                break
            # A status line may show the state already, and then the words must tell the view.
            whole = entry in worded and self._is_view(head)
            own, later = self._test(head, entry, script, whole)
            if own and (later or entry in worded):
                dialect.entries[head] = entry
                dialect.known.add(head)
                return
            partly += [entry] * own
        plausible = (entry for entry in worded if self._is_taken(head, entry))
        for chosen in [*itertools.islice(plausible, 1), *partly * (len(partly) == 1)][:1]:
            dialect.entries[head] = chosen  # the program is at fault, and the games will show how
            dialect.known.add(head)

    def _after(self, *keys: str) -> Reply:
        """The reply to the last of some keys, in a fresh run."""
        if keys not in self._replies:
            self._runs += 1
            session = self._referee.enter(self._route)
            for key in keys:
                session.send(key)
            self._replies[keys] = session.last
        return self._replies[keys]

    def _is_refused(self, *keys: str) -> bool:
        """Whether the last key gets the reply that one which is not on the menu gets."""
        reply, nonsense = self._after(*keys), self._after(*keys[:-1], "97")
        return reply.status.broke or wordings(reply.text) == wordings(nonsense.text)

    def _asks_more(self, *keys: str) -> bool:
        reply = self._after(*keys)
        at_menu = prompt_of(reply.text) == prompt_of(self._after().text)
        return reply.status.waiting and not at_menu and not self._is_refused(*keys)

    def _is_taken(self, head: Head, entry: Entry) -> bool:
        """Whether the program at least knows the keys, and asks for what the move has left."""
        if entry.joiner != "\n":
            return False
        if self._sizes[head] and any(self._sure_moves(self._start, [head])):
            return self._asks_more(*entry.keys)
        return not self._is_refused(*entry.keys) and entry.keys[0] not in self._parents

    @cached_property
    def _keys(self) -> list[str]:
        choices = {choice: self._book.words_for(choice) for choice in self._book.rules.menu}
        ways = keys_for(self._menu, choices)[:1]
        keys = [*(key for way in ways for key in way.values()), *keys_in(self._menu)]
        said = re.findall(r"[^\W\d]{2,}", prompts.ending(self._menu, 6))
        keys += [word for word in said if any(word in w.split("|") for w in choices.values())]
        return list(dict.fromkeys(keys))[:_MOST_KEYS]

    @cached_property
    def _parents(self) -> list[str]:
        """The keys that lead to a menu of further choices."""
        asking = [key for key in self._keys if self._asks_more(key)]
        named = [key for key in asking if len(self._offered_after(key)) > 1]
        return named or [key for key in asking if len(keys_in(self._after(key).text)) > 1]

    def _offered_after(self, key: str) -> list[str]:
        text = prompts.ending(self._after(key).text, 12)
        new = "\n".join(line for line in text.split("\n") if line not in self._menu)
        return [choice for choice, words in self._words.items() if prompts.mentions(new, words)]

    def _worded(self, head: Head) -> list[Entry]:
        """The entries that the menus' own words speak for, the likeliest first."""
        choice = head[-1]
        everything = {each: self._book.words_for(each) for each in self._book.rules.menu}
        keys = [way[choice] for way in keys_for(self._menu, everything) if choice in way]
        keys = list(dict.fromkeys(keys))[:5]
        entries = [Entry((key,)) for key in keys[:1]]
        if (
            not keys
            or self._asks_more(keys[0]) != bool(self._sizes[head])
            or self._is_refused(keys[0])
        ):
            for parent in self._parents:
                ways = keys_for(self._after(parent).text, self._words)
                below = dict.fromkeys(way[choice] for way in ways if choice in way)
                entries += [Entry((parent, key)) for key in list(below)[:4]]
        entries += [Entry((key,)) for key in keys[1:]]
        entries += [Entry((key,), " ") for key in keys if self._sizes[head]]
        # A menu of commands: `insert <coin>`, `buy ITEM`.
        verbs = re.findall(r"([^\W\d]{2,}) (?:[<\[{]\w{2}|[A-Z]{3,}\b)", self._menu)
        own = [verb for verb in verbs if prompts.mentions(verb, self._words[choice])]
        commands = [(verb,) for verb in own] if self._sizes[head] else [(v, choice) for v in verbs]
        return list(dict.fromkeys([*entries[:1], *(Entry(c, " ") for c in commands), *entries]))

    def _unworded(self, head: Head) -> Iterator[Entry]:
        size = self._sizes[head]
        if size:
            yield Entry(())  # the number is typed at the menu itself
        yield from (Entry((key,)) for key in self._keys if self._asks_more(key) == bool(size))
        yield from (Entry((key,)) for key in self._keys)
        for parent in self._parents:
            yield from (Entry((parent, key)) for key in keys_in(self._after(parent).text)[:6])
        yield from (Entry((key,), " ") for key in self._keys if size)
        yield Entry(head, " ")

    def _is_view(self, head: Head) -> bool:
        moves = (m for m in self._book.moves(self._start) if self._book.head_of(m) == head)
        return self._book.step(self._start, next(moves))[0].kind in self._book.views

    def _sure_moves(self, state: State, heads: Sequence[Head]) -> Iterator[tuple[Move, Edge]]:
        """The good moves of these choices that have one outcome."""
        for move in self._book.moves(state):
            thens = self._book.step(state, move) if self._book.head_of(move) in heads else []
            if len(thens) == 1 and thens[0].kind not in self._book.refusals:
                yield move, Edge(state, thens[0])

    def _views(self, state: State) -> Script:
        moves = self._sure_moves(state, list(self._dialect.entries))
        return [each for each in moves if each[1].then.kind in self._book.views][:1]

    def _script(self, head: Head) -> Script:
        """The fewest moves that end with one of this choice whose effect could not be chance."""
        found = list(self._dialect.entries)
        queue, seen = deque([(self._start, Script())]), {self._start}
        while queue and len(seen) < _MOST_STATES:
            state, script = queue.popleft()
            for move, edge in self._sure_moves(state, [*found, head]):
                then, longer = edge.then, [*script, (move, edge)]
                if self._book.head_of(move) == head:
                    views = [] if then.over or then.state == state else self._views(then.state)
                    values = {
                        v for t in (then, *(e.then for _, e in views)) for v in t.values.values()
                    }
                    telling = set(filter(None, values)) - {*parts_of(move)}
                    if then.kind not in self._book.views:
                        telling -= {
                            v for _, e in self._views(state) for v in e.then.values.values()
                        }
                    if telling or (then.over and not values):
                        return longer + views
                if not then.over and then.state not in seen:
                    seen.add(then.state)
                    queue.append((then.state, longer))
        return []

    def _test(self, head: Head, entry: Entry, script: Script, whole: bool) -> tuple[bool, bool]:
        """Whether the script's last reply is as the rules say, and whether the next one is."""
        last = script[-1][1].then
        moves = [] if last.over else self._sure_moves(last.state, list(self._dialect.entries))
        more = [each for each in moves if each[1].then.values and not each[1].then.over][:1]
        for way_out in self._ways_out(entry):
            exits = {**self._dialect.exits, **way_out}
            dialect = Dialect(
                self._route, entries={**self._dialect.entries, head: entry}, exits=exits
            )
            dialect.asides = dict(self._dialect.asides)
            self._runs += 1
            player = Player(self._book, dialect, self._referee.enter(self._route))
            fits, made = [], list[Exchange]()
            for move, edge in (*script, *more):
                made.append(player.make(move, [edge]))
                fits.append(
                    _shows(self._layout, made[-1] if whole else self._without_menu(made[-1]), edge)
                )
                if made[-1].asks_part or not made[-1].status.waiting:
                    break
            if made[-1].asks_part and fits[-1]:
                continue  # it stays in the submenu, or asks for one more of the same
            own = len(fits) >= len(script) and fits[len(script) - 1]
            own = own and (
                bool(self._sizes[head]) or last.over or not self._is_nonsense(entry, made)
            )
            if own:
                self._dialect.exits = exits
            return own, own and all(fits[len(script) :])
        return False, False

    def _without_menu(self, exchange: Exchange) -> Exchange:
        """The exchange without the lines that have not changed, whose numbers prove nothing."""
        old = {line.strip() for line in self._menu.split("\n")}
        new = (line for line in exchange.text.split("\n") if line.strip() not in old)
        return replace(exchange, text="\n".join(new))

    def _is_nonsense(self, entry: Entry, made: Sequence[Exchange]) -> bool:
        """Whether a reply that shows the right number is only that to an unknown key."""
        said = next((wordings(e.text) for e in reversed(made) if e.typed == entry.keys), None)
        silent = said is not None and said <= wordings(self._menu)
        return not silent and said == wordings(self._after("97").text)

    def _ways_out(self, entry: Entry) -> Iterator[dict[str, str]]:
        """First nothing; then each answer that may lead from its last question back to the menu."""
        yield {}
        keys = entry.keys[:-1] or entry.keys
        text = self._after(*keys).text
        named = [way["back"] for way in keys_for(text, _BACK)[:2]]
        blank = [""] * bool(prompts.mentions(text, "blank|empty|enter|nothing|tom"))
        for answer in dict.fromkeys([*blank, *named, "", "0", "q"]):
            if prompt_of(self._after(*keys, answer).text) == prompt_of(self._after().text):
                yield {prompt_of(text): answer}


def _shows(layout: Layout, exchange: Exchange, edge: Edge) -> bool:
    """Whether a reply ends the dialogue just if it should, and has each value somewhere."""
    if exchange.broke or edge.then.over == (exchange.status.waiting and not exchange.leaves):
        return False

    def has(name: str, value: object) -> bool:
        if name in layout.shapes:
            slots = layout.all_slots(name, exchange.text)
            return any(same(slots[slot].value, value) for slot in slots if slot.form != "marks")
        reading = layout.read(name, exchange.text, [edge], " ".join(exchange.typed))
        return bool(reading and reading.fits(value))

    return all(has(name, value) for name, value in edge.then.values.items() if value)
