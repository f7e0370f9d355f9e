from collections.abc import Iterator

from labgrader.api import Rules, Then


class Guess(Rules):
    words = {
        "low": "too low|too small|higher|bigger|go up|my number is higher|the number is higher"
        "|guess is lower|guess is smaller|# is lower|# is smaller"
        "|för lågt|för låg|för litet|högre|större|talet är högre|talet är större",
        "high": "too high|too big|lower|smaller|go down|my number is lower|the number is lower"
        "|guess is higher|guess is bigger|# is higher|# is bigger"
        "|för högt|för hög|för stort|lägre|mindre|talet är lägre|talet är mindre",
    }

    def start(self) -> Iterator[int]:
        yield from range(1, 101)

    def moves(self, secret: int) -> list[int | str]:
        return [*range(1, 101), "abc"]

    def step(self, secret: int, guess: int | str) -> Iterator[Then]:
        if isinstance(guess, str):
            yield Then(secret, "not a number")
        elif guess == secret:
            yield Then(secret, "right", over=True)
        else:
            yield Then(secret, "low" if guess < secret else "high")
