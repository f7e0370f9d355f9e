"""Whether the chain is a shortest one, and which way round it is printed."""

from __future__ import annotations

import random
from collections.abc import Mapping, Sequence
from itertools import pairwise

from labgrader.api import Fail, GraderError, Review, Skip, Spec, Trial, judge, shrink

from ..source import SEARCH, function_with, leads_to
from ..wordlists import Words, as_file, full_list, listed, padded
from .asking import LIMITS_REACHED, SMALL_SECONDS, ask, habits_of
from .graph import Graph, are_neighbours, graph_of
from .reading import Chain, Printout

_PRINTING = function_with("print|write|show|display|skriv", r"cout\s*<<[^;]*\.top\s*\(")
_FULL_SECONDS = 4
_SMALL = 100  # words
_TINY = 6  # words; among so few, a time-out is an endless loop and not slowness


def typed_pair(trial: Trial) -> tuple[str, str]:
    words = " ".join(trial.step.send).lower().split()
    if len(words) != 2:
        raise GraderError("A word chain's scenario must `send` two words.")
    return words[0], words[1]


def _read(printout: Printout, prose: frozenset[str]) -> list[Chain]:
    return printout.chains(prose) or printout.chains()


def _require_shortest(
    trial: Trial, graph: Graph, ends: tuple[str, str], file: Mapping[str, bytes]
) -> None:
    habits, best = habits_of(trial), graph.shortest(*ends)
    if best is None or len(best) < 2:
        raise Skip(f"Not run, because the dictionary has no chain from {ends[0]} to {ends[1]}.")
    is_small = bool(file) and len(graph.words) < _SMALL
    answer = ask(trial, habits, ends, file, SMALL_SECONDS if is_small else _FULL_SECONDS)
    status, printout = answer.session.status, Printout(answer.text, graph.words, ends)
    among = f" among {listed(sorted(graph.words))}" if is_small else ""
    task = f"From {ends[0]} to {ends[1]}{among}"
    chains = _read(printout, habits.prose)
    if status.stop in LIMITS_REACHED and len(graph.words) > _TINY and not chains:
        trial.note("Some longer searches took too long, and were left out.")
        raise Skip(f"{task}, the program {status}.")
    if status.broke and not (status.stop in LIMITS_REACHED and len(graph.words) > _TINY):
        raise Fail(f"{task}, the program {status}.", cause=str(status), status=status)
    if len(best) == 2 and habits.headings is not None:
        # A heading alone looks like a chain of two.
        longer = [chain for chain in chains if len(chain.words) > 2]
        named = min(map(printout.count, ends)) > habits.headings
        chains = longer or (chains if named else [])
    lengths = {len(chain.words) for chain in chains}
    if len(best) in lengths:
        if any(chain.fills_a_line and len(chain.words) > len(best) for chain in chains):
            summary = f"{task}, it printed a shortest chain, but longer ones too."
            raise Review(summary, cause="prints several chains")
        return
    if chains:
        printed = chains[-1].words
        shown = " ".join(printed) if len(printed) < 20 else f"{' '.join(printed[:6])} ..."
        raise Fail(
            f"{task}, you printed {shown} ({len(printed)} words), "
            f"but {' '.join(best if printed[0] == best[0] else best[::-1])} has only {len(best)}.",
            cause="the chain is not a shortest one",
        )
    cause, detail = _no_chain(printout, habits.prose, ends)
    raise Fail(f"{task}, {detail}. One answer is {' '.join(reversed(best))}.", cause=cause)


def _no_chain(printout: Printout, prose: frozenset[str], ends: Sequence[str]) -> tuple[str, str]:
    inner = [word for word in printout.inner_words if word not in prose]
    if not inner:
        return "prints no chain", "you printed no chain"
    for one, other in pairwise(inner):
        if one != other and not are_neighbours(one, other):
            return "the chain is broken", f"{one} and {other} are not one letter apart"
    return (
        "the chain is incomplete",
        f"your chain does not lead all the way between {' and '.join(ends)}",
    )


class Among(Spec):
    among: Words | None = None
    """The dictionary. The default is the lab's."""
    edges: bool = False
    """No spare words are put first and last in the file."""


@judge
@leads_to(SEARCH)
def shortest_chain(trial: Trial, settings: Among) -> None:
    """Between the two words sent, it prints a shortest chain, in either direction."""
    ends = typed_pair(trial)
    if settings.among is None:
        # Most of a run's time goes to loading words of other lengths, so it is first spared them.
        words = full_list(trial, len(ends[0]))
        try:
            _require_shortest(trial, graph_of(words), ends, padded(words or ends))
        except (Fail, Review):
            _require_shortest(trial, graph_of(words), ends, {})
    else:
        file = (as_file if settings.edges else padded)(settings.among)
        _require_shortest(trial, Graph(settings.among), ends, file)


class LongChain(Spec):
    letters: int
    words: int


@judge
@leads_to(SEARCH)
def long_chain(trial: Trial, wanted: LongChain) -> None:
    """A seeded pair of the lab's dictionary, as far apart as is asked for or can be found."""
    words = full_list(trial, wanted.letters)
    graph, best = graph_of(words), tuple[str, ...]()
    for start in trial.random.sample(words, min(len(words), 30)):
        chains = (c for c in graph.chains_from(start).values() if len(c) <= wanted.words)
        best = max(best, *chains, key=len)
        if len(best) == wanted.words:
            break
    _require_shortest(trial, graph, (best[0], best[-1]) if best else ("", ""), {})


def maze(source: random.Random) -> tuple[list[str], tuple[str, str]]:
    """A small graph with many ways between two words, none of them straight."""
    while True:
        letters = source.sample("bcdfgjkmpqvwxz", 3)
        words = sorted({"".join(source.choices(letters, k=4)) for _ in range(36)})
        start = source.choice(words)
        chain = list(Graph(words).chains_from(start).values())[-1]
        if 5 <= len(chain) <= 7 and len(chain) - 1 > sum(map(str.__ne__, start, chain[-1])):
            return words, (start, chain[-1])


@judge
@leads_to(SEARCH)
def random_chains(trial: Trial, count: int) -> None:
    """Seeded graphs in which a depth-first or greedy search is likely to go a longer way."""

    def fails(words: list[str], ends: tuple[str, str]) -> bool:
        try:
            _require_shortest(trial, Graph(words), ends, padded(words))
        except Fail:
            return True
        except (Skip, Review):
            pass
        return False

    for words, ends in (maze(trial.random) for _ in range(count)):
        try:
            _require_shortest(trial, Graph(words), ends, padded(words))
        except Fail as fail:
            if not (fail.status and fail.status.timed_out):
                words = shrink(words, lambda fewer: fails(fewer, ends))  # noqa: B023
                _require_shortest(trial, Graph(words), ends, padded(words))
            raise


@judge
@leads_to(_PRINTING, SEARCH)
def chain_order(trial: Trial, among: Words) -> None:
    """The chain runs from the second word sent back to the first."""
    ends, habits = typed_pair(trial), habits_of(trial)
    answer = ask(trial, habits, ends, padded(among), SMALL_SECONDS)
    printout, forward = Printout(answer.text, among, ends), Graph(among).shortest(*ends) or ()
    if chains := _read(printout, habits.prose):
        backwards = any(chain.words[0] == ends[1] for chain in chains)
        firsts = [chain.words[0] for chain in chains if len(chain.words) > 2]
        if ends[1] in firsts and firsts[-1] != ends[1]:  # a trace of the search would come first
            summary = "The chain is printed backwards and then forwards. Which is the answer?"
            raise Review(summary, cause="printed in both directions")
    else:  # a broken chain has a direction too
        places = [forward.index(word) for word in printout.inner_words if word in forward]
        if len(set(places)) < 2 or places not in (sorted(places), sorted(places, reverse=True)):
            raise Skip("Not judged until a chain is printed.")
        backwards = places[0] > places[-1]
    if not backwards:
        raise Fail(
            f"The chain is printed from {ends[0]} to {ends[1]}. The handout wants it from the "
            f"second word back to the first: {' '.join(reversed(forward))}.",
            cause="printed from the first word to the second",
        )
