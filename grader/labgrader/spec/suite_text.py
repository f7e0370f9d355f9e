"""What the text of a test file tells: its framework, and where each test stands."""

from __future__ import annotations

import ast
import functools
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from labgrader.spec.files import Framework

CPP_SOURCES = (".cpp", ".cc", ".cxx", ".c++")
CODE = (".py", ".java", ".c", *CPP_SOURCES, ".h", ".hpp", ".hh", ".hxx")
_PYTEST = re.compile(r"^\s*(import|from) pytest\b", re.MULTILINE)
_BARE_TEST = re.compile(r"^((async )?def test|class Test\w*(\((object)?\))?:)", re.MULTILINE)
_UNITTEST = re.compile(r"^\s*(import|from) .*\bunittest\b|^class \w+\(.*Test", re.MULTILINE)
_EXAMPLE = re.compile(r"^\s*>>> ", re.MULTILINE)
_DOCTEST_HEADER = re.compile(r"#\s*include\s*[<\"][^>\"]*doctest\.h")
_CATCH_HEADER = re.compile(r"#\s*include\s*[<\"][^>\"]*catch[^>\"]*\.h")
_JAVA_TEST = re.compile(r"@(?:[\w.]+\.)?(?:(?:Parameterized|Repeated)?Test|TestFactory)\b")
_JAVA_CLASS = re.compile(r"(?<![.\w])class\s+(\w+)")
_CPP_TEST = re.compile(
    r"^[ \t]*(?:DOCTEST_|CATCH_)?(?:(?:TEMPLATE_(?:\w+_)?)?TEST_CASE(?:_METHOD|_FIXTURE|_TEMPLATE)?"
    r"|(SCENARIO)(?:_METHOD|_TEMPLATE)?)\s*\(",
    re.MULTILINE,
)
_STRING = re.compile(r'"((?:[^"\\]|\\.)*)"')


@dataclass(frozen=True)
class SuiteSpan:
    """One test or class in its file. `start` and `end` are offsets in the text."""

    path: tuple[str, ...]  # its classes, then its name
    title: str  # another name that it goes by
    start: int
    end: int
    is_class: bool = False


def is_named(path: Sequence[str], title: str, name: str) -> bool:
    """Whether `name` means this test, or a class or a parametrised test that it is part of."""
    plain = [step.partition("[")[0] for step in path]
    runs = (
        steps[first:last]
        for steps in (path, plain)
        for first in range(len(path))
        for last in range(first + 1, len(path) + 1)
    )
    if title and (name == title or title.startswith(f"{name} [")):
        return True
    return any(name == sign.join(run) for run in runs for sign in ("::", ".", "#"))


def framework_of(name: str, texts: Mapping[str, str]) -> Framework | None:
    """What the file `name` is written for, if for any. `texts` hold it and what it brings."""
    suffix, text = PurePosixPath(name).suffix.lower(), texts[name]
    if suffix == ".java":
        return "junit"
    if suffix in CPP_SOURCES:
        if any(map(_DOCTEST_HEADER.search, texts.values())):
            return "cpp-doctest"
        return "catch2" if any(map(_CATCH_HEADER.search, texts.values())) else None
    if suffix == ".py":
        if _PYTEST.search(text) or _BARE_TEST.search(text):
            return "pytest"
        if _UNITTEST.search(text):
            return "pytest" if any(n.endswith("conftest.py") for n in texts) else "unittest"
    return "doctest" if _EXAMPLE.search(text) else None


def holds_tests(name: str, text: str) -> bool:
    """Whether a file is a suite, as opposed to a helper or data."""
    if name.endswith((".java", *CPP_SOURCES)):
        return bool((_JAVA_TEST if name.endswith(".java") else _CPP_TEST).search(text))
    if name.endswith(".py") and re.search(r"^\s*(async )?def test", text, re.MULTILINE):
        return not name.endswith("conftest.py") and framework_of(name, {name: text}) is not None
    return name.endswith((".py", ".txt", ".md", ".rst", ".doctest")) and bool(_EXAMPLE.search(text))


def spans_in(name: str, text: str) -> list[SuiteSpan]:
    """The tests that can be told apart in a Python, Java or C++ file."""
    return [span for span in _spans(name, text) if not span.is_class]


def with_their_classes(name: str, text: str, tests: Collection[SuiteSpan]) -> list[SuiteSpan]:
    """The tests, with a class in place of its own where it has no others and nothing uses it."""
    spans = set(tests)
    for each in sorted(_spans(name, text), key=lambda span: span.end - span.start):
        inside = {s for s in _spans(name, text) if each.start < s.start < each.end}
        own = {s for s in inside if not s.is_class}
        is_used = each.path[-1] in re.findall(r"\w+", text[: each.start] + text[each.end :])
        if each.is_class and own and own <= set(tests) and not is_used:
            spans = spans - inside | {each}
    return list(spans)


@functools.lru_cache(maxsize=16)
def _spans(name: str, text: str) -> list[SuiteSpan]:
    if name.endswith(".py"):
        return _python_spans(text)
    if name.endswith(".java"):
        return list(_java_spans(text))
    return list(_cpp_spans(text)) if name.endswith(CPP_SOURCES) else []


def without(name: str, text: str, spans: Collection[SuiteSpan]) -> str:
    """The text with these tests taken out. Every other line keeps its number."""
    for span in sorted(spans, key=lambda span: -span.start):
        gap = "\n" * text.count("\n", span.start, span.end)
        text = text[: span.start] + "pass" * name.endswith(".py") + gap + text[span.end :]
    return text


def _python_spans(text: str) -> list[SuiteSpan]:
    starts = [0, *(found.end() for found in re.finditer("\n|\\Z", text))]

    def below(body: list[ast.stmt], classes: tuple[str, ...]) -> Iterator[SuiteSpan]:
        for node in body:
            if isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
                first = min(each.lineno for each in (node, *node.decorator_list))
                start, end = starts[first - 1] + node.col_offset, starts[node.end_lineno or first]
                if isinstance(node, ast.ClassDef):
                    yield SuiteSpan((*classes, node.name), "", start, end, is_class=True)
                    yield from below(node.body, (*classes, node.name))
                elif node.name.startswith("test"):
                    yield SuiteSpan((*classes, node.name), "", start, end)

    try:
        return list(below(ast.parse(text).body, ()))
    except (SyntaxError, ValueError):
        return []


def _code_only(text: str, language: str) -> str:
    """The text with spaces in place of its comments, strings and preprocessor lines."""
    from pygments.lexers import get_lexer_by_name

    tokens = get_lexer_by_name(language).get_tokens_unprocessed(text)
    return "".join(
        re.sub(".", " ", token) if ("Comment" in kind[:1] or "String" in kind[:2]) else token
        for _, kind, token in tokens
    )


def _after_closing(code: str, opening: int) -> int:
    """The offset after the bracket that closes the one at `opening`."""
    depth = 0
    for found in re.compile(r"[({})]").finditer(code, opening):
        depth += 1 if found[0] in "({" else -1
        if depth == 0:
            return found.end()
    return len(code)


def _first_string(text: str) -> str:
    found = _STRING.search(text)
    return re.sub(r"\\(.)", r"\1", found[1]) if found else ""


def _cpp_spans(text: str) -> Iterator[SuiteSpan]:
    code = _code_only(text, "cpp")
    for found in _CPP_TEST.finditer(code):
        body = code.find("{", _after_closing(code, found.end() - 1))
        name = _first_string(text[found.end() : body])
        path = (f"Scenario: {name}" if found[1] else name,)
        yield SuiteSpan(path, name, found.start(), _after_closing(code, body))


def _java_spans(text: str) -> Iterator[SuiteSpan]:
    code = _code_only(text, "java")
    signs = re.compile(r"[;({}]")
    classes: list[str] = []
    start = at = arguments = 0  # of the member being read, and of its last `(`
    while found := signs.search(code, at):
        at, head = found.end(), code[start : found.start()]
        if found[0] == "(":
            at, arguments = _after_closing(code, found.start()), found.start()
            continue
        if found[0] == "}":
            classes = classes[:-1]
        elif found[0] == "{" and (named := _JAVA_CLASS.search(head)):
            classes.append(named[1])
            if classes[1:]:  # the outer class must stay, or there would be nothing to run
                yield SuiteSpan(
                    tuple(classes), "", start, _after_closing(code, found.start()), True
                )
        elif found[0] == "{":
            at = _after_closing(code, found.start())
            if _JAVA_TEST.search(head) and (method := re.findall(r"\w+", code[start:arguments])):
                _, titled, rest = text[start:arguments].partition("@DisplayName")
                yield SuiteSpan(
                    (*classes, method[-1]), _first_string(rest) if titled else "", start, at
                )
        start = at
