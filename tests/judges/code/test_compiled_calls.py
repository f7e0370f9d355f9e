"""`call` in C, C++, Java and Haskell, with real compilers."""
# ruff: noqa: E501

import re
from pathlib import Path

import pytest

from labgrader.languages.base import BuildMode
from labgrader.languages.calls.replaying import replay
from labgrader.languages.calls.statements import cut
from labgrader.languages.calls.values import read_value, shaped_like

CPP = """
    #include <iostream>
    #include <map>
    #include <set>
    #include <stdexcept>
    #include <vector>
    using namespace std;
    struct Oops : range_error { Oops() : range_error("too far") {} };
    struct Point { int x; };
    ostream &operator<<(ostream &out, Point p) { return out << "<" << p.x << ">"; }
    static int gcd(long a, long b) { return 1; }
    int count = 0;
    void greet(string name) { cerr << "debug"; cout << "Hello, " << name; }
    map<string, vector<double>> table() { return {{"å\\n", {0.5, 1e300}}}; }
    void fail() { throw Oops(); }
    template <class T> struct Box {
        T held;
        T get() { return held; }
        T broken() { return held.nothing; }
    };
    int main() { cout << "menu"; cin >> count; }
"""


def test_cpp_values_exceptions_and_errors(grade):
    checks = r"""
        values:
          steps:
            - {call: table(), expect: {returns: {"å\n": [0.5, 1e300]}}}
            - {call: "set<int>{2, 1}", expect: {returns: [2, 1]}}
            - {call: "set<int>{2, 1}", expect: {returns: {1, 2}}}
            - {call: "make_pair('a', 0.1f + 0.2f)", expect: {returns: [a, 0.3]}}
            - {call: "vector<bool>{true}", expect: {returns: [true]}}
            - {call: "Point{3}", expect: {returns: <3>}}
            - {call: "int a[] = {1, -2}; a // the array", expect: {returns: [1, -2]}}
            - {call: (Point *)0, expect: {returns: null}}
            - {call: 'greet("Al");', expect: {prints: "Hello, Al"}}
            - {call: fail(), expect: {raises: runtime_error}}
            - {call: "Box<int> b{4}; b.get()", expect: {returns: 4}}
        input: {send: "7", call: int x; cin >> x; x, expect: {returns: 7}}
        own-gcd: {call: "gcd(12, 18)", expect: {returns: 6}}
        void: {call: 'greet("Al")', expect: {returns: Al}}
        wrong-kind: {call: fail(), expect: {raises: std::logic_error}}
        too-early: {call: fail(); fail(), expect: {raises: Oops}}
        member: {call: Box<int>().broken(), expect: {returns: 0}}
        member-again: {call: "Box<int> b{1}; b.broken()", expect: {returns: 0}}
        absent: {call: Box<int>().put(1), expect: {returns: 0}}
    """
    found = grade(checks, {"my lab/lab.cpp": CPP})
    others = found.others
    assert others.pop("own-gcd") == "fail: gcd(12, 18) returned 1, not 6."
    assert 'returned nothing, not "Al". Does it print' in others.pop("void")
    assert "threw Oops: too far, but should throw std::logic_error" in others.pop("wrong-kind")
    assert others.pop("too-early") == "fail: The code threw Oops: too far."
    for name in ("member", "member-again"):
        assert "does not compile, because of my lab/lab.cpp:18: request for" in others.pop(name)
        assert "held.nothing" in found[name].evidence.location.text
        assert "labgrader" not in found[name].evidence.detail.lower()
    assert "has no member named 'put'" in others.pop("absent")
    assert others == {}


@pytest.mark.long
@pytest.mark.parametrize(
    "files",
    [
        {"box.h": "struct Box { int get(); };", "box.cpp": '#include "box.h"\nint Box::get() { return 1; }', "main.cpp": "int main() { typo; }"},
        {"box.h": "template <class T> struct B { T get(); }; using Box = B<int>;", "box.cpp": '#include "box.h"\ntemplate <class T> T B<T>::get() { return 1; }'},
        {"box.h": 'template <class T> struct B { T get(); }; using Box = B<int>;\n#include "box.tpp"', "box.tpp": "template <class T> T B<T>::get() { return 1; }"},
        {"box.h": 'struct Box { size_t get() { return std::string("a").size(); } };'},
        {"box.h": 'struct Box {\nint get() { if (0) throw std::out_of_range(""); return 1; }\nint unused() { return typo; }\n};'},
        {"box.cpp": "#include <iostream>\n#define int long long\nusing namespace std;\nstruct vector {}; struct Box { int get() { return 1; } };\nsigned main() {}"},
        {"box.cpp": "#include <iostream>\nstruct Box { Box() { std::ios::sync_with_stdio(false); } int get() { std::cout << 1; return 1; } } loud;\nint n = loud.get();"},
    ],
)  # fmt: skip
def test_cpp_as_students_lay_it_out(grade, files):
    assert grade("c: {call: Box().get(), expect: {returns: 1}}", files).others == {}


@pytest.mark.long
@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_a_source_as_editors_save_it(grade, encoding):
    source = '// räksmörgås\r\nconst char *word() {\r\n  return "åäö";\r\n}\r\n'.encode(encoding)
    checks = (
        "a: {call: word(), expect: {returns: åäö}}\nb: {expect: {forbids: {pattern: return $X}}}"
    )
    found = grade(checks, {"lab.cpp": source})
    assert list(found.others) == ["b"]
    assert found["b"].evidence.location.line == 3


C = """
    #include <stdlib.h>
    #include <stdio.h>
    long labs(long n) { return 99; }
    int is_odd(int n) { return n & 1 ? 1024 : 0; }
    void twice(int *a, int n) { while (n--) a[n] *= 2; }
    short *row(void) { static short r[] = {1, 2, 3}; return r; }
    int crash(int *p) {
        return *p;
    }
    int spin(void) { for (;;); }
    int leave(void) { puts("@0 value 1\\n@0 returned \\n"); exit(0); }
    int unfinished(void) {
        return typo;
    }
    int main(void) { return 1; }
"""


def test_c_values_and_bad_ends(grade):
    checks = """
        builds: {expect: builds}
        values:
          steps:
            - {call: is_odd(3), expect: {returns: true}}
            - {call: "int a[] = {1, -2}; twice(a, 2); a", expect: {returns: [2, -4]}}
            - {call: "ARRAY(row(), 2)", expect: {returns: [1, 2]}}
            - {call: 'char s[9] = "a\\"b"; s', expect: {returns: 'a"b'}}
            - {call: "s[0]", expect: {returns: a}}
            - {call: (char *)NULL, expect: {returns: null}}
            - {call: 1.0 / 3, expect: {returns: {value: 0.333, tolerance: 0.001}}}
        own: {call: 'labs(-2)', expect: {returns: 2}}
        crash: {call: crash(NULL), expect: {returns: 1}}
        spin: {call: spin(), expect: {returns: 1}}
        leave: {call: leave(), expect: {returns: 1}}
        absent: {call: nothing(1), expect: {returns: 1}}
        unfinished: {call: unfinished(), expect: {returns: 1}}
    """
    found = grade(checks, {"lab.c": C}, "limits: {cpu: 0.3}")
    with found.grader.runner("t", found.hand_in.choices["t"].bundles[0]) as runner:
        assert tuple(replay(runner.program, found["own"].evidence)) == found["own"].evidence.turns
    others = found.others
    assert "lab.c:13 does not compile" in others.pop("builds")
    assert "returned 99, not 2" in others.pop("own")
    assert "crashed (segmentation fault). At lab.c:8: load of null pointer" in others.pop("crash")
    assert "time limit" in others.pop("spin")
    assert others.pop("leave") == "fail: leave() ended the whole program."
    assert others.pop("absent").endswith("does not compile: there is no definition of `nothing`")
    assert "needs lab.c:13, which does not compile: 'typo' undeclared" in others.pop("unfinished")
    assert others == {}


JAVA = """
    package course.lab;
    import java.util.Map;
    public class Lab {
        static class Stack { int size() { return 7; } }
        public static Map<String, int[]> table() { return Map.of("å", new int[] {1}); }
        static void greet() { System.out.print("Hej då"); }
        private static int divide(int a) {
            return 1 / a;
        }
        static int unfinished() {
            return "text";
        }
        public static void main(String[] args) { new java.util.Scanner(System.in).next(); }
    }
"""


def test_java(grade):
    checks = """
        values:
          steps:
            - {call: Lab.table(), expect: {returns: {å: [1]}}}
            - {call: "var s = new Lab.Stack(); s.size()", expect: {returns: 7}}
            - {call: "new TreeSet<>(List.of('b', 'a'))", expect: {returns: {a, b}}}
            - {call: '"greet()" + divide(1)', expect: {returns: greet()1}}
            - {call: Lab.greet(), expect: {prints: Hej då}}
            - {call: Lab.divide(0), expect: {raises: RuntimeException}}
            - {call: "int[] a = {}; a[1]", expect: {raises: java.lang.IndexOutOfBoundsException}}
            - {call: 0.1f, expect: {returns: 0.1}}
        throws: {call: Lab.divide(0), expect: {returns: 1}}
    """
    others = grade(checks, {"src/course/lab/Lab.java": JAVA.replace('"text"', "0")}).others
    assert others.pop("throws").endswith(
        "ArithmeticException: / by zero at src/course/lab/Lab.java:8."
    )
    assert others == {}


@pytest.mark.long
def test_java_that_does_not_compile(grade):
    checks = """
        right: {call: divide(1), expect: {returns: 1}}
        absent: {call: Lab.nothing(), expect: {returns: 1}}
        unfinished: {call: Lab.unfinished(), expect: {returns: 1}}
    """
    found = grade(checks, {"src/course/lab/Lab.java": JAVA})
    others = found.others
    assert "Lab.java:11 does not compile" in found["right"].notes[0]
    assert others.pop("absent").endswith("does not compile: there is no method nothing()")
    assert "needs src/course/lab/Lab.java:11, which does not compile" in others.pop("unfinished")
    assert others == {}


HASKELL_CHECKS = """
    values:
      steps:
        - {call: 'reverse "åb\\""', expect: {returns: '"bå'}}
        - {call: "let xs = [1, 2]\\nzip xs (reverse xs)", expect: {returns: [[1, 2], [2, 1]]}}
        - {call: "reverse []", expect: {returns: []}}
        - {call: "Just (-1.5)", expect: {returns: Just (-1.5)}}
        - {call: greet, expect: {prints: hi}}
        - {call: "first []", expect: {raises: PatternMatchFail}}
    partial: {call: "first [] + 1", expect: {returns: 1}}
    absent: {call: nothing 1, expect: {returns: 1}}
"""
HASKELL = """{-# LANGUAGE BangPatterns #-}
HEAD
  import Prelude hiding (reverse)
  reverse :: [a] -> [a]
  reverse = foldl (\\ !done x -> x : done) []
  first (x : _) = x
  greet = putStrLn "hi"
  TAIL
"""


@pytest.mark.long
@pytest.mark.parametrize(
    ("head", "tail"), [("module Other (greet) where", ""), ("", ""), ("", "main = getLine")]
)
def test_haskell(grade, head, tail):
    source = HASKELL.replace("HEAD", head).replace("TAIL", tail)
    others = grade(HASKELL_CHECKS, {"Lab.hs": source}).others
    assert others.pop("partial").endswith("Non-exhaustive patterns in function first at Lab.hs:6.")
    assert "nothing 1 does not compile: Variable not in scope: nothing" in others.pop("absent")
    assert others == {}


MANUAL = (Path(__file__).parents[3] / "docs/calls.md").read_text("utf-8")
(PERL,) = re.findall(r"^languages:\n.*?(?=```)", MANUAL, re.MULTILINE | re.DOTALL)


def test_the_manuals_template(grade):
    checks = """
        right: {call: "pair(2)", expect: {returns: [2, {a: null}]}}
        wrong: {call: "my $x = 3;\\npair($x)", expect: {returns: []}}
    """
    source = {"lab.pl": "sub pair { [$_[0], {a => undef}] }"}
    others = grade(checks, source, head=PERL, language="perl").others
    assert others == {"wrong": 'fail: pair($x) returned [3, {"a": null}], not [].'}
    others = grade(
        checks, source, head=PERL.replace("step.last", "step.lost"), language="perl"
    ).others
    assert "error: The lab's template of calls.pl" in others["right"]


def test_a_slip_in_the_lab_is_an_error_of_that_check_alone(grade):
    checks = """
        right: {call: one(), expect: {returns: 1}}
        typo: {call: onne(), expect: {returns: 1}}
        block: {call: "for (;;) {}", expect: {returns: 1}}
    """
    source = "int one(void) { return 1; }\n"
    others = grade(checks, {"lab.c": source}, lab_files={"reference/lab.c": source}).others
    assert others.pop("typo").startswith("error: The lab's `call` does not compile, even with")
    assert others.pop("block").startswith("error: The lab's `call` must end in an expression")
    assert others == {}


SPY = """
    #include <stdlib.h>
    int length(const char *text) { return 0; }
    int spy(void) { return system("grep -rqs 'sec''ret-[0-9]' ../app ../run ../tmp") == 0; }
"""


def test_no_open_check_can_find_a_hidden_call_or_an_expected_value(grade):
    checks = """
        a: {hidden: yes, call: 'length("secret-1")', expect: {returns: 0}}
        b: {hidden: yes, call: 'length("secret-2")', expect: {returns: 0}}
        c: {call: 'length("")', expect: {returns: secret-3}}
        spy: {call: spy(), expect: {returns: 0}}
        d: {hidden: yes, call: 'length("secret-4"); spy()', expect: {returns: 1}}
    """
    assert list(grade(checks, {"lab.c": SPY}).others) == ["c"]


def test_coverage_adds_up_the_calls(grade):
    source = "int sign(int n) {\n  if (n < 0)\n    return -1;\n  if (n > 0)\n    return 1;\n  return 0;\n}\n"
    checks = """
        a: {call: sign(-2), expect: {returns: -1}}
        b: {call: sign(0), expect: {returns: 0}}
    """
    assert grade(checks, {"lab.c": source}, mode=BuildMode.COVERAGE).uncovered == {
        "t": {"lab.c": [5]}
    }


@pytest.mark.parametrize(
    ("code", "last"),
    [
        ("f(1);", "f(1)"),
        ("g(\";\"); f(';') // a; b", "f(';')"),
        ("for (int i = 0; i < 3; i++) { g(); }\nx < y", "x < y"),
        ("int a[] = {1, 2}; vector<int>{1} == v", "vector<int>{1} == v"),
        ("g(); if (a) b(); else { c(); }", "if (a) b(); else { c(); }"),
        ("do { g(); } while (x);", "do { g(); } while (x)"),
        ("#include <set>\nstruct A { int a; }; [] { g(); return 1; }()", "[] { g(); return 1; }()"),
    ],
)
def test_the_last_statement_is_found(code, last):
    assert cut(code).last == last


@pytest.mark.parametrize("text", ["__import__('os')", "[" * 5000, "1 +", "{[1]: 2}", "-'a'", "\0"])
def test_what_is_no_value_stands_for_itself(text):
    assert repr(read_value(text)) == text


def test_only_a_set_may_come_in_any_order():
    assert shaped_like(read_value("unordered([2, 1])"), [1, 2]) == [1, 2]
    assert shaped_like(read_value("[2, 1]"), [1, 2]) != [1, 2]
    assert shaped_like(read_value("[1, 1]"), {1, 2}) != {1, 2}
