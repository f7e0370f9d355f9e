"""Signs of undefined behaviour. Only with one is a failed check run again unoptimised."""

from __future__ import annotations

import re

# A run with this environment finds other bytes in memory that it has not set.
OTHER_MEMORY = {"LABGRADER_FILL": "yes", "MALLOC_PERTURB_": "165", "MallocScribble": "1"}

_RISKY_WARNING = re.compile(
    r"^.*warning: .*\[-W(?:return-|(?:maybe-|sometimes-)?uninit|array-bounds|dangling"
    r"|sequence-point|unsequenced|use-after|stringop|aggressive-loop|overflow).*$",
    re.MULTILINE,
)
_SCALARS = re.compile(
    r"(?<=[;{}\n(])[ \t]*(?:(?:bool|char|short|int|long|unsigned|float|double|"
    r"\w+_t|[A-Z]\w*(?=\s*\*))"
    r"\b[ \t]*)+([^;(){}]{1,200});"
)


def risky_warnings(messages: str) -> str:
    return "\n".join(_RISKY_WARNING.findall(messages))


def may_read_unset(code: str) -> bool:
    """Whether some variable has no first value, and its next use does not surely give it one.

    GCC gives no warning for `bool found; if (...) found = true;`, and makes it always true.
    """
    for declaration in _SCALARS.finditer(code):
        names = (part.strip(" \t\n*") for part in declaration[1].split(","))
        after = code[declaration.end() : declaration.end() + 5000]
        for name in filter(str.isidentifier, names):
            use = re.search(rf"(>>\s*|&)?\b{name}\b(\s*=(?!=))?", after)
            is_assigned = (
                use and use[2] and not re.search(r"\b(if|for|while|case)\b", after[: use.start()])
            )
            if use and not (use[1] or is_assigned):
                return True
    return False
