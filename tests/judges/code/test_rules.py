"""`forbids` and `uses`. The tables call the judges on unbuilt source, since they run nothing."""
# ruff: noqa: E501

import textwrap

import pytest
import yaml
from pydantic import ValidationError

from labgrader.api import Fail, GraderError, Program, Review, Trial
from labgrader.judges.code.rules import SourceRules, forbids, uses
from labgrader.languages.base import BuildContext, Bundle
from labgrader.spec.models import Task

MAINS = {"python": "a.py", "c": "a.c", "cpp": "a.cpp", "java": "A.java"}


def verdict(judge, language, rules, source, **others):
    files = {MAINS[language]: source, **{n.replace("_", "."): t for n, t in others.items()}}
    bundle = Bundle(MAINS[language], {n: textwrap.dedent(t).encode() for n, t in files.items()})
    checks = {"c": {"scenarios": [{"expect": {"builds": {}}}]}}
    task = Task.model_validate({"language": language, "source": "a", "checks": checks})
    program = Program(BuildContext(bundle, task, None, {}), [], language=language)
    settings = SourceRules.model_validate(yaml.load(f"{{{rules}}}", yaml.BaseLoader))
    try:
        judge(Trial(program, task.checks["c"].scenarios[0], "", {}), settings)
    except Fail:
        return "fail"
    except Review:
        return "review"
    return "pass"


def cases(table):
    return pytest.mark.parametrize(("rules", "wanted", "source"), table)


@cases([
    ("calls: sorted", "fail", "x = sorted([2, 1])"),
    ("calls: sorted", "fail", "order = sorted\norder([2])"),
    ("calls: sorted", "fail", "list(map(sorted, [[1]]))"),
    ("calls: sorted", "fail", "import builtins as b\nb.sorted([])"),
    ("calls: sorted", "fail", "from builtins import sorted as s\ns([])"),
    ("calls: sorted", "fail", 'print(f"{sorted([1])}")'),
    ("calls: sorted", "fail", "def f(x, key=sorted): pass"),
    ("calls: sorted", "fail", "class A:\n  def sorted(self): return sorted(self.x)"),
    ("calls: sorted", "fail", "def g():\n  sorted = 1\ndef f(x): return sorted(x)"),
    ("calls: sorted", "pass", "# sorted(x)\n'''sorted(x)'''\nprint('sorted(x)')"),
    ("calls: sorted", "pass", "def f(x): return sorted(x)\ndef sorted(x): return x"),
    ("calls: sorted", "pass", "def f(x):\n  sorted = False\n  while not sorted: sorted = True"),
    ("calls: sorted", "pass", "def f(sorted, *, g=1): return sorted(g)"),
    ("calls: sorted", "pass", "def f(a): print(a.sorted, sorted=1)"),
    ("calls: sorted", "pass", "[sorted for sorted in 'ab']"),
    ("calls: sorted", "pass", "for a, (b, sorted) in []: print(sorted)"),
    ("calls: sorted", "pass", "with open('a') as sorted: print(sorted)"),
    ("calls: sum", "fail", "sum = sum([1, 2])"),
    ("calls: sum", "pass", "sum = 0\nfor x in [1]: sum += x\nprint(sum)"),
    ("calls: sum", "pass", "def f():\n  global sum\n  sum = 0\nf()\nprint(sum)"),
    ("calls: max", "pass", "for i in [1, 2]:\n  if i > 1 and i > max: pass\n  max = i"),
    ("calls: max", "pass", "def f(*max: int, **min): return max"),
    ("calls: list", "pass", "def f(a: list[int]) -> list: return isinstance(a, list)"),
    ("calls: builtins.eval", "pass", "def f(model): model.eval()"),
    ("calls: sort", "fail", "def sort(x): x.sort()"),
    ("calls: list.sort", "fail", "def f(x): x.sort()"),
    ("calls: sort", "pass", "class B:\n  def sort(self): pass\n  def f(self): self.sort()"),
    ("calls: sort", "pass", "class B:\n  def sort(self): pass\nb = B()\nb.sort()\nB().sort()"),
    ("calls: sort", "fail", "class B:\n  def __init__(self): self.x = []\n  def sort(self): self.x.sort()"),
    ("calls: sort", "review", "class B:\n  def sort(self): pass\ndef f(b): b.sort()"),
    ("calls: math.sqrt", "fail", "import math as m\nm.sqrt(2)"),
    ("calls: math.sqrt", "fail", "import math\nm = math\nm.sqrt(2)"),
    ("calls: math.sqrt", "fail", "from math import *\nsqrt(2)"),
    ("calls: sqrt", "fail", "from math import sqrt as root\nroot(2)"),
    ("calls: math.sqrt", "pass", "from math import *\ndef sqrt(x): return x\nsqrt(2)"),
    ("calls: math.sqrt", "pass", "import cmath, math\ncmath.sqrt(math.pi)"),
    ("calls: numpy.append", "pass", "import numpy\nx = []\nx.append(1)"),
    ("imports: numpy", "fail", "def f():\n  import numpy.linalg as la"),
    ("imports: os.path", "fail", "from os import path"),
    ("imports: os.path", "fail", "import os\nos.path.join('a')"),
    ("imports: numpy", "fail", "np = __import__('numpy')"),
    ("imports: re", "pass", "import readline\nre = 'import re'"),
    ("types: dict", "fail", "x = {1: 2}"),
    ("types: [set, dict]", "pass", "x = [f'{1}']"),
    ("recursion: yes", "fail", "def f(n): return n and f(n - 1)"),
    ("recursion: yes", "fail", "def f(n): return g(n)\ndef g(n): return f(n)"),
    ("recursion: yes", "fail", "f = lambda n: n and f(n - 1)"),
    ("recursion: yes", "fail", "def f(x): return sum(map(f, x))"),
    ("recursion: yes", "fail", "class A:\n  def f(self): self.f()"),
    ("recursion: yes", "pass", "def f(n):\n  def f(m): return m\n  return f(n)"),
    ("recursion: yes", "pass", "class A:\n  def __init__(self): self.x = []\n  def pop(self): self.x.pop()"),
    ("recursion: yes", "pass", "class A(B):\n  def __init__(self): super().__init__()"),
    ("recursion: yes", "pass", "def pop(x): return x.pop()"),
    ("recursion: yes", "fail", "class A:\n  def size(self): return self.rest.size()"),
    ("recursion: yes", "review", "class A:\n  def insert(self): return self.rest.insert()"),
    ("loops: yes", "fail", "x = [i for i in 'ab']"),
    ("loops: [for, while]", "pass", "x = [i for i in 'for while']"),
    ("loops: yes, within: f", "pass", "def f(): pass\nfor i in 'a': f()"),
    ("loops: yes, within: f", "fail", "def g():\n  while 1: pass\ndef f(): g()"),
    ("loops: yes, within: f", "pass", "class N:\n  def p(self):\n    while 1: pass\ndef f(): N()"),
    ("calls: sorted, within: f", "fail", "s = sorted\ndef f(x): return s(x)"),
    ("loops: yes, within: f", "fail", "def g(): pass"),
    ("pattern: '$X[::-1]'", "fail", "def f(x): return x.strip()[::-1]"),
    ("pattern: '$X[::-1]'", "pass", "def f(x): return x[::2]  # x[::-1]"),
    ("pattern: 'global $X'", "fail", "def f():\n  global total"),
    ("pattern: {kind: lambda}", "fail", "f = lambda: 1"),
])  # fmt: skip
def test_python(rules, wanted, source):
    assert verdict(forbids, "python", rules, source) == wanted


def test_python_follows_the_students_own_modules():
    own = "def sorted(x): return x"
    assert (
        verdict(forbids, "python", "calls: sorted", "from b import *\nsorted(1)", b_py=own)
        == "pass"
    )
    assert verdict(forbids, "python", "calls: sorted", "import b\nb.sorted(1)", b_py=own) == "pass"
    assert verdict(forbids, "python", "imports: heapq", "import heapq", heapq_py=own) == "pass"
    passed_on = "from math import sqrt as r"
    assert (
        verdict(forbids, "python", "calls: sqrt", "from b import r\nr(1)", b_py=passed_on) == "fail"
    )


STD = "using namespace std;\n"


@cases([
    ("types: std::vector", "fail", "struct A { std::vector<int> v; };"),
    ("types: std::vector", "fail", STD + "template <class T> struct A { vector<T> v; };"),
    ("types: std::vector", "fail", "using std::vector; vector<int> v;"),
    ("types: std::vector", "fail", STD + "void f() { vector v{1, 2}; }"),
    ("types: std::vector", "fail", "namespace s = std; s::vector<int>::iterator i;"),
    ("types: std::vector", "fail", "struct A : private ::std::pmr::vector<int> {};"),
    ("types: std::vector", "fail", "#define ROW(T) std::vector<T>\nROW(int) r;"),
    ("types: std::vector", "fail", STD + "struct A { vector<int> vector; };"),
    ("types: std::vector", "fail", "struct vector {}; std::vector<int> v;"),
    ("types: std::vector", "pass", '#include <vector>\n// std::vector<int>\nauto s = "std::vector";'),
    ("types: std::vector", "pass", "#if 0\nstd::vector<int> v;\n#else\nint v;\n#endif"),
    ("types: std::vector", "pass", STD + "template <class T> struct vector {}; vector<int> v;"),
    ("types: std::vector", "pass", "namespace my { template <class T> class vector {}; } my::vector<int> v;"),
    ("types: std::vector", "pass", "using std::vector; int x;"),
    ("types: std::array", "pass", STD + "struct A { A() : array(0) { array[0] = this->array[1]; } int *array; };"),
    ("types: std::list", "pass", STD + "struct A { N *list; void f(); }; void A::f() { delete list; }"),
    ("types: std::stack", "pass", STD + "struct A { A(const A &stack) { n = stack.n; } void f(A stack); };"),
    ("types: std::set", "pass", STD + "struct A { void set(int); void f() { set(1); } };"),
    ("types: std::list, within: A", "fail", "template <class U> using L = std::list<U>; struct A { L<int> l; };"),
    ("types: std::list, within: A", "fail", "typedef std::list<int> L; struct B { L l; }; struct A { B b; };"),
    ("types: std::list, within: A", "fail", "#define L std::list\nstruct A { L<int> l; };"),
    ("types: std::list, within: A", "fail", "struct A { void f(); }; void A::f() { std::list<int> l; }"),
    ("types: std::list, within: A", "pass", "struct A {}; int main() { std::list<A> l; }"),
    ("calls: std::sort", "fail", "void f(V &v) { sort(v.begin(), v.end()); }"),
    ("calls: std::sort", "fail", STD + "void sort(V &v) { sort(v.begin(), v.end()); }"),
    ("calls: std::sort", "pass", STD + "void sort(int *a, int n) {} void f() { sort(0, 0); }"),
    ("calls: sort", "pass", "void sort(int a, int b = 0); void f() { sort(1); } void sort(int a, int b) {}"),
    ("calls: sort", "pass", "struct A { void sort() {} }; void f(A &a, A *b) { a.sort(); b->sort(); }"),
    ("calls: sort", "fail", "struct A { std::list<int> l; void sort() { l.sort(); } };"),
    ("calls: sort", "pass", "void f() { auto sort = [](int) {}; sort(1); }"),
    ("calls: std::make_unique", "fail", "auto p = std::make_unique<int[]>(3);"),
    ("calls: new", "fail", "int *p = new int;"),
    ("imports: math.h", "fail", "#include <cmath>"),
    ("imports: algorithm", "review", "#include <bits/stdc++.h>"),
    ("imports: <vector>", "pass", "/* #include <vector> */\n#include <string>"),
    ("recursion: yes", "fail", "int f(int n) { return n ? f(n - 1) : 0; }"),
    ("recursion: yes", "fail", "struct N { N *next; int size() { return next->size(); } };"),
    ("recursion: yes", "fail", "struct N { std::unique_ptr<N> n; int size() { return n->size(); } };"),
    ("recursion: yes", "fail", "template <class T> struct A { void f(); }; template <class T> void A<T>::f() { f(); }"),
    ("recursion: yes", "pass", "int f(int a, int b) { return a; } int f(int a) { return f(a, 0); }"),
    ("recursion: yes", "pass", "struct A { std::vector<int> v; int size() { return v.size(); } };"),
    ("recursion: yes", "pass", "struct B { void f() {} }; struct A : B { void f() { B::f(); } };"),
    ("recursion: yes", "pass", "struct A { void swap(A &o) { std::swap(n, o.n); } int n; };"),
    ("recursion: yes", "fail", "struct E { virtual int f() = 0; }; struct N : E { E *e; int f() { return e->f(); } };"),
    ("recursion: yes", "review", "void f(int a) {} void f(double a) { f(1); }"),
    ("loops: for", "fail", "void f(V v) { for (auto x : v) {} }"),
    ("loops: yes", "fail", "#define REP(i, n) for (int i = 0; i < n; i++)\n"),
    ("loops: yes", "pass", "#define SAY(x) do { puts(x); } while (0)\n"),
    ("pattern: 'goto $L'", "fail", "void f() { a: goto a; }"),
    ("pattern: 'using namespace std'", "fail", STD),
])  # fmt: skip
def test_cpp(rules, wanted, source):
    assert verdict(forbids, "cpp", rules, source) == wanted


@cases([
    ("calls: strlen", "fail", "int f(char *s) { return strlen(s); }"),
    ("calls: strlen", "fail", "int strlen(); int f(char *s) { return strlen(s); }"),
    ("calls: strlen", "fail", "#define LEN strlen\nint f(char *s) { return LEN(s); }"),
    ("calls: strlen", "fail", "void f(void) { unsigned long (*g)(const char *) = strlen; }"),
    ("calls: strlen", "pass", 'static int strlen(char *s) { return 0; } int n(void) { return strlen("strlen(s)"); }'),
    ("calls: free", "pass", "struct A { int free; }; int f(struct A *a) { int free = a->free; return free; }"),
    ("calls: free", "pass", "struct A { void (*free)(int); }; void f(struct A *a) { a->free(1); }"),
    ("imports: string.h", "fail", "#  include <string.h>\n"),
    ("recursion: yes", "fail", "int g(int); int f(int n) { return g(n); } int g(int n) { return f(n); }"),
    ("recursion: yes", "pass", "int f(int new) { int class = new; return class; }"),
    ("loops: while", "fail", "void f(void) { do {} while (1); }"),
    ("pattern: 'free($X)'", "fail", "void f(int *p) { if (p) free(p); }"),
    ("pattern: '$A[$I]'", "pass", "int f(int *p) { int a[3]; return *(p + 1); }"),
])  # fmt: skip
def test_c(rules, wanted, source):
    assert verdict(forbids, "c", rules, source) == wanted


UTIL = "import java.util.*;\n"


@cases([
    ("calls: Arrays.sort", "fail", UTIL + "class A { void f(int[] a) { Arrays.sort(a); } }"),
    ("calls: java.util.Arrays.sort", "fail", UTIL + "class A { void sort(int[] a) { Arrays.sort(a); } }"),
    ("calls: Arrays.sort", "fail", "class A { void f(int[] a) { java.util.Arrays.sort(a); } }"),
    ("calls: Arrays.sort", "fail", "import static java.util.Arrays.*; class A { void f() { sort(a); } }"),
    ("calls: Math.abs", "fail", "class A { void f() { g(Math::abs); } }"),
    ("calls: sort", "fail", UTIL + "class A { List<A> l; void sort(Object o) { l.sort(null); } }"),
    ("calls: sort", "pass", 'class A { void sort() {} void f(A a) { sort(); a.sort(); new A().sort(); } String s = "sort()"; }'),
    ("calls: Arrays.sort", "pass", "class Arrays { static void sort() {} } class A { void f() { Arrays.sort(); } }"),
    ("calls: String.split", "fail", "class A { void f(String s) { s.split(s); } }"),
    ("calls: String.split", "review", "class A { void f(String s) { s.trim().split(s); } }"),
    ("types: java.util.ArrayList", "fail", UTIL + "class A { Object o = new ArrayList<>(); }"),
    ("types: ArrayList", "fail", "class A { java.util.ArrayList<String> l; }"),
    ("types: java.util.Stack", "pass", UTIL + "class Stack {} class A { Stack s = new Stack(); }"),
    ("types: java.util.Map", "fail", UTIL + "class A { Object o = Map.of(); }"),
    ("imports: java.util.ArrayList", "fail", UTIL + "class A { ArrayList<A> l; }"),
    ("imports: java.util.ArrayList", "pass", UTIL + "class A { Scanner s; }"),
    ("imports: java.util", "fail", "class A { java.util.List<A> l; }"),
    ("imports: java.util.stream", "pass", UTIL + "class A { Scanner s; }"),
    ("imports: java.util", "pass", "class A { String s = String.valueOf(1); }"),
    ("recursion: yes", "fail", "class A { static int f(int n) { return A.f(n - 1); } }"),
    ("recursion: yes", "fail", "class A { A next; int size() { return next.size(); } }"),
    ("recursion: yes", "pass", "class A { int f(int n) { return f(n, 0); } int f(int n, int m) { return 0; } }"),
    ("recursion: yes", "pass", UTIL + "class A { List<A> l; int size() { return this.l.size(); } }"),
    ("recursion: yes", "pass", "class A { public String toString() { return super.toString(); } }"),
    ("recursion: yes", "pass", "class A { int size; int size() { return size; } }"),
    ("recursion: yes", "pass", "class A { public String toString() { var b = new StringBuilder(); return b.toString(); } }"),
    ("loops: yes, within: A.f", "fail", "class A { void f() { g(); } void g() { for (int i : a) {} } }"),
    ("loops: yes, within: A.f", "pass", "class A { void f() { A.h(); } static void h() {} void g() { while (true) {} } }"),
    ("pattern: 'System.exit($$$)'", "fail", "class A { void f() { System.exit(1); } }"),
])  # fmt: skip
def test_java(rules, wanted, source):
    assert verdict(forbids, "java", rules, source) == wanted


@cases([
    ("recursion: yes, within: f", "pass", "def go(n): return go(n)\ndef f(n): return go(n)"),
    ("recursion: yes, within: f", "fail", "def unused(n): return unused(n)\ndef f(n): return n"),
    ("recursion: yes, within: [f, g]", "fail", "def f(n): return f(n)\ndef g(n): return n"),
    ("recursion: yes", "fail", "def f(n): return 'f(n)'  # f(n)"),
    ("calls: [map, filter]", "fail", "map(str, [])"),
    ("calls: 'map|filter'", "pass", "filter(str, [])"),
    ("calls: sorted", "fail", "def sorted(x): pass\nsorted(1)"),
    ("calls: helper", "review", "def helper(x): pass\nhelper(1)"),
    ("functions: helper, within: f", "pass", "def helper(x): pass\ndef f(): helper(1)"),
    ("functions: helper", "fail", "def helper(x): helper(x)"),
    ("loops: while", "fail", "for i in 'a': pass"),
    ("imports: math", "pass", "from math import pi"),
])  # fmt: skip
def test_uses(rules, wanted, source):
    assert verdict(uses, "python", rules, source) == wanted


@pytest.mark.parametrize("pattern", ["'for ('", "{kind: no_such_kind}", "{nonsense: 1}"])
def test_a_bad_pattern_is_the_labs_fault(pattern):
    with pytest.raises(GraderError, match="pattern"):
        verdict(forbids, "python", f"pattern: {pattern}", "x = 1")


def test_a_rule_must_name_something():
    with pytest.raises(ValidationError, match="names no rule"):
        SourceRules.model_validate({"within": "f", "loops": "no"})


def test_provided_and_unused_files_are_not_read_and_the_line_is_shown(grade):
    checks = """
        own: {expect: {forbids: {calls: sorted}}}
        course: {expect: {forbids: {calls: helper.order}}}
    """
    helper = "def order(x): return sorted(x)\n"
    files = {"lab.py": "# åäö\nfrom helper import order\norder([])\n", "helper.py": helper}
    found = grade(
        checks, {**files, "old.py": "sorted([])"}, "provided: helper.py", {"helper.py": helper}
    )
    assert found.others == {
        "course": "fail: lab.py:3 calls `helper.order`, which is not allowed here."
    }
    assert found["course"].evidence.location.text == "order([])"
