"""Walking through a lab's rules, without a program, to meet all their kinds and values."""

from __future__ import annotations

import ast
import random
from collections import Counter, deque
from collections.abc import Iterator

from labgrader.dialogue.guard import file_of
from labgrader.dialogue.rules import Then
from labgrader.dialogue.steps import Move, State, Steps

_WALKS = 80
_LONGEST_WALK = 25
_MOST_EXPLORED = 6000  # outcomes, in the walks and again in the search
_EXAMPLES = 8  # states, for a line that no walk came to

Step = tuple[State, Move, list[Then]]


def explore(rules: Steps) -> list[Step]:
    """Every step from some states. They are the same each time."""
    steps = list(_walks(rules))
    met = {then.line for thens in (rules.starts, *(step[2] for step in steps)) for then in thens}
    tree = ast.parse(file_of(rules.rules).read_bytes())
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    if lines := {call.lineno for call in calls if ast.unparse(call.func).endswith("Then")} - met:
        steps += _search(rules, lines)
    return steps


def _walks(rules: Steps) -> Iterator[Step]:
    """The steps from the states on random walks, which keep to one kind for a while."""
    draw, size = random.Random(0), 0
    by_kind: dict[State, dict[str, list[Then]]] = {}
    for _ in range(_WALKS):
        then = draw.choice(rules.starts)
        for _ in range(_LONGEST_WALK):
            if then.over or (then.state not in by_kind and size > _MOST_EXPLORED):
                break
            if then.state not in by_kind:
                kinds = by_kind[then.state] = {}
                for move in rules.moves(then.state):
                    thens = rules.step(then.state, move)
                    if size < 300:
                        rules.require_steady(then.state, move, thens)
                    size += len(thens)
                    yield then.state, move, thens
                    for each in thens:
                        kinds.setdefault(each.kind, []).append(each)
            kinds = by_kind[then.state]
            same = then.kind in kinds and draw.random() < 0.6
            then = draw.choice(kinds[then.kind if same else draw.choice(list(kinds))])


def _search(rules: Steps, lines: set[int]) -> Iterator[Step]:
    """The steps from the nearest states in which one of these lines of the rules is run."""
    start, found, size = rules.starts[0].state, Counter[int](), 0
    queue, seen = deque([start]), {start}
    while queue and size < _MOST_EXPLORED:
        state = queue.popleft()
        steps = [(state, move, rules.step(state, move)) for move in rules.moves(state)]
        thens = [then for _, _, each in steps for then in each]
        size += len(thens)
        if new := {
            then.line for then in thens if then.line in lines and found[then.line] < _EXAMPLES
        }:
            found.update(new)
            yield from steps
        later = dict.fromkeys(then.state for then in thens if not then.over)
        queue += (each for each in later if each not in seen)
        seen.update(later)
