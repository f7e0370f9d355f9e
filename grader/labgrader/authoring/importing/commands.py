"""What a shell command of a Classroom test runs: some of a suite, or the students' program."""

from __future__ import annotations

import re
import shlex
from itertools import pairwise
from pathlib import PurePosixPath

from labgrader.authoring.importing.project import Project
from labgrader.spec.suite_text import CPP_SOURCES, spans_in

_TEST_TOOL = re.compile(
    r"\b(pytest|py\.test|unittest|doctest|gradlew?|mvnw?|ctest|make (test|check)(?![\w-]))\b"
)
_SOURCE = re.compile(r"[\w./-]*\w\.(?:py|java|cpp|cc|cxx|c|hs)\b")
_INTERPRETER = re.compile(r"python[\d.]*|java|runghc|runhaskell")
_JAVA_TESTS = re.compile(r"(?:--tests[ =]|-Dtest=)[\"']?([\w.#*]+)")

Named = tuple[str, str]  # a suite's file, and a test in it or ""


class Command:
    """`words` are those of its last command; none if that cannot be read."""

    def __init__(self, run: str, setup: str, project: Project) -> None:
        self._run, self._setup, self._project = run, setup, project
        words = _last_command(run)
        self.input = b""  # what the command itself feeds to the program
        if words[:1] == ["echo"] and "|" in words and not words[1].startswith("-"):
            bar = words.index("|")
            words, self.input = words[bar + 1 :], f"{' '.join(words[1:bar])}\n".encode()
        elif words[-2:-1] == ["<"] and (file := words[-1].removeprefix("./")) in project.files:
            words, self.input = words[:-2], project.read(file)
        self.words = [] if {"|", "||", "<", "<<<", ">", ">>"}.intersection(words) else words

    def suites(self) -> list[Named]:
        """The tests that it runs; none if it runs no suite of the project's."""
        if not _TEST_TOOL.search(self._run):
            return self._built_suites()
        if patterns := _JAVA_TESTS.findall(self._run):
            return [named for pattern in patterns for named in self._java_tests(pattern)]
        named = [found for word in self.words for found in self._python_tests(word)]
        if named or _SOURCE.search(self._run):
            return named
        return [(suite, "") for suite in self._project.suites("")]

    def _built_suites(self) -> list[Named]:
        """A test file that is run as a script, or a C++ suite that is built and then run."""
        files = _SOURCE.findall(f"{self._setup} {self._run}")
        tests = (name.removeprefix("./") for name in files if "test" in name.lower())
        suites = [suite for name in tests for suite in self._project.suites(name)]
        if not suites and self.words and re.fullmatch(r"\./.*test[^.]*", self.words[0]):
            suites = [name for name in self._project.suites("") if name.endswith(CPP_SOURCES)]
        asked = {word.removeprefix("-tc=").removeprefix("--test-case=") for word in self.words}
        spans = ((s, span) for s in suites for span in spans_in(s, self._project.text(s)))
        named = [(suite, span.title) for suite, span in spans if span.title in asked]
        chooses = bool(self.words[1:]) and self.words[0].startswith("./")
        return named if named or chooses else [(suite, "") for suite in suites]

    def _java_tests(self, pattern: str) -> list[Named]:
        steps = re.split("[.#]", pattern.strip("*"))
        stems = {suite: PurePosixPath(suite).stem for suite in self._project.suites("")}
        chosen = ((suite, stem) for suite, stem in stems.items() if stem in steps)
        return [(suite, "::".join(steps[steps.index(stem) + 1 :])) for suite, stem in chosen]

    def _python_tests(self, word: str) -> list[Named]:
        """What `tests/a.py::test_b` or `tests.a.Class.test_b` means."""
        file, _, name = word.removeprefix("./").partition("::")
        if file not in ("", ".") and self._project.below(file):
            return [(suite, name) for suite in self._project.suites(file)]
        steps = word.split(".")
        for count in range(1, len(steps) + 1):
            if self._project.suites(file := f"{'/'.join(steps[:count])}.py"):
                return [(file, "::".join(steps[count:]))]
        return []

    def pytest_options(self) -> list[str]:
        """Those of its options that choose among pytest's tests."""
        own = self.words[self.words.index("pytest") :] if "pytest" in self.words else []
        return [word for pair in pairwise(own) if pair[0] in ("-k", "-m") for word in pair]

    def source(self) -> str | None:
        """The name of the file that it runs or compiles; else of the project's only program."""
        project, run = self._project, _SOURCE.findall(" ".join(self.words[:3]))
        if self.words[:1] == ["java"] and not run:
            classes = (w for w in self.words if re.fullmatch(r"([a-z]\w*\.)*[A-Z]\w*", w))
            return next((f"{name.rpartition('.')[2]}.java" for name in classes), None)
        compiled = _SOURCE.findall(f"{self._run} {self._setup}")
        sources = filter(_SOURCE.fullmatch, project.files)
        mains = [name for name in sources if re.search(r"\bmain\s*\(", project.text(name))]
        found = [*run, *(n for n in compiled if n in mains), *compiled, *mains * (len(mains) == 1)]
        return PurePosixPath(found[0]).name if found else None

    def runs(self, source: str, has_text: bool) -> bool:
        """Whether it runs that source. `has_text`: the test has an input or an output."""
        if not self.words or _TEST_TOOL.search(self._run):
            return False
        if _INTERPRETER.fullmatch(self.words[0]):
            return self._place_of(source) is not None
        is_built = self.words[0].startswith("./") and not self.words[0].endswith(".sh")
        return has_text and (is_built or self.words == ["make", "run"])

    def arguments(self, source: str) -> list[str]:
        """What it gives the program on its command line."""
        at = 0 if self.words[0].startswith("./") else self._place_of(source)
        return [] if at is None else self.words[at + 1 :]

    def _place_of(self, source: str) -> int | None:
        stem = PurePosixPath(source).stem
        return next((n for n, w in enumerate(self.words) if stem in re.split(r"[./]", w)), None)


def _last_command(run: str) -> list[str]:
    lexer = shlex.shlex(
        run.strip().replace("\n", ";").rstrip(";"), posix=True, punctuation_chars=True
    )
    lexer.whitespace_split = True
    words: list[str] = []
    try:
        for word in lexer:
            words = [] if word in ("&&", ";") else [*words, word]
    except ValueError:
        return []
    return words
