"""The judges of the source itself: what it must not use, and what it must."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, model_validator

from labgrader.api import Evidence, Fail, GraderError, Review, Spec, Trial, judge
from labgrader.languages.calls.gaps import as_written
from labgrader.spec.base import listed
from labgrader.spec.settings import Phrases
from labgrader.syntax import OUTLINES, searches
from labgrader.syntax.outline import Outline
from labgrader.syntax.reach import Region, called_by_name
from labgrader.syntax.searches import LOOPS, Hit

_MORE_SHOWN = 8


def _loops(node: object) -> object:
    if isinstance(node, str) and node.lower() in ("yes", "true", "no", "false"):
        return ["any"] if node.lower() in ("yes", "true") else []
    return listed(node)


def _patterns(node: object) -> object:
    return node if isinstance(node, list) else [node]


class SourceRules(Spec):
    calls: Phrases = ()
    """Library functions and methods, as `sorted`, `math.sqrt` or `std::sort`. `a|b` is either."""
    imports: Phrases = ()
    """Modules, packages, classes or headers."""
    types: Phrases = ()
    """Library types, as `std::vector`, `java.util.ArrayList` or `dict`."""
    functions: Phrases = ()
    """Functions of the student's own, which the code calls."""
    recursion: bool = False
    """A function that calls itself, directly or through others."""
    loops: Annotated[
        tuple[Literal["any", "for", "while", "comprehension"], ...],
        BeforeValidator(_loops, json_schema_input_type=bool | str | list[str]),
    ] = ()
    """`yes` for any loop, or `for`, `while` or `comprehension`."""
    pattern: Annotated[
        tuple[str | dict[str, Any], ...], BeforeValidator(_patterns, json_schema_input_type=Any)
    ] = ()
    """Code with `$X` for any one part and `$$$` for any number, or an ast-grep rule; or a list."""
    within: Phrases = ()
    """Look only at these functions or classes, and at the student's code that they use."""

    @model_validator(mode="after")
    def _names_something(self) -> SourceRules:
        if not any(value for key, value in self if key != "within"):
            raise ValueError("names no rule, such as `calls: [sorted]` or `recursion: yes`")
        return self


@dataclass(frozen=True)
class _Search:
    wanted: str  # completes "It does not ..."
    hits: list[Hit]


def _outline(trial: Trial) -> Outline:
    program = trial.program
    if program.language not in OUTLINES:
        known = "Python, C, C++ and Java"
        raise GraderError(f"`forbids` and `uses` read {known}, and not {program.language}.")
    kind, bundle = OUTLINES[program.language], as_written(program.bundle)
    own = [path for path in bundle.files if path not in program.context.provided]
    texts = {path: bundle.text(path) for path in own if kind.reads(path) or path == bundle.main}
    return trial.shared("outline", lambda: kind(texts))


def _searches(outline: Outline, rules: SourceRules) -> Iterator[_Search]:
    for verb, search, phrases in (
        ("call", searches.calls, rules.calls),
        ("call its own", searches.own_calls, rules.functions),
        ("use", searches.types, rules.types),
        ("include" if outline.grammar[0] == "c" else "import", searches.imports, rules.imports),
    ):
        for phrase in phrases:
            names = [name.strip() for name in phrase.split("|")]
            wanted = f"{verb} {' or '.join(f'`{name}`' for name in names)}"
            yield _Search(wanted, [hit for name in names for hit in search(outline, name)])
    if rules.recursion:
        yield _Search("use recursion", list(searches.recursion(outline)))
    for kind in rules.loops:
        yield _Search(f"have {LOOPS[kind]}", list(searches.loops(outline, kind)))
    for pattern in rules.pattern:
        wanted = f"have code like `{pattern}`" if isinstance(pattern, str) else "have what is asked"
        yield _Search(wanted, list(searches.pattern(outline, pattern)))


def _region(trial: Trial, outline: Outline, phrase: str) -> Region:
    names = [name.strip() for name in phrase.split("|")]
    roots = [each for name in names for each in called_by_name(outline, name)]
    if not roots:
        summary = f"{trial.program.bundle.main} does not define `{'` or `'.join(names)}`."
        raise Fail(summary, cause=f"{names[0]} is missing", evidence=Evidence(mode="call"))
    return Region(outline, roots)


def _inside(region: Region | None, hits: list[Hit]) -> list[Hit]:
    """Those of the hits that the region holds, in the order of the text and the sure ones first."""
    if region:
        hits = [hit for hit in hits if hit.of_file or region.may_hold(hit.span)]
        doubt = "it is not clear that this code is used"
        hits = [h if h.of_file or region.holds(h.span) else replace(h, doubt=doubt) for h in hits]
    return sorted(hits, key=lambda hit: (bool(hit.doubt), hit.span))


def _evidence(trial: Trial, hits: list[Hit]) -> Evidence:
    first, *others = dict.fromkeys((hit.span.path, hit.span.line) for hit in hits)
    places = [trial.program.bundle.location(*place) for place in others[:_MORE_SHOWN]]
    detail = "\n".join(f"Also {each.path}:{each.line}: {each.text.strip()}" for each in places)
    return Evidence(mode="call", location=trial.program.bundle.location(*first), detail=detail)


@judge
def forbids(trial: Trial, rules: SourceRules) -> None:
    """The student's code has none of these. Comments, strings and provided code do not count."""
    outline = _outline(trial)
    found = [hit for search in _searches(outline, rules) for hit in search.hits if not hit.own]
    regions = [_region(trial, outline, phrase) for phrase in rules.within]
    hits = _inside(
        None, [h for each in regions for h in _inside(each, found)] if regions else found
    )
    if not hits:
        return
    first = hits[0]
    place = f"{first.span.path}:{first.span.line}"
    if first.doubt:
        raise Review(
            f"{place} seems to break a rule, but {first.doubt}: it {first.deed}.",
            cause=f"perhaps {first.cause}",
            evidence=_evidence(trial, hits),
        )
    raise Fail(
        f"{place} {first.deed}, which is not allowed here.",
        cause=first.cause,
        evidence=_evidence(trial, [hit for hit in hits if not hit.doubt]),
    )


@judge
def uses(trial: Trial, rules: SourceRules) -> None:
    """The student's code has all of these; with `within`, each of those parts of it has."""
    outline, doubt = _outline(trial), None
    found = list(_searches(outline, rules))
    for phrase in rules.within or [""]:
        region = _region(trial, outline, phrase) if phrase else None
        subject = f"`{phrase}`" if phrase else trial.program.bundle.main
        for search in found:
            hits = _inside(region, search.hits)
            if not hits:
                raise Fail(
                    f"{subject} does not {search.wanted}, which it must here.",
                    cause=f"does not {search.wanted}",
                    evidence=Evidence(mode="call"),
                )
            if hits[0].doubt:
                doubt = doubt or Review(
                    f"{subject} must {search.wanted}. Line {hits[0].span.line} seems to, "
                    f"but {hits[0].doubt}.",
                    cause=f"perhaps does not {search.wanted}",
                    evidence=_evidence(trial, hits),
                )
    if doubt:
        raise doubt
