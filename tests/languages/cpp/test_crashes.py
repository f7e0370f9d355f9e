"""One program that crashes in every way, as its input says."""

import pytest

from labgrader.grading.lab import load_lab
from tests.checking import check_one

# The line that crashes, and a word of the reason.
CRASHES = {
    "null": ("*nowhere = 1;", "null pointer"),
    "wild": ("*(volatile int *)4096 = 1;", "invalid pointer"),
    "throw": ("throw 3;", "nothing catches the int"),
    "library-throw": ("empty.at(2);", "std::out_of_range that is thrown: vector"),
    "abort": ("abort();", "abort()"),
    "assert": ("assert(kind < 0);", "`kind < 0` must be true"),
    "library-assert": ("return empty.back();", "empty()"),
    "divide": ("return kind / zero;", "division by zero"),
    "free-twice": ("{ void *volatile p = malloc(9); free(p); free(p); }", "twice"),
    "recursion": ("return deep(0);", "stack overflow"),
}
RECURSIVE_CALL = "    return deep(n + 1) + kept; }"
HEADER = f"""int deep(int n) {{
    volatile int kept = n;
{RECURSIVE_CALL}
"""
LINES = {kind: f"if (kind == {n}) {code}" for n, (kind, (code, _)) in enumerate(CRASHES.items())}
SOURCE = """#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <vector>
#include "deep.h"
int *volatile nowhere; volatile int zero, large = 2147483647;
int main() {
int kind; scanf("%d", &kind); std::vector<int> empty;
large = large + 1;  // undefined, but not what crashes it
printf("No newline: "); fflush(stdout);
"""


@pytest.fixture(scope="module")
def checks(tmp_path_factory):
    root = tmp_path_factory.mktemp("crashes")
    spec = [f"{kind}: {{send: {n}, expect: {{number: 42}}}}" for n, kind in enumerate(CRASHES)]
    (root / "lab.yaml").write_text(
        f"tasks: {{t: {{language: cpp, source: a.cpp, checks: {{{', '.join(spec)}}}}}}}"
    )
    folder = root / "work" / "my lab"
    folder.mkdir(parents=True)
    (folder / "a.cpp").write_text(SOURCE + "\n".join(LINES.values()) + "\n}\n")
    (folder / "deep.h").write_text(HEADER)
    return {check.id: check for check in check_one(load_lab(root), root / "work").result.checks}


@pytest.mark.parametrize("kind", CRASHES)
def test_a_crash_has_its_line_and_its_reason(checks, kind):
    evidence = checks[f"t/{kind}"].evidence
    path, line = ("deep.h", RECURSIVE_CALL) if kind == "recursion" else ("a.cpp", LINES[kind])
    assert (evidence.location.path, evidence.location.text) == (f"my lab/{path}", line)
    assert CRASHES[kind][1] in evidence.detail
