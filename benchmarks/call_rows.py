"""The row of a C++ lab that is judged by calls."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import click

from benchmarks.classes import ROOT, write_files
from benchmarks.table import Row, at_most
from benchmarks.timing import LABGRADER, timed, typical
from labgrader.results import read_result

_CALLS = 20
_HAND_INS = 12
_ITEMS = (("int", "i"), ("std::string", "std::to_string(i)"))


def _call(number: int) -> tuple[str, str]:
    """Statements, and a last expression whose value is `number`."""
    kind, item = _ITEMS[number % 2]
    filled = f"Stack<{kind}> s; for (int i = 0; i <= {number}; i++) s.push({item});"
    return f"{filled} Stack<{kind}> t(s); s = t; s.pop();", "s.size()"


def twenty_calls(scratch: Path, repeats: int) -> Iterator[Row]:
    """One hand-in's share of a cold class, with one job, against one plain compile."""
    header = (ROOT / "examples/stack/reference/stack.h").read_text()
    calls = list(map(_call, range(_CALLS)))
    lab = "tasks:\n  stack:\n    language: cpp\n    source: stack.h\n    checks:\n" + "".join(
        f"      c{n}: {{call: '{before} {last}', expect: {{returns: {n}}}}}\n"
        for n, (before, last) in enumerate(calls)
    )
    driver = '#include <iostream>\n#include <string>\n#include "stack.h"\nint main() {\n' + "".join(
        f"{{ {before} std::cout << {last}; }}\n" for before, last in calls
    )
    folder = scratch / "calls"
    files = {"lab/lab.yaml": lab, "bare/driver.cpp": driver + "}\n", "bare/stack.h": header}
    for n in range(_HAND_INS):  # a comment would not do: equal object files are linked once
        files[f"class/{n}/stack.h"] = header.replace("an empty stack", f"empty stack {n}")
    write_files(folder, {name: text.encode() for name, text in files.items()})
    ours, bare = [], []
    for repeat in range(repeats):
        out, env = folder / f"out{repeat}", {"XDG_CACHE_HOME": str(folder / f"cache{repeat}")}
        grade = [*LABGRADER, "grade", folder / "lab", folder / "class", "--out", out, "--jobs", 1]
        ours.append(timed(grade, env) * (1 / _HAND_INS))
        if {read_result(path).score for path in out.glob("results/*.json")} != {_CALLS}:
            raise click.ClickException("The right header did not pass all of its calls.")
        bare.append(timed(["g++", "-O0", folder / "bare/driver.cpp", "-o", folder / "bare/driver"]))
    work = f"{_CALLS} C++ calls, for each of {_HAND_INS} hand-ins"
    yield at_most(work, typical(ours), "`g++ -O0` on one driver with them all", typical(bare), 2)
