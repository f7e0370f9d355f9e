"""What a program may have where its author runs it, and lacks here. A person judges it then."""

from __future__ import annotations

import re
from dataclasses import dataclass

_NO_WINDOW = re.compile(
    r"no display name|(?:not|n't|unable to) (?:open|connect to) (?:X )?display"
    r"|java\.awt\.(?:HeadlessException|AWTError)|No available video device|libawt_xawt",
    re.IGNORECASE,
)
_NO_NETWORK = re.compile(
    r"failure in name resolution|socket\.gaierror|urlopen error|java\.net\.(?:Socket|UnknownHost)"
    r"|socket\.py\", line .*\n.*\n(?: +[~^]+\n)?PermissionError"
)


@dataclass(frozen=True)
class Obstacle:
    summary: str
    cause: str


WINDOW = Obstacle(
    "It opens a window, and there is no display here. Run it by hand.", "opens a window"
)


def obstacle_in(printed: str) -> Obstacle | None:
    """What a run's last words show to be lacking, in any language."""
    if _NO_WINDOW.search(printed):
        return WINDOW
    if _NO_NETWORK.search(printed):
        return Obstacle("It uses the network, and there is none here.", "uses the network")
    return None
