"""What a program says for each kind of outcome, and where that does not tell the kinds apart."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from labgrader.dialogue.faults import Fault, Moment, is_sound, stretches
from labgrader.dialogue.following import Course
from labgrader.dialogue.games import Game
from labgrader.dialogue.phrasebook import cues_in
from labgrader.dialogue.rulebook import Rulebook
from labgrader.dialogue.screen import literal_numbers, sentences, wordings
from labgrader.numerals import numbers_in

Said = frozenset[str]  # the wordings of some sentences

_USUAL = 0.15  # of a kind's replies: a sentence in fewer is not how that kind is worded
_EXAMPLES = 4


def groups_of(book: Rulebook) -> dict[str, str]:
    """For each kind that must be announced, a key that is equal for those that may sound alike."""
    words = book.rules.words
    groups = {kind: words[kind] for kind in words if kind in book.kinds}
    # Endings with values are told apart by those.
    unnamed = [kind for kind in book.final if kind not in book.showing or kind in book.by_chance]
    unnamed *= len(unnamed) > 1 and not groups.keys() & book.endings
    return {kind: f"\0{kind}" for kind in (*sorted(book.hints), *unnamed)} | groups


def _is_certain(moment: Moment) -> bool:
    """Whether a step has one kind, which does not hang on a value that was not found."""
    step, optional = moment.step, moment.course.book.rules.optional
    then = step.edges[0].then
    unread = any(name not in (*step.readings, *optional) and step.due(name) for name in then.values)
    if not step.kind or not unread:
        return bool(step.kind)
    states = {edge.state for edge in step.edges}
    alike = (e.then for e in step.allowed if e.then.over == then.over and e.state in states)
    return all(other.kind == then.kind for other in alike)


def certain_moments(game: Game, course: Course) -> Iterator[Moment]:
    """The moves whose kind is known, and after which the game was seen to be as it should."""
    for stretch in stretches(game, course):
        if is_sound(stretch):
            yield from (moment for moment in stretch if moment.at and _is_certain(moment))


class Meaning:
    def __init__(self, book: Rulebook, games: Sequence[Game], courses: Sequence[Course]) -> None:
        self._book, self._groups = book, groups_of(book)
        self._lists = tuple(dict.fromkeys(g for g in self._groups.values() if g[:1] != "\0"))
        pairs = zip(games, courses, strict=True)
        self._moments = [m for game, course in pairs for m in certain_moments(game, course)]
        self._opening = frozenset().union(*(wordings(game.exchanges[0].text) for game in games))
        plain = book.refusals.union(self._groups)
        going_on = (m for m in self._moments if not m.step.edges[0].then.over)
        self._common = self._opening.union(
            *(wordings(m.text) for m in going_on if m.kind not in plain)
        )
        self._going_on = frozenset().union(
            *(wordings(m.text) for m in self._moments if not m.step.edges[0].then.over)
        )
        self._refusing = frozenset().union(
            *(
                wordings(m.text)
                for m in self._moments
                if m.kind in book.refusals - set(self._groups)
            )
        )
        views = (m.text for m in self._moments if m.kind in book.views)
        self._viewed = frozenset().union(*map(wordings, views))
        self._sizes = Counter(self._groups.get(moment.kind) for moment in self._moments)
        self._uses = Counter(
            (self._groups.get(m.kind), each) for m in self._moments for each in wordings(m.text)
        )
        hints = {self._groups[kind] for kind in book.hints}
        if hints:  # an answer on the way to the first move may have got a hint
            hinting = {w for w in self._opening if sum(self._share(g, w) > 0.5 for g in hints) == 1}
            self._common, self._opening = self._common - hinting, self._opening - hinting
        self._prompts: dict[str, set[str]] = {}  # by kind, where the dialogue goes on
        for moment in (m for m in self._moments if not m.step.edges[0].then.over):
            self._prompts.setdefault(moment.kind, set()).add(moment.step.exchange.prompt)
        self._tellers: dict[Said, dict[str, list[Moment]]] = {}
        for moment in sorted(
            (m for m in self._moments if m.kind in self._groups), key=lambda m: m.at
        ):
            by_group = self._tellers.setdefault(self.telling(moment), {})
            by_group.setdefault(self._groups[moment.kind], []).append(moment)

    def _share(self, group: str, wording: str) -> float:
        return self._uses[group, wording] / (self._sizes[group] or 1)

    def telling(self, moment: Moment) -> Said:
        """The sentences of a reply that are there for its kind, and not in any reply."""
        group = self._groups.get(moment.kind, "")
        said = frozenset(
            each.wording
            for each in sentences(moment.text)
            if each.wording not in self._common
            or (each.wording not in self._opening and cues_in(each.text, self._lists))
            if each.wording not in self._refusing
            or self._share(group, each.wording) >= _USUAL
            or moment.kind in self._book.refusals
        )
        # The last reply may tell of its round too, but what is said only there tells of the game.
        last = said - self._going_on if moment.kind in self._book.final else frozenset()
        texts = [each.text for each in sentences(moment.text) if each.wording in last]
        figures = moment.step.readings.keys() - self._book.drawn and all("#" in w for w in last)
        return last if last and (not figures or cues_in(" ".join(texts), self._lists)) else said

    def cues(self) -> dict[str, str]:
        """The sentences that have come for one kind of hint alone, with that kind."""
        counts = Counter((w, m.kind) for m in self._moments for w in wordings(m.text))
        total = Counter(w for m in self._moments for w in wordings(m.text))
        return {
            wording: kind
            for (wording, kind), count in counts.items()
            if kind in self._book.hints and count > 2 and count >= 0.8 * total[wording]
        }

    def wordings_of(self, kind: str) -> list[str]:
        """One example of each way in which it words a kind, the commonest first."""
        examples: dict[Said, str] = {}
        counts = Counter[Said]()
        for moment in (m for m in self._moments if m.kind == kind):
            told = kind in self._groups or kind in self._book.refusals
            said = self.telling(moment) if told else wordings(moment.text) - self._opening
            text = " ".join(each.text for each in sentences(moment.text) if each.wording in said)
            examples.setdefault(said, text[:200])
            counts[said] += 1
        return [examples[said] for said, _ in counts.most_common(_EXAMPLES) if examples[said]]

    def faults(self, game: Game, course: Course) -> Iterator[Fault]:
        for moment in certain_moments(game, course):
            if moment.kind in self._groups:
                found = [self._misnamed(moment)]
                if not self._is_told_by_prompt(moment):
                    found.append(self._alike(moment) or self._silent(moment))
                yield from sorted(filter(None, found), key=lambda fault: not fault.firm)[:1]

    def _is_told_by_prompt(self, moment: Moment) -> bool:
        """Whether what it asks next tells a kind from its rivals, as a menu does after a PIN."""
        if moment.kind in self._book.endings or moment.kind in self._book.hints:
            return False
        own, rivals = self._prompts.get(moment.kind, set()), self._rivals(moment.kind).values()
        asked = [self._prompts[kind] for kind in rivals if kind in self._prompts]
        return bool(asked) and all(map(own.isdisjoint, asked)) and self._book.has_phases

    def _suggested(self, moment: Moment) -> tuple[set[str], bool]:
        """The groups whose words a reply has, and whether they are strong. Strong ones go first."""
        said = self.telling(moment)
        # A sentence with numbers that all kinds have is a score: "You won 0 games".
        scores = {w for w in said if "#" in w and self._is_in_all(w, moment)}
        own = (each.text for each in sentences(moment.text) if each.wording in said - scores)
        cues = [cue for text in own for cue in cues_in(text, self._lists)]
        strong = any(cue.strong for cue in cues)
        return {cue.words for cue in cues if cue.strong == strong}, strong

    def _is_in_all(self, wording: str, moment: Moment) -> bool:
        """Whether all kinds have the sentence that end the game if this one does, or a view has."""
        if wording in self._viewed:
            return True
        final = self._book.final
        alike = {g for kind, g in self._groups.items() if (kind in final) == (moment.kind in final)}
        groups = [group for group in alike if self._sizes[group]]
        return len(groups) > 1 and all(self._share(group, wording) > 0.6 for group in groups)

    def _rivals(self, kind: str) -> dict[str, str]:
        """By group, the kinds that must sound otherwise: the same choice can lead to them."""
        book, own = self._book, self._groups[kind]
        kinds = sorted(self._groups, key=lambda k: (k in book.final) == (kind in book.final))
        choices = book.choices_of.get(kind, set())
        return {
            self._groups[other]: other
            for other in kinds
            if self._groups[other] != own
            if choices & book.choices_of.get(other, set()) or {kind, other} <= book.earned
        }

    def _fault(
        self, moment: Moment, what: str, cause: str, firm: bool, other: Moment | None = None
    ) -> Fault:
        said = moment.said(self.telling(moment))
        summary = (
            f"{moment.occasion}, where the rules say `{moment.kind}`, it printed {said}. {what}"
        )
        # What a hint should have been is known only once the game is over.
        proved = len(moment.course.steps) - 1 if self._book.hints else moment.at
        return Fault(moment.kind, moment, summary, cause, proved, firm, other)

    def _misnamed(self, moment: Moment) -> Fault | None:
        """A reply that has only the words of another kind."""
        own = self._groups[moment.kind]
        groups, strong = self._suggested(moment)
        rivals = self._rivals(moment.kind)
        if own in groups or not (other := min(groups.intersection(rivals), default=None)):
            return None
        theirs = [m for by_group in self._tellers.values() for m in by_group.get(other, ())]
        worded = {frozenset(self._suggested(m)[0]) for m in theirs}
        # Either the two are swapped, or the program uses those words for both.
        firm = strong and bool(worded & {frozenset([own]), frozenset([other])})
        ours = (m for by_group in self._tellers.values() for m in by_group.get(own, ()))
        firm |= strong and any(self._suggested(m) == ({own}, True) for m in ours)
        kind = rivals[other]
        what = f"Those are the words for `{kind}`." + " Is it right?" * (not firm)
        return self._fault(moment, what, f"says `{kind}` for `{moment.kind}`", firm)

    def _alike(self, moment: Moment) -> Fault | None:
        """A reply that says just what a reply of another kind says."""
        own, said = self._groups[moment.kind], self.telling(moment)
        by_group = self._tellers.get(said, {})
        share = len(by_group.get(own, ())) / (self._sizes[own] or 1)
        texts = (each.text for each in sentences(moment.text) if each.wording in said)
        named = {cue.words for text in texts for cue in cues_in(text, self._lists)}
        suggested = self._suggested(moment)[0] or (named if len(named) == 1 else set())
        rivals = self._rivals(moment.kind)
        for group, others in by_group.items():
            if group not in rivals or own in suggested:
                continue
            goes_on = moment.kind not in self._book.endings and others[0].kind in self._book.final
            if len(others) / self._sizes[group] < share or goes_on:
                continue
            ours = {self._numbers(m, said) for m in (moment, *by_group.get(own, ()))}
            theirs = {self._numbers(m, said): m for m in reversed(others)}
            if not ours & theirs.keys() and len(ours) == len(theirs) == 1:
                continue  # as in "Player 1 wins"
            other = theirs.get(self._numbers(moment, said))
            firm = bool(other) or share < 0.5
            other = other or others[0]
            what = f"It says the same for `{other.kind}`." + " Do its numbers tell?" * (not firm)
            cause = "`{}` and `{}` are worded alike".format(*sorted([moment.kind, other.kind]))
            return self._fault(moment, what, cause, firm, other)
        return self._both(moment)

    def _both(self, moment: Moment) -> Fault | None:
        """An ending that has all that another ending says, in that one's words, and its own."""
        own, said = self._groups[moment.kind], self.telling(moment)
        groups, strong = self._suggested(moment)
        for theirs, by_group in self._tellers.items() if strong and len(groups) > 1 else ():
            for other in (each[0] for group, each in by_group.items() if group != own):
                if theirs < said and self._suggested(other)[0] == {self._groups[other.kind]} - {
                    own
                }:
                    what = f"That also holds what it says for `{other.kind}`."
                    return self._fault(moment, what, "announces two outcomes", True, other)
        return None

    def _silent(self, moment: Moment) -> Fault | None:
        if self.telling(moment) or self._sizes[self._groups[moment.kind]] == 0:
            return None
        rivals = self._rivals(moment.kind).values()
        if self._book.refusals.issuperset(rivals) and (rivals or moment.step.readings):
            return None  # what it does not refuse is done
        # It may be told by how a drawing or a number changes.
        firm = bool(self._tellers.keys() - {frozenset()}) and moment.kind in self._book.hints
        said = moment.said(wordings(moment.text))
        summary = f"{moment.occasion}, it printed {said}. That does not say `{moment.kind}`."
        proved = len(moment.course.steps) - 1
        return Fault(moment.kind, moment, summary, f"does not say `{moment.kind}`", proved, firm)

    def _numbers(self, moment: Moment, said: Said) -> tuple[float, ...]:
        """The numbers in those sentences, but for an echo of the move."""
        numbers = list(literal_numbers(moment.text, said))
        for typed in numbers_in(moment.move):
            if typed in numbers and self._book.hints:
                numbers.remove(typed)
        return tuple(numbers)
