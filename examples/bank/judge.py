from collections.abc import Iterator

from labgrader.api import Rules, Then


class Bank(Rules):
    menu = ["deposit", "withdraw", "show", "quit"]
    words = {
        "deposit": "add|put|pay in|top up|sätt in|insätt|sätta in",
        "withdraw": "take|cash out|remove|ta ut|uttag",
        "show": "balance|check|view|see|how much|saldo|visa",
        "quit": "exit|leave|end|stop|done|log out|bye|avsluta|sluta",
    }

    def start(self) -> Iterator[int]:
        yield 100

    def moves(self, balance: int) -> list[tuple[str, int] | str]:
        deposits = [("deposit", amount) for amount in (1, 35, 120, 0, -5)]
        amounts = (1, 30, balance, balance + 1, balance + 200, 0, -5)
        return [*deposits, *(("withdraw", amount) for amount in amounts), "show", "quit", "99", "z"]

    def step(self, balance: int, move: tuple[str, int] | str) -> Iterator[Then]:
        match move:
            case "show":
                yield Then(balance, "shown", balance=balance)
            case "quit":
                yield Then(balance, "quits", over=True)
            case (_, amount) if amount <= 0:
                yield Then(balance, "bad amount")
            case ("deposit", amount):
                yield Then(balance + amount, "deposited")
            case ("withdraw", amount) if amount > balance:
                yield Then(balance, "overdraft")
            case ("withdraw", amount):
                yield Then(balance - amount, "withdrawn")
            case _:
                yield Then(balance, "unknown choice")
