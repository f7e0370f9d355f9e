"""C and C++ link what the program uses. C stands for both where they go the same way."""

import pytest

from labgrader.languages.base import BuildFailed, Driver
from labgrader.languages.cpp.compiling import Compiler
from labgrader.languages.cpp.undefined import may_read_unset
from labgrader.sandbox import run

MAIN = """#include <stdio.h>
int main() { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", plus(a, b)); }"""
PLUS = "int plus(int a, int b) { return a + b; }\n"
DECLARED = "int plus(int, int);\n"
USES = '#include "sums.h"\n'


@pytest.mark.parametrize(
    "files",
    [
        pytest.param({"x/lib/sums.h": DECLARED, "x/lib/deep/any.c": PLUS}, id="source elsewhere"),
        pytest.param({"x/src/sums.h": PLUS, "y/sums.c": USES + PLUS}, id="another lab's twin"),
        pytest.param({"x/src/sums.h": PLUS, "x/src/sums.c": USES}, id="defined in the header"),
        pytest.param(
            {"x/src/sums.h": DECLARED, "x/src/sums.c": USES + PLUS, "x/src/old.c": USES + PLUS},
            id="an old copy",
        ),
        pytest.param(
            {"x/src/sums.h": DECLARED, "x/src/sums.c": PLUS + "int main() { return 1; }"},
            id="a helper with its own main",
        ),
        pytest.param({"x/src/sums.h": '#include "sums.c"', "x/src/sums.c": PLUS}, id="included"),
        pytest.param({"x/src/sums.h": "#include <error.h>", "x/lib/error.h": PLUS}, id="error.h"),
        pytest.param({"x/src/sums.h": '#include "math.h"', "x/lib/math.h": PLUS}, id="math.h"),
        pytest.param({"x/src/sums.h": f'#include "math.h"\n{PLUS}', "y/math.h": "?"}, id="not own"),
        pytest.param({"x/src/sums.h": '#include "..\\LIB\\b.h"', "x/lib/b.h": PLUS}, id="Windows"),
    ],
)
def test_it_builds_as_for_its_author(handed_in, files):
    graded = handed_in("c", "a.c", {"x/src/a.c": USES + MAIN, **files})
    assert graded.verdicts == "pass", graded.check


def test_a_used_source_that_does_not_compile_fails_at_its_line(handed_in):
    files = {"a.c": USES + MAIN, "sums.h": DECLARED, "sums.c": "\n" + PLUS.replace("+ b", "+")}
    assert handed_in("c", "a.c", files).check.summary.startswith("sums.c:2 does not compile")


def test_main_may_lie_in_another_file_but_must_exist(handed_in):
    files = {"plus.c": PLUS, "start.c": DECLARED + MAIN}
    assert handed_in("c", "plus.c", files).verdicts == "pass"
    assert handed_in("c", "'*.c'", files).verdicts == "pass"
    alone = handed_in("c", "plus.c", {"plus.c": PLUS}, checks="builds: {expect: builds}")
    assert alone.verdicts == "fail" and "`main`" in alone.check.summary


@pytest.fixture
def compiled(monkeypatch):
    """The units that the compiler is run on."""
    units, original = [], Compiler._run

    def logged(compiler, unit, *rest):
        units.extend([unit] * (not unit.startswith("main.")))  # not the machine's proof
        return original(compiler, unit, *rest)

    monkeypatch.setattr(Compiler, "_run", logged)
    return units


def test_an_edit_compiles_only_the_edited_file(handed_in, compiled):
    files, store = {"a.c": USES + MAIN, "sums.h": DECLARED, "sums.c": PLUS}, {}
    assert handed_in("c", "a.c", files, store=store).verdicts == "pass"
    edited = {**files, "sums.c": PLUS.replace("+", "-")}
    assert handed_in("c", "a.c", edited, store=store).verdicts == "fail"
    assert compiled == ["a.c", "sums.c", "sums.c"]  # nor is it built unoptimised


def test_a_header_that_is_named_needs_no_search(handed_in, compiled):
    graded = handed_in(
        "cpp",
        "a.cpp",
        {"a.cpp": "int main() { int a[1]; std::sort(a, a); }"},
        "",
        "b: {expect: builds}",
    )
    assert "lacks #include <algorithm>" in graded.check.summary and len(compiled) == 2


def test_a_flag_that_was_never_set_gets_a_second_opinion(handed_in):
    source = """#include <stdio.h>
int is_large(int n) { int large; if (n > 50) large = 1; return large; }
void clear() { volatile char zeros[256] = {0}; }
int main() { int a, b; scanf("%d %d", &a, &b); clear(); printf("%d\\n", a + b + is_large(a)); }"""
    assert handed_in("c", "a.c", {"a.c": source}).check.cause == "right only without optimisation"


@pytest.mark.parametrize(
    ("code", "is_suspect"),
    [
        ("{ bool found; if (x) found = true; }", True),
        ("{ int i = 0, sum; sum += i; }", True),
        ("{ Node *next; next->go(); }", True),
        ("{ int n; do { if (ok) n = stoi(s); } while (!ok); }", False),
        ('{ int a, b; cout << "a and b"; cin >> a >> b; }', False),
        ('{ int n; while (scanf("%d", &n)) go(n); }', False),
        ("{ int i; i = 0; go(i); }", False),
    ],
)
def test_a_variable_that_may_be_read_before_it_is_set(code, is_suspect):
    assert may_read_unset(code) is is_suspect


def test_a_driver_runs_in_place_of_main_and_leaves_no_source(handed_in):
    source = f"int absent(void);\nint unfinished() {{ return absent(); }}\nstatic {PLUS}{MAIN}"
    checks = "calls: {call: 'plus(1, 2)', expect: {returns: 3}}"
    driver = '#include "a.c"\nint main() { printf("%d", plus(N, 2)); }'
    with handed_in("c", "a.c", {"my lab/a.c": source}, checks=checks).runner() as runner:
        sandbox = runner.program.context.sandbox
        driven = runner.program.with_driver(Driver({"test.c": driver.encode()}, flags=["-DN=5"]))
        assert run(sandbox, driven.launch()).text == "7"
        assert not [name for name in sandbox.names("app") if name.endswith(".c")]
        with pytest.raises(BuildFailed) as failure:
            runner.program.with_driver(Driver({"test.c": driver.encode()}))
    assert "my lab/test.c:2" in failure.value.messages and not failure.value.evidence.location


def test_cpp_links_a_helper_written_in_c(handed_in):
    helper = PLUS.replace("return", "int new = 0; return new +")
    files = {"a.cpp": USES + MAIN, "sums.h": f'extern "C" {DECLARED}', "sums.c": helper}
    assert handed_in("cpp", "a.cpp", files).verdicts == "pass"
