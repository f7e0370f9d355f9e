"""JUnit XML, in the shape that GitLab and GitHub's test reporters all read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import groupby
from xml.etree import ElementTree

from labgrader.reports.plain import explanation, part_explanation
from labgrader.results import CheckResult, Kind, Part, Result, Source, Verdict
from labgrader.text import printable


def junit_xml(result: Result, in_repository: Mapping[str, str] | None = None) -> str:
    """A suite for each task, and a case for each check and for each of its parts.

    `in_repository` turns a submission's paths into the repository's.
    """
    root = ElementTree.Element("testsuites", name=printable(result.lab), time="0")
    sources = {source.task: source for source in result.sources}
    for task, checks in groupby(result.checks, key=lambda check: check.task):
        suite = ElementTree.SubElement(root, "testsuite", name=task, time="0")
        for check in checks:
            suite.extend(list(_cases(check, sources.get(task), in_repository or {})))
        _add_counts(suite)
    _add_counts(root)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _cases(
    check: CheckResult, source: Source | None, paths: Mapping[str, str]
) -> Iterator[ElementTree.Element]:
    def case(of: CheckResult | Part, group: str, name: str, text: str) -> ElementTree.Element:
        element = ElementTree.Element("testcase", classname=group, name=name, time="0")
        place = of.evidence.location if of.evidence else None
        if where := place or source:
            element.set("file", paths.get(where.path, where.path))
            element.set("line", str(place.line if place else 1))
        if of.verdict is not Verdict.PASS:
            tag, prefix = _state(check, of.verdict)
            child = ElementTree.SubElement(element, tag, message=prefix + of.summary)
            # GitLab would take this mark in a student's output for an attachment.
            child.text = prefix + text.replace("[[ATTACHMENT|", "[ [ATTACHMENT|")
        return element

    yield case(check, check.task, check.id, explanation(check))
    seen: Counter[str] = Counter()
    for part in check.parts:
        seen[part.name] += 1  # of cases with one name, GitLab keeps only the first
        name = part.name if seen[part.name] == 1 else f"{part.name} ({seen[part.name]})"
        yield case(part, check.id, name, part_explanation(part))


def _state(check: CheckResult, verdict: Verdict) -> tuple[str, str]:
    """The element for a check or part that does not pass, and what its message starts with.

    Only what changes the exit code shows as a failure, so that CI's two signals agree.
    """
    if verdict in (Verdict.ERROR, Verdict.SKIPPED):
        return verdict.value, ""
    if Verdict.REVIEW in (verdict, check.verdict):
        return "skipped", "review: "
    return ("failure", "") if check.kind is Kind.REQUIRED else ("skipped", f"{check.kind.value}: ")


def _add_counts(element: ElementTree.Element) -> None:
    tags = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for key, tag in tags.items():
        element.set(key, str(len(element.findall(f".//{tag}"))))
