"""Signs of undefined behaviour. Only with one is a failed check run again unoptimised."""

from __future__ import annotations

import re

from labgrader.languages.tokens import spans

# A run with this environment finds other bytes in memory that it has not set.
OTHER_MEMORY = {"LABGRADER_FILL": "yes", "MALLOC_PERTURB_": "165", "MallocScribble": "1"}

_RISKY_WARNING = re.compile(
    r"^.*warning: .*\[-W(?:return-|(?:maybe-|sometimes-)?uninit|array-bounds|dangling"
    r"|sequence-point|unsequenced|use-after|stringop|aggressive-loop|overflow).*$",
    re.MULTILINE,
)
_LONGEST_READ = 100_000  # characters; reading more would take as long as the second build
_CONSTANT = re.compile(r"\s*(true|false|nullptr|NULL|[A-Z_]+|-?[\d.]+|'.+')\s*")
_SCALARS = re.compile(
    r"(?<=[;{}\n(])[ \t]*(?:(?:bool|char|short|int|long|unsigned|float|double|"
    r"\w+_t|[A-Z]\w*(?=\s*\*))"
    r"\b[ \t]*)+([^;(){}]{1,200});"
)


def risky_warnings(messages: str) -> str:
    return "\n".join(_RISKY_WARNING.findall(messages))


def may_read_unset(text: str) -> bool:
    """Whether a variable with no first value is next read, or set to a constant on a condition.

    GCC gives no warning for `bool found; if (...) found = true;`, and makes it always true.
    """
    if len(text) > _LONGEST_READ:
        return True
    code = "".join(
        piece if kind in ("code", "char") else " " for kind, _, piece in spans(text, "cpp")
    )
    for declaration in _SCALARS.finditer(code):
        names = (part.strip(" \t\n*") for part in declaration[1].split(","))
        after = code[declaration.end() : declaration.end() + 5000]
        for name in filter(str.isidentifier, names):
            use = re.search(rf"(>>\s*|[&(,]\s*)?\b{name}\b(?:\s*=(?!=)([^;]*))?", after)
            if use is None or (use[1] and use[2] is None):  # read from input, or handed on
                continue
            is_conditional = re.search(r"\b(if|for|while|case)\b", after[: use.start()])
            if use[2] is None or (is_conditional and _CONSTANT.fullmatch(use[2])):
                return True
    return False
