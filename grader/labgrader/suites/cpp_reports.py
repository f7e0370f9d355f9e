"""Reading the XML reports of doctest and Catch2, which name things alike."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import PurePosixPath
from xml.etree import ElementTree

from labgrader.suites.results import Failure


def text_in(element: ElementTree.Element | None) -> str:
    """All the text within an element; empty if there is none."""
    return "" if element is None else "".join(element.itertext()).strip()


def first_failure(report: ElementTree.Element, files: Mapping[str, object]) -> Failure:
    """The first failed assertion or stray exception."""
    parents = {child: parent for parent in report.iter() for child in parent}
    for each in report.iter():
        is_error = each.tag == "Message" and "ERROR" in each.get("type", "")
        if each.tag == "Expression" and each.get("success") == "false":
            failure = _assertion(each)
        elif each.tag == "Exception" and parents[each].tag != "Expression":
            failure = Failure(kind="an exception", message=text_in(each))
        elif each.tag == "Failure" or is_error:
            failure = Failure(message=text_in(each))
        else:
            continue
        file = PurePosixPath(each.get("filename", "")).name
        own = next((name for name in files if PurePosixPath(name).name == file), file)
        frames = ((own, int(each.get("line", 0))),) if file else ()
        infos = [text_in(info) for info in report.iter("Info")][:3]
        return failure.model_copy(
            update={"frames": frames, "message": "\n".join([failure.message, *infos])}
        )
    return Failure(message="The framework counts it as failed.")


def _assertion(expression: ElementTree.Element) -> Failure:
    macro, written, values, thrown = (
        expression.get("type", ""),
        *(
            " ".join(text_in(expression.find(tag)).split())
            for tag in ("Original", "Expanded", "Exception")
        ),
    )
    said = f"{macro}({written})"
    if thrown:
        return Failure(message=f"{said} threw {thrown}")
    if "THROWS" in macro:
        return Failure(message=f"{said} did not throw as it should")
    return Failure(
        message=f"{said}, with the values {values}"
        if values and values != written
        else f"{said} failed"
    )
