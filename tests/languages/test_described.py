import pytest

from labgrader.grading.handin import MemoryTree
from labgrader.grading.lab import load_lab
from labgrader.grading.runner import CheckRunner, Conditions
from labgrader.results import Verdict
from labgrader.sandbox import Isolation, best_isolation, why_not

LAB = """\
languages:
  perl:
    suffixes: [.pl, .pm]
    build: [perl, -I., -c, "{source}"]
    run: [perl, "-I{app}", "{source}"]
  absent: {suffixes: .x, run: [no-such-interpreter, "{source}"]}
tasks:
  double:
    language: %s
    source: main.any
    checks:
      doubles: {send: 21, expect: {number: 42, exit: 0}}
"""
C = '#include <stdio.h>\nint main(void) {\n int n; scanf("%d", &n);\n printf("%d\\n", 2 * n);\n}\n'
JAVA = """\
package lab.one;
class Twice {
    public static void main(String[] args) {
        int n = new java.util.Scanner(System.in).nextInt();
        System.out.println("Så: " + Helper.twice(n));
    }
}
"""
HELPER = "package lab.one; class Helper { static int twice(int n) { return 2 * n; } }"


class Unchanging(dict):
    def __setitem__(self, key, value):
        raise AssertionError("it was built again")


@pytest.fixture
def grade(tmp_path):
    """The first file is the main one."""

    def run(language, files, isolation=None, store=None):
        if isolation and (reason := why_not(isolation)):
            pytest.skip(reason)
        (tmp_path / "lab.yaml").write_text(LAB % language)
        lab = load_lab(tmp_path)
        tree = MemoryTree({n: c if isinstance(c, bytes) else c.encode() for n, c in files.items()})
        bundle = lab.language(lab.tasks["double"]).gather(tree, next(iter(files)))
        conditions = Conditions(isolation or best_isolation(), store={} if store is None else store)
        with CheckRunner(lab, "double", bundle, conditions) as runner:
            return runner.run("doubles")

    return run


@pytest.mark.parametrize("isolation", [Isolation.BUBBLEWRAP, Isolation.LANDLOCK])
@pytest.mark.parametrize(
    ("language", "files"),
    [
        ("c", {"my lab/-o.c": C.replace("\n", "\r\n").encode("utf-16")}),
        ("java", {"src/-d x.java": JAVA.encode("latin-1"), "src/Helper.java": HELPER}),
        ("perl", {"-e x.pl": "use Two; print two() * <STDIN>;", "Two.pm": "sub two { 2 } 1;"}),
    ],
    ids=["c", "java", "perl"],
)
def test_builds_once_and_runs(grade, language, files, isolation):
    store = {}
    outcome = grade(language, files, isolation, store)
    assert outcome.verdict is Verdict.PASS, outcome
    assert grade(language, files, isolation, Unchanging(store)).verdict is Verdict.PASS


@pytest.mark.parametrize(
    ("language", "files", "place"),
    [
        ("c", {"a/-o x.c": C.replace("2 * n", "2 * m")}, ("a/-o x.c", 4)),
        ("c", {"a.c": '#include "a.h"\n' + C, "a.h": "\nint f(;\n"}, ("a.h", 2)),
        ("java", {"T.java": JAVA.replace("int n", "int"), "Helper.java": HELPER}, ("T.java", 4)),
        ("perl", {"a.pl": "my $n = 1;\nprint $n +* 2 );\n"}, ("a.pl", 2)),
    ],
)
def test_a_build_error_has_its_line(grade, language, files, place):
    outcome = grade(language, files)
    assert (outcome.verdict, outcome.blocking) == (Verdict.FAIL, True)
    assert (outcome.evidence.location.path, outcome.evidence.location.line) == place
    assert outcome.summary.startswith(f"{place[0]}:{place[1]} does not compile: ")


def test_other_programs_in_the_folder_are_left_out(grade):
    files = {
        "main.c": "int twice(int);\n" + C.replace("2 * n", "twice(n)"),
        "helper.c": "int twice(int n) { int unused; return 2 * n; }",
        "other.c": "int main(void) { return 1; }",
        "unfinished.c": "int main(",
    }
    outcome = grade("c", files)
    assert outcome.verdict is Verdict.PASS, outcome
    assert grade("c", {**files, "helper.c": "int twice(int n) { return }"}).summary.startswith(
        "helper.c:1 "
    )
    assert "undefined reference to `twice`" in grade("c", {"main.c": files["main.c"]}).summary


def test_a_missing_tool_is_not_the_students_fault(grade):
    outcome = grade("absent", {"main.x": ""})
    assert outcome.verdict is Verdict.ERROR
    assert "no-such-interpreter is not installed" in outcome.summary
