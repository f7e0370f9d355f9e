"""The machine's proof: a program that is known to be right must build and run before a fail counts.

For a bundled language that program is our own. For a lab's own language it is the model solution.
Without one, a failure is the machine's if an empty source gives the very same.
"""

from __future__ import annotations

import contextlib
import functools
import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from importlib import resources
from pathlib import Path
from typing import NoReturn

import yaml

from labgrader.errors import GraderError, InputError
from labgrader.grading.lab import Lab
from labgrader.languages.base import BuildContext, BuildFailed, Bundle, Language, Program
from labgrader.sandbox import Isolation, Sandbox, Status, Stop, can_reach, run
from labgrader.spec.models import Task
from labgrader.store import HeldStore, Store
from labgrader.text import clip

_LASTS = 60  # seconds for which a proof holds
_NOT_STARTED = (126, 127)  # a shell's statuses for a command that it cannot run
_proved: dict[Hashable, float] = {}


class After(Enum):
    """What the student's code went through, and so how much must be proved."""

    RUN = "run"  # a build from the cache will do
    BUILD = "build"  # the compiler must have worked lately
    FAILED_BUILD = "failed build"  # it must work now


@dataclass(frozen=True)
class Proof:
    """Each method raises GraderError, with the remedy, if the machine is at fault."""

    name: str  # of the language
    language: Language
    task: Task
    isolation: Isolation
    hide: Sequence[Path]
    store: Store
    is_labs_own: bool = False

    @classmethod
    def of(
        cls,
        lab: Lab,
        task: Task,
        main: str,
        isolation: Isolation,
        hide: Sequence[Path],
        store: Store,
    ) -> Proof:
        """The proof for the language that the file `main` is written in."""
        languages = lab.languages(task)
        fitting = (
            n for n, each in languages.items() if main.lower().endswith(tuple(each.suffixes))
        )
        name = next(fitting, task.languages[0])
        hide = [*hide, *lab.folders]
        return cls(name, languages[name], task, isolation, hide, store, name in lab.spec.languages)

    def require(
        self,
        bundle: Bundle,
        failure: BuildFailed | Program,
        after: After,
        model_source: Callable[[], Bundle] | None,
        check: str,
        fails: Callable[[Program], bool],
    ) -> None:
        """Prove the machine after a build of `bundle` has failed, or its program in `check`."""
        after = After.FAILED_BUILD if isinstance(failure, BuildFailed) else after
        if not self.is_labs_own:
            self.by_known_good(after)
        elif (model := self.model(model_source)) and model.files != bundle.files:
            self.by_model(model, after, check, fails)
        else:
            self.by_empty_source(bundle, failure)

    def model(self, source: Callable[[], Bundle] | None) -> Bundle | None:
        """The model solution, if there is one in this language."""
        with contextlib.suppress(GraderError, InputError):
            if source and (model := source()).main.lower().endswith(tuple(self.language.suffixes)):
                return model
        return None

    def by_known_good(self, after: After) -> None:
        """Build and run our own program, within the task's limits on memory and processes."""
        own = self.task.limits
        if self._holds(after, own.memory, own.processes):
            return
        ((main, source),) = _known_good()[self.name].items()
        limits = type(own)(memory=own.memory, processes=own.processes)
        task = bare_task(self.name, main).model_copy(update={"limits": limits})
        what = f"a small {self.name} program that is known to be right"
        with self._sound_build(Bundle(main, {main: source.encode()}), task, after, what) as program:
            output = run(program.context.sandbox, program.launch(), b"21\n")
        if "42" not in output.text.split() or output.status.broke or output.status.code:
            self._refuse(f"{what} {output.status}", output.text, output.status)
        self._note(after, own.memory, own.processes)

    def by_model(
        self, model: Bundle, after: After, check: str, fails: Callable[[Program], bool]
    ) -> None:
        """Build the model solution, and see that it does not crash on a check that it `fails`."""
        if self._holds(after, model.sha256, check):
            return
        with self._sound_build(model, self.task, after, "the model solution") as program:
            session = program.session if fails(program) else None
        if session and (session.status.broke or session.status.code):
            self._refuse(f"the model solution {session.status}", session.last.text, session.status)
        self._note(after, model.sha256, check)

    def by_empty_source(self, bundle: Bundle, failure: BuildFailed | Program) -> None:
        """See whether a failure that names none of the student's code depends on that code."""
        if isinstance(failure, BuildFailed):
            said = failure.evidence.detail if failure.evidence else ""
            named = any(path.rpartition("/")[2] in said for path in bundle.files)
            if named or failure.cause != "does not compile":
                return
        elif not (failure.session and never_started(failure.session.opening.status)):
            return
        try:
            with self._build(
                Bundle(bundle.main, {bundle.main: b""}), self.task, After.BUILD
            ) as empty:
                opening = empty.start().opening
        except BuildFailed as also:
            if isinstance(failure, BuildFailed) and also.evidence == failure.evidence:
                self._refuse("the compiler refuses any source", said)
        else:
            if never_started(opening.status) and not isinstance(failure, BuildFailed):
                self._refuse(f"even an empty program {opening.status}", opening.text)

    def _key(self, after: After, what: Hashable) -> Hashable:
        return self.name, self.language.fingerprint(self.isolation), self.isolation, after, what

    def _holds(self, after: After, *what: Hashable) -> bool:
        proved = _proved.get(self._key(after, what), float("-inf"))
        return after is not After.FAILED_BUILD and time.monotonic() < proved + _LASTS

    def _note(self, after: After, *what: Hashable) -> None:
        for each in (After.RUN,) if after is After.RUN else After:
            _proved[self._key(each, what)] = time.monotonic()

    @contextlib.contextmanager
    def _build(self, bundle: Bundle, task: Task, after: After) -> Iterator[Program]:
        store = HeldStore(self.store if after is After.RUN else {})
        with Sandbox(self.isolation, self.language.tools(self.isolation), self.hide) as sandbox:
            program = self.language.build(BuildContext(bundle, task, sandbox, store))
            store.release()
            try:
                yield program
            finally:
                program.stop()

    @contextlib.contextmanager
    def _sound_build(
        self, bundle: Bundle, task: Task, after: After, what: str
    ) -> Iterator[Program]:
        try:
            with self._build(bundle, task, after) as program:
                yield program
        except BuildFailed as failure:
            said = failure.evidence and failure.evidence.detail
            self._refuse(f"{what} does not build", said or failure.summary)

    def _refuse(self, what: str, said: str, status: Status | None = None) -> NoReturn:
        tools = self.language.tools(self.isolation)
        if status and status.stop in (Stop.MEMORY, Stop.PROCESSES):
            remedy = "Raise the task's `limits`."
        elif closed := [path for path in tools if not can_reach(path, self.isolation)]:
            remedy = f"Only root can reach {closed[0]}: install it where every user can."
        else:
            remedy = "Install the toolchain again, or put one that works first on the PATH."
        raise GraderError(
            f"This machine cannot run {self.name}, so nothing is judged: {what}. "
            f"{clip(' '.join(said.split()), 500)} {remedy}".replace("  ", " ")
        )


def bare_task(language: str, source: str = "") -> Task:
    """A task with no files and no checks, and the usual limits."""
    return Task.model_construct(languages=(language,), source=(source,), checks={})


def never_started(status: Status) -> bool:
    """Whether a run ended as when a script cannot find or run the program that it calls."""
    return status.exited and status.code in _NOT_STARTED


@functools.cache
def _known_good() -> dict[str, dict[str, str]]:
    text = (resources.files("labgrader.languages") / "known_good.yaml").read_bytes()
    programs: dict[str, dict[str, str]] = yaml.load(text, yaml.BaseLoader)
    return programs
