from types import SimpleNamespace

import pytest

from labgrader.api import Fail, Review
from labgrader.languages.base import Bundle
from specs.wordgames.judge.wordchain import uses_containers

QUEUE = "queue<int> q; q.push(1); q.pop();"


def verdict(body, before=""):
    source = f"using namespace std;\n{before}\nint main() {{ {QUEUE} {body} }}"
    trial = SimpleNamespace(
        program=SimpleNamespace(bundle=Bundle("a.cpp", {"a.cpp": source.encode()}), session=None)
    )
    try:
        uses_containers(trial, ("stack", "queue"))
    except (Fail, Review) as finding:
        return type(finding)
    return None


@pytest.mark.parametrize(
    ("body", "before"),
    [
        ("std::stack<int> s; s.push(1); s.pop();", ""),
        ("S s; s.emplace(1); s.pop();", "using T = stack<int>; typedef T S;"),
        ("queue<stack<int>> c; auto s = c.front(); s.pop(); c.back().push(1);", ""),
        ("queue<stack<int>> c; c.emplace().push(1); c.front().pop();", ""),
        ("stack<int> s; s.push(1); f(s);", "void f(stack<int>& t) { t.pop(); }"),
        ("P p; p.words.push(1); p.words.pop();", "struct P { stack<int> words; };"),
        ("auto s = f(); s.push(1); s.pop();", "stack<int> f() { return {}; }"),
        ("auto* s = new stack<int>; s->push(1); (*s).pop();", ""),
        ("vector<stack<int>> v; for (auto& s : v) s.pop(); v[0].push(1);", ""),
        ("A().run();", "class A { public: void run(); stack<int> s; };\n"
         "void A::run() { s.push(1); this->s.pop(); }"),
        ("auto f = [](stack<int> s) { s.push(1); s.pop(); };", ""),
        ("", "struct G { G() { s.push(1); s.pop(); } stack<int> s; } g;"),
    ],
)  # fmt: skip
def test_a_real_use_passes(body, before):
    assert verdict(body, before) is None


@pytest.mark.parametrize(
    ("body", "before"),
    [
        ("// stack<int> s; s.push(1); s.pop();\n", ""),
        ("stack<int> unused; vector<int> v; v.push_back(1);", ""),
        ("stack<int> s; s.push(1);", ""),
        ("", "void never() { stack<int> s; s.push(1); s.pop(); }"),
        ("stack s; s.push(1); s.pop();", "struct stack { void push(int); void pop(); };"),
        ("{ stack<int> s; } { queue<int> s; s.push(1); s.pop(); }", ""),
        ("\n#if 0\nstack<int> s; s.push(1); s.pop();\n#endif\n", ""),
    ],
)
def test_a_mere_mention_fails(body, before):
    assert verdict(body, before) is Fail


@pytest.mark.parametrize(
    ("body", "before"),
    [
        ("stack<int> s; s.push(1); f(s);", "template <class T> void f(T t) { t.pop(); }"),
        ("S s; s.push(1); s.pop();", "#define S stack<int>"),
        ("S s; s.push(1); s.pop();", "struct S : stack<int> {};"),
    ],
)
def test_a_type_that_cannot_be_followed_asks_for_review(body, before):
    assert verdict(body, before) is Review
