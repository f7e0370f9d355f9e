"""Building code in which some function bodies do not compile, so that only their callers fail."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, fields, replace
from typing import Any

from ast_grep_py import SgNode, SgRoot

from labgrader.languages.base import BuildContext, BuildFailed, Bundle, Language, Program
from labgrader.languages.calls.cfamily import STANDARD_NAMES
from labgrader.results import Evidence, Location
from labgrader.spec.models import Task
from labgrader.syntax.nodes import every

_MOST_ROUNDS = 3
_MOST_GAPS = 10
_RUN_NOTHING = {"builds", "forbids", "uses"}
_SIGN = "@labgrader-gap"
_ERROR = re.compile(r"^(.+?):(\d+):(?:\d+:)? error: (.*)$", re.MULTILINE)
_QUOTED = re.compile(r"'(\w+)'")
_SYNTAX_ERROR = re.compile(r"^expected|expected$|^illegal start|^reached end|^stray|^missing term")
_C_GAP = f'{{ __builtin_printf("\\n{_SIGN} %d\\n", NUMBER); __builtin_exit(0); }}'
_JAVA_GAP = (
    f'{{ java.lang.System.out.print("\\n{_SIGN} NUMBER\\n"); '
    "java.lang.System.exit(0); throw new java.lang.Error(); }"
)
_BY_LEXER = {  # the kinds of node that are functions, and the body that takes a broken one's place
    "c": (("function_definition",), _C_GAP),
    "cpp": (("function_definition",), _C_GAP),
    "java": (("method_declaration", "constructor_declaration"), _JAVA_GAP),
}


@dataclass(frozen=True)
class BundleWithGaps(Bundle):
    """The student's code without the bodies that do not compile. Every line keeps its number."""

    written: Bundle = field(kw_only=True)
    gaps: tuple[BuildFailed, ...] = ()

    def location(self, path: str, line: int) -> Location:
        return self.written.location(path, line)


def as_written(bundle: Bundle) -> Bundle:
    return bundle.written if isinstance(bundle, BundleWithGaps) else bundle


def gap_reached(bundle: Bundle, printed: str) -> BuildFailed | None:
    """The error in the function at which a run has ended, if that is why it did."""
    found = re.search(rf"\n{_SIGN} (\d)\n", printed)
    gaps = bundle.gaps if isinstance(bundle, BundleWithGaps) else ()
    return gaps[int(found[1])] if found and int(found[1]) < len(gaps) else None


def build_with_gaps(language: Language, context: BuildContext) -> Program:
    """As `language.build`. Where all that runs is calls, a broken body becomes the `flaw`."""
    try:
        return language.build(context)
    except BuildFailed as failure:
        if language.lexer not in _BY_LEXER or not _only_calls(context.task):
            raise
        first = latest = failure
    bundle = BundleWithGaps(**_fields_of(context.bundle), written=context.bundle)
    for _ in range(_MOST_ROUNDS):
        if latest.doubt or (mended := _with_gaps(bundle, latest.messages, language.lexer)) is None:
            break
        bundle = mended
        try:
            program = language.build(replace(context, bundle=bundle))
        except BuildFailed as failure:
            latest = failure
            continue
        program.flaw = first
        places = (gap.evidence.location for gap in bundle.gaps if gap.evidence)
        program.notes += [
            f"{place.path}:{place.line} does not compile. The calls were made without its function."
            for place in filter(None, places)
        ]
        return program
    raise first


def _fields_of(bundle: Bundle) -> dict[str, Any]:
    return {each.name: getattr(bundle, each.name) for each in fields(bundle)}


def _only_calls(task: Task) -> bool:
    scenarios = [scenario for check in task.checks.values() for scenario in check.scenarios]
    others = [each for each in scenarios if not any(step.call for step in each.all_steps)]
    judges = {name for each in others for step in each.all_steps for name in step.expect}
    run_nothing = judges <= _RUN_NOTHING and not any(each.brings_tests for each in others)
    return run_nothing and len(others) < len(scenarios)


def _with_gaps(bundle: BundleWithGaps, messages: str, lexer: str) -> BundleWithGaps | None:
    """The bundle without the bodies that these errors lie in. None if there are no such."""
    kinds, gap = _BY_LEXER[lexer]
    mended = bundle
    errors = [error for error in _ERROR.findall(messages) if error[0] in bundle.files]
    # An include that is missing is added by the build, once all else compiles.
    others = [each for each in errors if STANDARD_NAMES.isdisjoint(_QUOTED.findall(each[2]))]
    for path, line, said in others or errors:
        if _SYNTAX_ERROR.search(said) or len(mended.gaps) == _MOST_GAPS:
            break
        text = mended.text(path)
        functions = every(SgRoot(text, lexer).root(), *kinds)
        body = next(filter(None, (_body_at(each, int(line) - 1) for each in functions)), None)
        if body is None or _SIGN in text[body]:
            continue
        stand_in = gap.replace("NUMBER", str(len(mended.gaps))) + "\n" * text[body].count("\n")
        files = {**mended.files, path: (text[: body.start] + stand_in + text[body.stop :]).encode()}
        evidence = Evidence(location=bundle.location(path, int(line)))
        failure = BuildFailed(said.partition(" [with ")[0], "does not compile", evidence)
        mended = replace(mended, files=files, gaps=(*mended.gaps, failure))
    return None if mended is bundle else mended


def _body_at(function: SgNode, line: int) -> slice | None:
    body = function.field("body")
    if body is None or not body.range().start.line <= line <= body.range().end.line:
        return None
    return slice(body.range().start.index, body.range().end.index)
