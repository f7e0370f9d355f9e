"""Prolog in a teacher's own lab: the judges of queries, bad input, replay and coverage."""

import re
import textwrap

import pytest

from labgrader.errors import InputError
from labgrader.grading.grader import Grader
from labgrader.grading.lab import load_lab
from labgrader.grading.runner import Conditions
from labgrader.grading.single import read_one
from labgrader.languages.base import BuildMode
from labgrader.sandbox import best_isolation

DOUBLE = "double(X, Y) :- Y is 2 * X.\n"
ASK = "load: {expect: builds}\ndouble: {query: 'double(2, Y)', expect: {solution: Y = 4}}"


@pytest.fixture
def prepare(tmp_path):
    def prepare(checks, source, mode=BuildMode.NORMAL):
        head = (
            "tasks:\n t:\n  language: prolog\n  source: a.pl\n  limits: {memory: 256}\n  checks:\n"
        )
        (tmp_path / "lab.yaml").write_text(head + textwrap.indent(textwrap.dedent(checks), "   "))
        (tmp_path / "in").mkdir()
        (tmp_path / "in/a.pl").write_bytes(source if isinstance(source, bytes) else source.encode())
        lab = load_lab(tmp_path)
        grader = Grader(lab, Conditions(best_isolation(), mode=mode))
        return grader, read_one(lab, tmp_path / "in")

    return prepare


@pytest.fixture
def grade(prepare):
    def grade(checks, source):
        grader, hand_in = prepare(checks, source)
        return {check.id[2:]: check for check in grader.grade(hand_in).result.checks}

    return grade


def test_each_judge_passes_and_fails(grade):
    cases = [
        ("n(X)", "solution: X = 1", "pass"),
        ("n(X)", "solution: {X: 2}", "fail"),
        ("n(X)", "solutions: [X = 2, X = 1]", "pass"),
        ("n(X)", "solutions: [X = 1]", "fail"),
        ("n(X)", "solutions: [X = 1, X = 2, X = 3]", "fail"),
        ("n(X) ; n(X)", "solutions: [X = 1, X = 2]", "fail"),
        ("n(3)", "solutions: []", "pass"),
        ("n(3)", "succeeds: no", "pass"),
        ("n(1)", "succeeds: no", "fail"),
        ("n(3)", "succeeds: yes", "fail"),
        ("absent(3)", "succeeds: no", "fail"),
        ("X = [1-a, -2.5, _]", "solution: {X: [1-a, -2.5, _]}", "pass"),
        ("X = f(1+2*3)", "solution: X = f((1+2)*3)", "fail"),
        ("X = f(X)", "solution: X = f(_)", "fail"),
        ("write(å), nl", "writes: å", "pass"),
        ("write(a)", "writes: b", "fail"),
        ("count(100)", "inferences: 400", "pass"),
        ("count(1000)", "inferences: 400", "fail"),
        ("assertz(seen), seen", "succeeds: yes", "pass"),
        ("seen", "succeeds: no", "pass"),
    ]
    checks = "\n".join(
        f"c{n}: {{query: '{q}', expect: {{{e}}}}}" for n, (q, e, _) in enumerate(cases)
    )
    source = ":- dynamic seen/0.\nn(1). n(2).\ncount(0) :- !.\ncount(N) :- M is N - 1, count(M).\n"
    found = [check.verdict.value for check in grade(checks, source).values()]
    assert [(q, e, v) for (q, e, _), v in zip(cases, found, strict=True)] == cases


@pytest.mark.parametrize(
    ("body", "said", "line"),
    [
        ("true,\n halt", "calls halt", 3),
        ("Y = 4, catch(halt, _, true)", "calls halt", 2),
        ("true,\n twice(X, Y)", "twice/2, which is not defined", 3),
        ("double(X, Z), Y is Z", "ran out of stack", 2),
        ("double(X, Y)", "30,000,000 inferences", 2),
        ("Y is X / 0, true", "raised an error", 2),
        ("atom_concat(ha, lt, Goal), Goal, Y = 4", "made Prolog end", None),
    ],
)
def test_a_goal_that_goes_wrong_fails_with_its_line(grade, body, said, line):
    checks = grade(ASK, f"% first\ndouble(X, Y) :- {body}.\n")
    assert checks["load"].verdict == "pass"
    assert checks["double"].verdict == "fail"
    assert said in checks["double"].summary
    place = checks["double"].evidence.location
    assert (place and place.line) == line


@pytest.mark.parametrize(
    ("second", "rest"),
    [
        ("broken(X :- true.", "skipped"),
        ("a :- b. c, d.", "skipped"),
        (":- halt.", "pass"),
        (":- initialization(halt(0)).", "pass"),
        ("loop :- loop. :- loop.", "pass"),
    ],
)
def test_a_bad_load_fails_with_its_line(grade, second, rest):
    checks = grade(ASK, f"% första\r{second}\r{DOUBLE}".encode("latin-1"))
    assert (checks["load"].verdict, checks["load"].evidence.location.line) == ("fail", 2)
    assert checks["double"].verdict == rest


@pytest.mark.parametrize(
    ("source", "line", "said"),
    [
        ("a(1)\na(2).", 1, "A full stop seems"),
        ("a(1).\nb(X) :-\n  a(X)  % done.\n\n% next\nc('.') :- a(_).", 3, "A full stop seems"),
        ("a(1).\nb(X) :-\n  a(X)\n", 3, "A full stop seems"),
        ("b(X) :-\n  X is\n    1 + 2\n  a(X).", 3, "A comma seems"),
        ("b(X) :-\n  a(X).\n  a(X), a(X).", 2, "use a comma"),
        ("b(X) :-\n  a(X),\nc(X) :- a(X).", 2, "use a full stop"),
        ("b([1,\n  2\n  3]).", 2, "closing bracket"),
        ("a(1).\nb(X) :- a(X) a(X).", 2, "A comma or a full stop may"),
        ("a(1).\nb(X) :- a(X)).", 2, "a.pl:2: Syntax error"),
    ],
)
def test_a_slip_in_punctuation_is_explained_at_its_line(grade, source, line, said):
    load = grade("load: {expect: builds}", source)["load"]
    assert said in load.summary and load.evidence.location.line == line


def test_codes_are_shown_as_text_only_where_text_is_codes(grade):
    checks = """
        codes: {query: 'set_prolog_flag(double_quotes, codes), n(X)', expect: {solution: X = 1}}
        plain: {query: n(X), expect: {solution: X = 1}}
    """
    found = grade(checks, "n([[72,105], [40,50], '[72,105]']).")
    assert """X = ["Hi",[40,50],'[72,105]']""" in found["codes"].summary
    assert "X = [[72,105]," in found["plain"].summary


@pytest.mark.parametrize(
    ("check", "source"),
    [
        ("query: a, expect: succeeds", "a :- atom_length(_, _)."),
        ("query: '_X', expect: succeeds", "a."),
        ("query: a, expect: succeeds", "a :- listing(b), fail.\nb :- halt."),
        ("query: a, expect: succeeds", "a :- catch(b, E, print_message(error, E)), fail."),
        (
            "query: a, expect: succeeds",
            ":- initialization(b).\n:- consult(none).\n:- X is Y.\na:-b.",
        ),
        ("send: '1.', expect: {number: 2}", "main :- read(X), Z is Y + X."),
        ("send: '1.', expect: {number: 2}", "start :- true."),
        ("send: '1.', expect: {number: 2}", ":- initialization(main).\nmain :- b."),
    ],
)
def test_nothing_of_ours_shows(grade, check, source):
    found = grade(f"c: {{{check}}}", source)["c"]
    assert found.verdict == "fail"
    shown = found.model_dump_json()
    assert not re.search(r"labgrader|/box|/app|/run/|harness|terminal\.pl|-g main", shown), shown


def test_printing_and_reading_leave_the_protocol_alone(grade):
    noise = """format(user_error, '{"died": 1}~n', []), writeln('{}'), told, read(_), get_char(_)"""
    source = f"noise :- {noise}.\n:- noise.\n:- fail.\ndouble(X, Y) :- noise, Y is 2 * X.\n"
    checks = grade(ASK, source.replace("\n", "\r\n").encode("utf-16"))
    assert [check.verdict for check in checks.values()] == ["pass", "pass"]
    assert any("a.pl:3" in note for note in checks["load"].notes)


def test_steps_share_a_run_and_replay_repeats_it(prepare):
    checks = """
        c:
          steps:
            - query: assertz(n(3))
            - {query: n(X), expect: {solutions: [X = 1]}}
    """
    grader, hand_in = prepare(checks, ":- dynamic n/1.\nn(1).\n")
    evidence = grader.grade(hand_in).result.checks[0].evidence
    assert evidence.turns[-1].printed == "X = 1 ;\nX = 3 ;\nfalse."
    with grader.runner("t", hand_in.choices["t"].bundles[0]) as runner:
        assert tuple(runner.program.replay(evidence)) == evidence.turns


@pytest.mark.parametrize(
    "start", ["", ":- initialization(main).", ":- initialization(main, main)."]
)
def test_a_program_on_a_terminal(grade, start):
    checks = "load: {expect: builds}\nsum: {send: '21.', expect: {number: 42}}"
    source = f"{start}\nmain :- read(X), Y is 2 * X, writeln(Y), halt.\n"
    assert [check.verdict for check in grade(checks, source).values()] == ["pass", "pass"]


def test_on_a_terminal_only_an_error_in_main_is_a_crash(grade):
    source = (
        ":- initialization(absent).\n:- initialization(main).\nunused(Singleton).\n"
        "main :- read(X), Y is 2 * X, writeln(Y)."
    )
    found = grade(
        "a: {send: '4.', expect: {number: 8}}\nb: {send: x., expect: {number: 0}}", source
    )
    assert found["a"].verdict == "pass" and "uncaught exception" in found["b"].summary
    assert "Singleton" not in found["b"].evidence.turns[0].printed


def test_a_bare_list_loads_the_helper_that_it_names(prepare, tmp_path):
    source = "[help].\nmain :- read(X), double(X, Y), writeln(Y).\n"
    grader, _ = prepare("c: {send: '4.', expect: {number: 8}}", source)
    (tmp_path / "in/help.pl").write_text(DOUBLE)
    assert grader.grade(read_one(grader.lab, tmp_path / "in")).result.checks[0].verdict == "pass"


def test_clauses_never_entered(prepare):
    grader, hand_in = prepare(
        ASK, DOUBLE + "unused(1).\n:- use_module(library(lists)).\n", BuildMode.COVERAGE
    )
    assert grader.grade(hand_in).uncovered == {"t": {"a.pl": [2]}}


@pytest.mark.parametrize("answer", ["X = f(", "X = Hello", "5"])
def test_a_malformed_expectation_is_refused_with_its_line(prepare, answer):
    with pytest.raises(InputError, match=r"lab\.yaml:7"):
        prepare(f"c: {{query: n(X), expect: {{solution: {answer}}}}}", "")
