"""As the model solution does, on generated inputs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from labgrader.api import (
    Evidence,
    Fail,
    GraderError,
    Lines,
    Program,
    Review,
    Spec,
    Status,
    Stop,
    Trial,
    judge,
)
from labgrader.dialogue.differences import require_lines
from labgrader.dialogue.generators import (
    PLACEHOLDER,
    Case,
    draw_cases,
    filled,
    lines_for,
    simplest_fail,
    written,
)
from labgrader.dialogue.numbers import Wanted, as_list, values_in
from labgrader.dialogue.phrases import (
    Words,
    data_words,
    kind_of,
    require_words,
    stated_among,
    without_asides,
)
from labgrader.dialogue.pictures import pictures_of, require_pictures
from labgrader.dialogue.runs import Run, Tone, lines_so_far, play
from labgrader.dialogue.slots import ReplySample, Slots
from labgrader.judges.conversation.kinds import require_classes
from labgrader.judges.output.numeric import OTHERS, missing, surplus, unclear
from labgrader.judges.output.textual import no_dictionary
from labgrader.spec.files import FileName
from labgrader.spec.inputs import ShortInput
from labgrader.spec.settings import Others, Phrase, Tolerance

Shown = dict[str, Any]  # a case, and what the model solution did with it; a kit stores these
Test = Callable[[Shown, Run], None]


class AsModel(Spec):
    send: Lines = ()
    """Lines to type after the scenario's, with `{name}` for each of the `inputs`."""
    files: dict[FileName, str] = Field(default_factory=dict)
    """Files to make for each run: by name, the text, again with `{name}` for the `inputs`."""
    inputs: Annotated[dict[str, ShortInput], Field(min_length=1)]
    """What to generate, by name."""
    compare: (
        Literal["numbers", "words", "kinds", "lines", "pictures"]
        | Annotated[tuple[Phrase, ...], Field(min_length=1)]
    ) = "numbers"
    """`numbers`: those that the model computes. `words`: those that it makes from the input.
    `kinds`: which inputs get the same answer, as for `classifies`. `lines`: its very lines.
    `pictures`: the grids that it draws with `marks`, as for the judge `pictures`.
    Or a list of words: the reply must say those that the model's does, and not the others."""
    marks: str = ""
    """The characters that the model solution draws its pictures with, such as `X-`."""
    cases: Annotated[int, Field(ge=5, le=1000)] = 20
    """How many inputs to try."""
    any_order: bool = False
    """The numbers or words may come in another order than the model's."""
    tolerance: Tolerance | None = None
    """As for `number`."""
    others: Others = OTHERS
    """As for `number`."""

    @model_validator(mode="after")
    def _names_agree(self) -> AsModel:
        if (self.compare == "pictures") != bool(self.marks):
            raise ValueError("`compare: pictures` and `marks` need each other")
        texts = (*self.send, *self.files.values())
        used = {found[1] for text in texts for found in PLACEHOLDER.finditer(text)}
        for name in sorted(used ^ set(self.inputs)):
            where = (
                "is not among the `inputs`" if name in used else "is not used in `send` or `files`"
            )
            raise ValueError(f"`{{{name}}}` {where}")
        return self


@judge(uses_model=True)
def as_model(trial: Trial, settings: AsModel) -> None:
    """On inputs generated from the seed, the program answers as the model solution does.
    A failing input is shrunk."""
    comparison = _Comparison(trial, settings)
    shown = trial.ask_model("as_model", comparison.survey)
    runs = []
    for each in shown:  # the shortest first, and one endless loop is enough
        runs.append(comparison.tried(each))
        try:
            runs[-1].require_sound(len(each["lines"]))
        except Fail as fail:
            raise comparison.shrunk(each, fail, lambda *_: None) from None
    if settings.compare == "kinds":
        _same_classes(comparison, shown, runs)
        return
    for test in comparison.tests(shown, runs):
        doubts = []
        for each, run in zip(shown, runs, strict=True):
            try:
                test(each, run)
            except Fail as fail:
                raise comparison.shrunk(each, fail, test) from None
            except Review as doubt:
                doubts.append(doubt)
        if doubts:
            raise doubts[0]


def _same_classes(comparison: _Comparison, shown: Sequence[Shown], runs: Sequence[Run]) -> None:
    classes: dict[str, list[Run]] = {}
    for each, run in zip(shown, runs, strict=True):
        classes.setdefault(kind_of(comparison.models_run(each)), []).append(run)
    if len(classes) < 2:
        raise _nothing_to_compare("two kinds of answer")
    require_classes({f"kind {number}": each for number, each in enumerate(classes.values(), 1)})


def _nothing_to_compare(what: str) -> GraderError:
    return GraderError(f"as_model: the model solution's replies do not hold {what} to compare.")


class _Comparison:
    def __init__(self, trial: Trial, settings: AsModel) -> None:
        self._trial, self._settings = trial, settings
        self._before = lines_so_far(trial)
        self._first = len(self._before) + 1 if settings.send else 0

    def survey(self, model: Program) -> list[Shown]:
        cases = draw_cases(self._settings.inputs, self._trial.random, self._settings.cases)
        shown = [self._ask(model, case) for case in cases]
        if self._ask(model, cases[-1], draw=1) != shown[-1]:
            raise GraderError("as_model: the model solution answers the same input differently.")
        return sorted(shown, key=lambda each: len(" ".join(each["lines"])) + each["size"])

    def _ask(self, model: Program, case: Case, draw: int = 0) -> Shown:
        lines = [*self._before, *lines_for(self._settings.send, self._settings.inputs, case)]
        files = self._files(case)
        run = play(self._trial, lines, self._first, program=model, files=files, draw=draw)
        try:
            run.require_sound(self._first)
        except Fail as fail:
            raise GraderError(f"The model solution fails on a generated input. {fail}") from fail
        source = "\n".join(map(model.bundle.text, model.bundle.files))
        return {
            "case": case,
            "lines": list(run.lines),
            "size": sum(map(len, files.values())),
            "texts": list(run.texts),
            "waiting": run.status.waiting,
            "words": data_words(run, source) if self._settings.compare == "words" else [],
        }

    def models_run(self, shown: Shown) -> Run:
        status = Status(Stop.WAITING if shown["waiting"] else Stop.EXITED)
        return Run(tuple(shown["lines"]), tuple(shown["texts"]), status, Evidence(), self._first)

    def _files(self, case: Case) -> dict[str, bytes]:
        files, inputs = self._settings.files, self._settings.inputs
        return {name: filled(text, inputs, case).encode() for name, text in files.items()}

    def tried(self, shown: Shown, frames: int | None = None) -> Run:
        files = self._files(shown["case"])
        return play(self._trial, shown["lines"], self._first, files=files, frames=frames)

    def shrunk(self, shown: Shown, fail: Fail, test: Test) -> Fail:
        """The same fail on a simpler input. A kit has no model to ask, so there it stays."""

        def fails(case: Case) -> None:
            simpler = self._ask(self._trial.model, case)
            run = self.tried(simpler)
            run.require_sound(len(simpler["lines"]))
            test(simpler, run)

        return simplest_fail(self._settings.inputs, shown["case"], fail, fails)

    def tests(self, shown: Sequence[Shown], runs: Sequence[Run]) -> Sequence[Test]:
        """What to demand of each run, the plainest fault first: it makes the clearest example."""
        compare = self._settings.compare
        if compare == "numbers":
            return self._number_tests(shown, runs)
        if compare == "lines":
            return [lambda each, run: require_lines(run, [self.models_run(each).said(Tone.PLAIN)])]
        if compare == "pictures":
            return [self._same_pictures]
        if not any(self._words(each).all for each in shown):
            raise _nothing_to_compare("words")

        def says(each: Shown, run: Run) -> None:
            require_words(without_asides(run, self._words(each)), self._words(each))
            no_dictionary(run, self._words(each).all)

        return [says]

    def _same_pictures(self, shown: Shown, run: Run) -> None:
        wanted = pictures_of(self.models_run(shown).answer, self._settings.marks)
        if not wanted:
            raise _nothing_to_compare("pictures")
        require_pictures(run, wanted, lambda frames: self.tried(shown, frames))

    def _words(self, shown: Shown) -> Words:
        compare, in_order = self._settings.compare, not self._settings.any_order
        if isinstance(compare, str):
            return Words.model_construct(all=tuple(shown["words"]), in_order=in_order)
        said = stated_among(self.models_run(shown), compare)
        return Words(all=tuple(said), none=tuple(word for word in compare if word not in said))

    def _sample(self, shown: Shown, run: Run) -> ReplySample:
        inputs = self._settings.inputs
        return ReplySample(
            run, {name: written(inputs[name], shown["case"][name]) for name in inputs}
        )

    def _number_tests(self, shown: Sequence[Shown], runs: Sequence[Run]) -> Sequence[Test]:
        settings = self._settings
        model = Slots([self._sample(each, self.models_run(each)) for each in shown])

        def wanted_for(each: Shown) -> Wanted:
            values = model.answers(self.models_run(each))
            return Wanted(values, settings.tolerance, ordered=not settings.any_order)

        def present(each: Shown, run: Run) -> None:
            wanted = wanted_for(each)
            tokens = wanted.read(run.answer)
            if wanted.among(tokens) is None:
                raise missing(run, wanted, tokens)
            if extra := as_list(wanted, run.answer, tokens, values_in(run.lines))[1]:
                raise surplus(run, wanted, extra)

        all_wanted = [wanted_for(each) for each in shown]
        if not any(wanted.values for wanted in all_wanted):
            raise _nothing_to_compare("computed numbers")
        own = Slots([self._sample(each, run) for each, run in zip(shown, runs, strict=True)])
        fixed_text = own.never_answers(all_wanted)

        def given_as_answer(each: Shown, run: Run) -> None:
            wanted = wanted_for(each)
            tokens = own.without(fixed_text, run, wanted.read(run.answer))
            if wanted.among(tokens) is None:
                raise missing(run, wanted, tokens)
            crowd = {t.value for t in tokens if not wanted.holds(t)} - set(values_in(run.lines))
            if wanted.values and len(crowd) > settings.others and not wanted.holds(tokens[-1]):
                raise unclear(run, wanted, f"also {len(crowd):,} other computed numbers")

        places: dict[tuple[str, int], set[int]] = {}

        def in_one_place(each: Shown, run: Run) -> None:
            wanted = wanted_for(each)
            tokens = wanted.read(run.answer)
            if len(wanted.values) == 1:
                own = {at for at, token in enumerate(tokens) if wanted.holds(token)}
                common = places.setdefault((kind_of(run), len(tokens)), own)
                common &= own
                if not common:
                    raise unclear(run, wanted, "in another place than in other replies like it")

        return [present, given_as_answer, in_one_place]
