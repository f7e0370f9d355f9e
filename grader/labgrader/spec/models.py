"""What a lab's YAML may say. The field descriptions are the reference and the editors' schema."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from labgrader.results import Kind
from labgrader.spec.base import Lines, Spec, listed
from labgrader.spec.files import Case, Comparisons, DataFile, FileName, Margins, Suite
from labgrader.spec.languages import LanguageSpec
from labgrader.spec.questions import ShortAnswer, ShortQuestion, check_examples, check_given

FORMAT = 1


def _name(value: str) -> str:
    if not value.replace("-", "").replace("_", "").isalnum():
        raise ValueError("a name may hold only letters, digits, - and _")
    return value


def _typable(lines: tuple[str, ...]) -> tuple[str, ...]:
    if any(character in line for line in lines for character in "\0\x04"):
        raise ValueError("NUL and Ctrl-D cannot be typed within a line")
    rows = (row for line in lines for row in line.removesuffix("\n").split("\n"))
    return tuple("␄" if row == "^D" else row for row in rows)


Name = Annotated[str, AfterValidator(_name)]
Level = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Paths = Annotated[tuple[Path, ...], BeforeValidator(listed, json_schema_input_type=str | list[str])]
Amount = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class LimitsSpec(Spec):
    cpu: Annotated[Amount, Field(le=3600)] = 5
    """Seconds of processor time for each turn."""
    idle: Annotated[Amount, Field(le=600)] = 10
    """Seconds in which the program neither computes nor waits for input."""
    memory: Annotated[float, Field(ge=4, le=1_000_000)] = 1024
    """MB for all its processes together."""
    processes: Annotated[int, Field(gt=0, le=4096)] = 64
    """Processes and threads."""
    output: Annotated[Amount, Field(le=8)] = 8
    """MB printed in one turn."""
    disk: Annotated[float, Field(ge=1, le=256)] = 64
    """MB of files."""


class Step(Spec):
    send: Annotated[Lines, AfterValidator(_typable)] = ()
    """A line to type, or a list of them. `^D` ends the input."""
    frames: Annotated[int, Field(ge=0, le=200)] = 0
    """The last line starts an endless animation, whose first so many frames are the reply."""
    call: str | None = None
    """Statements in the student's language. The last may be an expression, for `returns`."""
    query: str | None = None
    """A Prolog goal."""
    expect: dict[str, Any] = {}
    """Judges by name, each with its settings. A bare name is a judge with no settings."""


class Scenario(Step):
    """One fresh run of the program: a single step, or several under `steps`."""

    given: dict[str, str] = {}
    """A value for each of the task's `questions`. They are typed first, as the program asks."""
    steps: tuple[Step, ...] = ()
    """Steps taken one after another in the same run."""
    args: Lines = ()
    """Command-line arguments."""
    files: dict[FileName, DataFile] = {}
    """Files for this run, besides or instead of the task's."""
    suite: tuple[Suite, ...] = ()
    """Your own tests: a file, `FILE::NAME`, a folder or a pattern, or a list of them."""
    cases: tuple[Case, ...] = ()
    """Inputs, such as `data/*.in`, or their folder. Each has its `.ans` or `.out` beside it."""
    tolerance: Margins | None = None
    """For `cases`: how far off a number may be. `1e-6` is absolute or relative, `2%` relative."""
    compare: Comparisons = ()
    """For `cases`: another comparison than word by word, in any letter case."""
    validator: dict[FileName, DataFile] = {}
    """For `cases`: the file or folder of a Kattis output validator, which judges each output."""

    @model_validator(mode="after")
    def _expects_something(self) -> Scenario:
        if not self.brings_tests and not any(step.expect for step in self.all_steps):
            raise ValueError("a scenario needs an `expect`, or it could not fail")
        return self

    @property
    def brings_tests(self) -> bool:
        """Whether it has a `suite` or `cases`."""
        return bool(self.suite or self.cases)

    @property
    def all_steps(self) -> tuple[Step, ...]:
        own = self.given or self.send or self.call or self.query or self.expect
        return (self, *self.steps) if own or not self.steps else self.steps


class Check(Spec):
    """One line of the result. A single scenario's keys may stand directly in the check."""

    title: str = ""
    """What the check is about, as students read it."""
    points: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 1
    """All or none of them are earned, unless it is `partial` or marked `by_hand`."""
    kind: Kind | None = None
    """`advice` is worth 0 points. The default is `required`, or `bonus` in an optional task."""
    hint: str = ""
    """Shown when the check fails."""
    needs: Lines = ()
    """Earlier checks of the task. If one of them fails, this one is skipped."""
    excused_by: Lines = ()
    """Earlier checks of the task. This one is run, but if both fail, it counts as skipped."""
    was: Lines = ()
    """Its earlier names. Decisions that were made under them follow it."""
    partial: bool = False
    """The points are shared among its scenarios, tests or cases. It passes only if all do."""
    by_hand: bool | dict[Level, str] = False
    """A person marks it: by levels, as in `{2: Clear, 0: Unreadable}`, or freely, with `yes`."""
    hidden: bool = False
    """Left out of everything that students get."""
    wording: bool = False
    """It depends on the program's wording, on purpose."""
    scenarios: tuple[Scenario, ...]
    """The check passes when all of them do."""

    @model_validator(mode="before")
    @classmethod
    def _by_hand_needs_no_scenario(cls, given: Any) -> Any:
        marked = isinstance(given, dict) and "by_hand" in given
        return {"scenarios": (), **given} if marked else given

    @model_validator(mode="after")
    def _is_judged_once(self) -> Check:
        if self.by_hand and self.scenarios:
            raise ValueError("a check is either marked `by_hand` or has an `expect`, not both")
        if not self.by_hand and not self.scenarios:
            raise ValueError("a check needs an `expect`, or it could not fail")
        if self.levels and "points" in self.model_fields_set and self.points != max(self.levels):
            raise ValueError(f"`points` should be those of the best level, {max(self.levels):g}")
        return self

    @property
    def levels(self) -> dict[float, str]:
        return self.by_hand if isinstance(self.by_hand, dict) else {}

    @property
    def brings_tests(self) -> bool:
        """Whether it has a `suite` or `cases`."""
        return any(scenario.brings_tests for scenario in self.scenarios)

    @property
    def judge_names(self) -> set[str]:
        return {name for each in self.scenarios for step in each.all_steps for name in step.expect}


class Task(Spec):
    title: str = ""
    """The task's heading in reports."""
    languages: Annotated[Lines, Field(min_length=1, alias="language")]
    """A bundled language, or one of the lab's `languages`. With a list, the student chooses."""
    source: Annotated[Lines, Field(min_length=1)]
    """The file to look for, at any depth: a name, a pattern, or a list of them."""
    mentions: Lines = ()
    """Words that give the source away when no file has the right name."""
    optional: bool = False
    """A bonus task, skipped when it is not handed in."""
    variant: Lines = ()
    """The source is that of a git branch, folder or file with one of these names."""
    files: dict[FileName, DataFile] = {}
    """Data files, by the name that the program opens."""
    provided: Paths = ()
    """The course's code. Each file, or each folder's content, lies beside the student's source."""
    requires: Lines = ()
    """Python packages that the programs may import, as pip takes them."""
    limits: LimitsSpec = LimitsSpec()
    """What each run may use."""
    questions: dict[Name, ShortQuestion] = {}
    """What the program asks for, by name. It may ask in any order, and ask other things too."""
    answers: dict[Name, ShortAnswer] = {}
    """The numbers that it works out from them, by name. The judge `computes` checks one."""
    examples: tuple[dict[str, str], ...] = ()
    """Each gives a value for every question, and the right answers. They reveal the order."""
    checks: Annotated[dict[Name, Check], Field(min_length=1)]
    """Each check by its name, in the order in which they run."""

    @model_validator(mode="after")
    def _names_agree(self) -> Task:
        check_examples(self.questions, self.answers, self.examples)
        for name, check in self.checks.items():
            for scenario in (each for each in check.scenarios if each.given):
                check_given(self.questions, list(scenario.given), f"`given` in `{name}`")
            for step in (step for each in check.scenarios for step in each.all_steps):
                answer = getattr(step.expect.get("computes"), "answer", None)
                if answer is not None and answer not in self.answers:
                    raise ValueError(f"`{name}` computes `{answer}`, which is not in `answers`")
        return self

    @property
    def language(self) -> str:
        """The first of its languages."""
        return self.languages[0]

    def kind_of(self, check: Check) -> Kind:
        return check.kind or (Kind.BONUS if self.optional else Kind.REQUIRED)

    def points_of(self, check: Check) -> float:
        return 0 if check.kind is Kind.ADVICE else max(check.levels, default=check.points)


class LabSpec(Spec):
    format: Annotated[int, Field(ge=1)] = FORMAT
    """The version of this file format."""
    name: str = ""
    """The default is the folder's name."""
    title: str = ""
    """The lab's heading in reports."""
    extends: str | None = None
    """A bundled lab, or a lab's folder, that this one changes. `remove` drops a task or check."""
    grading: Literal["points", "pass-fail"] = "points"
    """With `pass-fail`, a submission passes when every required check does."""
    attempts: Literal["latest", "best"] = "latest"
    """Which of a student's attempts counts."""
    secret_seed: int | None = None
    """The seed for grading. It appears in nothing that students get."""
    hand_in_commit: str | None = None
    """The message of the commit that students hand in."""
    judges: Lines = ()
    """Bundled sets of judges to use, besides the generic ones and the lab's own."""
    languages: dict[Name, LanguageSpec] = {}
    """Further languages, by name. One named like a bundled language replaces it."""
    tasks: Annotated[dict[Name, Task], Field(min_length=1)]
    """Each task, or the name of its YAML file."""
