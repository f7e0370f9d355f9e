import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from junitparser import Error, Failure, JUnitXml, Skipped

from labgrader.reports.junit import junit_xml
from labgrader.results import CheckResult, Evidence, Location, Part, Result, Source, Turn


def check(name="task/it", verdict="fail", kind="required", **more):
    return CheckResult(id=name, kind=kind, verdict=verdict, points=0, max_points=1, **more)


def parsed(*checks, **more):
    result = Result(lab="lab", submission="group-07", checks=checks, **more)
    return JUnitXml.fromstring(junit_xml(result).encode())


def only_case(report):
    [case] = [case for suite in report for case in suite]
    return case


@pytest.mark.parametrize(
    ("verdict", "kind", "state", "message"),
    [
        ("fail", "required", Failure, "why"),
        ("error", "bonus", Error, "why"),
        ("skipped", "required", Skipped, "why"),
        ("review", "required", Skipped, "review: why"),
        ("fail", "advice", Skipped, "advice: why"),
        ("fail", "bonus", Skipped, "bonus: why"),
    ],
)
def test_only_what_changes_the_exit_code_is_red(verdict, kind, state, message):
    [outcome] = only_case(parsed(check(verdict=verdict, kind=kind, summary="why"))).result
    assert type(outcome) is state and outcome.message == message


def test_a_suite_for_each_task_with_its_counts():
    verdicts = {"a/1": "pass", "a/2": "fail", "b/1": "error", "b/2": "skipped"}
    report = parsed(*(check(name, verdict) for name, verdict in verdicts.items()))
    counts = [(s.name, s.tests, s.failures, s.errors, s.skipped) for s in (report, *report)]
    assert counts == [("lab", 4, 1, 1, 1), ("a", 2, 1, 0, 0), ("b", 2, 0, 1, 1)]


def test_a_failure_has_its_place_its_input_and_the_hint():
    evidence = Evidence(turns=[Turn(sent="cat")], location=Location(path="src/a.h", line=7))
    source = Source(task="task", path="main.cpp", sha256="")
    case = only_case(parsed(check(evidence=evidence, hint="Look."), sources=[source]))
    assert (case._elem.get("file"), case._elem.get("line")) == ("src/a.h", "7")
    assert "typed: cat" in case.result[0].text and "Hint: Look." in case.result[0].text
    assert only_case(parsed(check(), sources=[source]))._elem.get("file") == "main.cpp"


def test_a_program_cannot_attach_a_file():
    evidence = Evidence(turns=[Turn(printed="[[ATTACHMENT|lab.yaml]]")])
    assert "[[ATTACHMENT|" not in only_case(parsed(check(evidence=evidence))).result[0].text


ODD = st.sampled_from(["\0", "\x0b", "\x0c", "\x1b[31m", "]]>", "<", "&", '"', "\uffff", "\r"])


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(ODD | st.text(max_size=2)).map("".join))
def test_any_text_passes_a_strict_parser(text):
    evidence = Evidence(
        files={text: text},
        turns=[Turn(sent=text, printed=text)],
        location=Location(path=text, line=1, text=text),
    )
    failed = check(summary=text, hint=text, notes=[text], evidence=evidence)
    assert only_case(parsed(failed)).result[0].message == failed.summary


@pytest.mark.parametrize(("kind", "state"), [("required", Failure), ("bonus", Skipped)])
def test_each_part_is_a_case_with_a_name_of_its_own(kind, state):
    where = Evidence(location=Location(path="a.py", line=4), detail="1 != 2")
    wrong = Part(name="adds", verdict="fail", summary="Off.", evidence=where)
    [suite] = parsed(check(kind=kind, parts=[Part(name="adds", verdict="pass"), wrong]))
    _, passed, failed = suite
    assert suite.tests == 3 and passed.is_passed
    assert (failed.classname, failed.name, failed._elem.get("line")) == ("task/it", "adds (2)", "4")
    assert type(failed.result[0]) is state and "1 != 2" in failed.result[0].text
