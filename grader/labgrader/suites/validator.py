"""A Kattis output validator: a program of the teacher's that says whether an output is right."""

from __future__ import annotations

import contextlib
import re
from dataclasses import replace
from functools import cached_property

from labgrader.errors import GraderError
from labgrader.languages import language_named
from labgrader.languages.base import BUILD_LIMITS, BuildContext, BuildFailed, Bundle, Program
from labgrader.sandbox import Sandbox, run
from labgrader.spec.data import content_of
from labgrader.spec.models import Scenario, Task
from labgrader.suites.streams import with_streams
from labgrader.text import clip, decode
from labgrader.trials.findings import Fail
from labgrader.trials.trial import Trial

_ACCEPTED, _WRONG = 42, 43
_LANGUAGES = ("cpp", "c", "python", "java")
_ENTRY = re.compile(rb"\bmain\s*\(|__main__")


class Validator:
    """It runs in a sandbox of its own, since it sees the answers. It is built when first needed."""

    def __init__(self, trial: Trial) -> None:
        self._scenario, self._context = trial.scenario, trial.program.context
        self._cleanup = contextlib.ExitStack()

    def close(self) -> None:
        self._cleanup.close()

    @cached_property
    def _program(self) -> Program:
        files = {name: content_of(file) for name, file in self._scenario.validator.items()}
        languages = {name: language_named(name, {}) for name in _LANGUAGES}
        sources = [
            (path, name)
            for path in sorted(files, key=lambda path: not _ENTRY.search(files[path]))
            for name, language in languages.items()
            if path.endswith(tuple(language.suffixes)) and not path.endswith((".h", ".hpp"))
        ]
        if not sources:
            raise GraderError("the lab's `validator` is not written in C, C++, Python or Java.")
        main, name = sources[0]
        isolation, store = self._context.sandbox.isolation, self._context.store
        sandbox = self._cleanup.enter_context(Sandbox(isolation, languages[name].tools(isolation)))
        task = Task.model_construct(languages=(name,), source=(main,), checks={})
        try:
            return languages[name].build(BuildContext(Bundle(main, files), task, sandbox, store))
        except BuildFailed as failure:
            raise GraderError(f"the lab's `validator` does not build: {failure}") from failure

    def judge(self, given: bytes, answer: bytes, output: bytes) -> None:
        """Raises Fail, with the validator's own message, if it finds the output wrong."""
        program = self._program
        files = {"input": given, "answer": answer, "output": output, "feedback/.keep": b""}
        launch = program.launch(files, ["input", "answer", "feedback/", *_flags(self._scenario)])
        limits = replace(BUILD_LIMITS, cpu=60, sparse=program.sparse)
        said = run(program.context.sandbox, with_streams(replace(launch, limits=limits), "<output"))
        if not said.status.exited or said.status.code not in (_ACCEPTED, _WRONG):
            raise GraderError(f"the lab's `validator` {said.status}. {said.text[-300:]}".strip())
        if said.status.code == _WRONG:
            messages = (program.written(f"feedback/{who}message.txt") for who in ("team", "judge"))
            message = clip(decode(next(filter(None, messages), b"")).strip(), 600)
            raise Fail(f"The output is not accepted. {message}".strip(), cause="wrong output")


def _flags(scenario: Scenario) -> list[str]:
    """`compare` and `tolerance`, as Kattis passes them to a validator."""
    flags = [rule.replace("space_", "space_change_") for rule in scenario.compare]
    margins = {kind: margin for kind, margin in scenario.tolerance or () if margin is not None}
    if len(margins) == 2 and len(set(margins.values())) == 1:
        return [*flags, "float_tolerance", str(margins["absolute"])]
    return flags + [w for k, m in margins.items() for w in (f"float_{k}_tolerance", str(m))]
