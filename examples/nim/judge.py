from collections.abc import Iterator

from labgrader.api import LOST, WON, Rules, Then


class Nim(Rules):
    words = {"user wins": WON, "computer wins": LOST}

    def start(self) -> Iterator[int]:
        yield 12

    def moves(self, left: int) -> list[int]:
        return [1, 2, 3, 0, 4, -1]

    def step(self, left: int, take: int) -> Iterator[Then]:
        if not 1 <= take <= min(3, left):
            yield Then(left, "refused")
        elif take == left:
            yield Then(0, "user wins", over=True)
        else:
            for theirs in range(1, min(3, left - take) + 1):
                if rest := left - take - theirs:
                    yield Then(rest, "on", left=rest, theirs=theirs)
                else:
                    yield Then(0, "computer wins", over=True, theirs=theirs)
