"""Run as a program, the submission draws the automaton."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from labgrader.api import (
    Evidence,
    Fail,
    Figure,
    Lines,
    Question,
    Review,
    Search,
    Skip,
    Spec,
    Status,
    Stop,
    Trial,
    judge,
    keys_in,
    plural,
    python_of,
    raise_syntax_error,
)

from . import stepping
from .predicates import FACTORY, factory_is_faulty
from .reading import Generations, best_run

_GRAPHICS = re.compile(r"\b(matplotlib|turtle|tkinter|pygame|PIL|curses)\b|\\(033|x1b)\[4")
_QUESTIONS = (
    Question("rule", "126", "rule|regel", required=False),
    Question("width", "80", "width|wide|cells|columns|length|size|bredd|celler", required=False),
)
_ROWS = "generation|rows|steps|lines|iteration|rader|steg"
_MOST_KEYS, _MOST_ROUTES = 6, 16
_CALL = rf"(?<!def )\b{stepping.NAME}\("
_MOST_PROGRAMS = 6
_SPARE_PROMPTS = 10
_MOST_TEXT = 30_000
_CONVINCING = 4  # rows; shorter runs turn up in any text


class Picture(Spec):
    generations: Annotated[int, Field(ge=_CONVINCING, le=200)] = 40
    replies: Annotated[Lines, Field(min_length=1)] = ("",)
    """If the program asks for input, it is run with each of these as the reply to everything."""


@dataclass(frozen=True)
class _Drawing:
    path: str
    printed: str
    run: Generations | None
    status: Status
    evidence: Evidence

    @property
    def length(self) -> int:
        return len(self.run.rows) if self.run else 0


@judge
def draws_generations(trial: Trial, settings: Picture) -> None:
    """Some file, when run, prints so many generations of a rule that changes the row."""
    stepping.steppers(trial)
    drawings = []
    for path in _programs(trial):
        for drawing in _attempts(trial, path, settings):
            if drawing.length == settings.generations:
                return _accept(trial, drawing)
            drawings.append(drawing)
    raise_syntax_error(trial, rf"\b{stepping.NAME}\b|{_importing(_programs(trial))}")
    best = max(
        drawings,
        key=lambda d: (d.length * (d.length >= _CONVINCING), d.status.waiting, d.status.broke),
    )
    raise _excuse(trial, best, settings.generations) or _fault(best, settings.generations)


def _programs(trial: Trial) -> list[str]:
    """The files that use next_state, and those that import one of them."""
    program = python_of(trial)
    texts = {p: program.bundle.text(p) for p in program.sources if p not in program.broken}
    users = [path for path, text in texts.items() if stepping.NAME in text]
    importers = [path for path, text in texts.items() if re.search(_importing(users), text)]
    return list(dict.fromkeys([*users, *importers]))[:_MOST_PROGRAMS]


def _importing(paths: list[str]) -> str:
    stems = "|".join(re.escape(path.rpartition("/")[2][:-3]) for path in paths)
    return rf"\b(from|import)\b.*\b({stems})\b"


def _attempts(trial: Trial, path: str, settings: Picture) -> Iterator[_Drawing]:
    """A run for each reply, and then for each way past its menus and questions."""
    for reply in settings.replies:
        drawing = _draw(trial, path, [reply], settings.generations)
        yield drawing
        if len(drawing.evidence.turns) == 1:
            return
    questions = [*_QUESTIONS, Question("rows", str(settings.generations), _ROWS, required=False)]
    search = Search(
        lambda: trial.program.start(trial.files, [path]),
        questions,
        extra=keys_in(drawing.evidence.turns[0].printed)[:_MOST_KEYS],
        runs=_MOST_ROUTES,
    )
    for route, session in search:
        rest = settings.replies[:2] if session.status.waiting else settings.replies[:1]
        for reply in rest if route.steps else ():
            yield _draw(trial, path, [*route.lines(), reply], settings.generations)


def _draw(trial: Trial, path: str, lines: Sequence[str], generations: int) -> _Drawing:
    """What a run draws. The last of `lines` also answers every later prompt."""
    session = trial.program.start(trial.files, [path])
    texts = [session.opening.text]
    while session.status.waiting and len(texts) < generations + _SPARE_PROMPTS:
        texts[-1] = texts[-1][: texts[-1].rfind("\n") + 1]  # the prompt is no row
        texts.append(session.send(lines[min(len(texts), len(lines)) - 1]).text)
        if texts[-1].count("\n") >= generations - 1:  # a menu need not draw it again and again
            run = best_run("".join(texts), generations)
            if (run and len(run.rows) == generations) or sum(map(len, texts)) > _MOST_TEXT:
                break
    printed, evidence = "".join(texts), trial.program.explain(session.evidence())
    if evidence.location is None and (call := re.search(_CALL, trial.program.bundle.text(path))):
        line = call.string.count("\n", 0, call.start()) + 1
        evidence = evidence.model_copy(
            update={"location": trial.program.bundle.location(path, line)}
        )
    return _Drawing(path, printed, best_run(printed, generations), session.status, evidence)


def _figure(run: Generations, caption: str) -> Figure:
    if run.breach is None:
        return Figure(caption=caption, rows=run.rows, style="cells")
    row, column = run.breach
    marks = ((len(run.rows), column),)
    return Figure(caption=caption, rows=(*run.rows, row), marks=marks, style="cells")


def _accept(trial: Trial, drawing: _Drawing) -> None:
    assert drawing.run is not None
    shown = Evidence(figure=_figure(drawing.run, f"What {drawing.path} draws"))
    if stepping.is_untouched(trial):
        raise Review(
            f"{drawing.path} prints a picture, but {stepping.NAME} never changes a row. "
            "What draws it?",
            cause=f"the picture does not come from {stepping.NAME}",
            evidence=shown,
        )
    if drawing.status.broke:
        place = drawing.evidence.location if drawing.status.stop is Stop.CRASHED else None
        at = f" at line {place.line}" if place else ""
        trial.note(f"After the picture, {drawing.path} {drawing.status}{at}.")
    trial.show(shown)


def _excuse(trial: Trial, drawing: _Drawing, generations: int) -> Exception | None:
    """Why the missing picture is another check's fault, or is not for us to judge."""
    if stepping.is_untouched(trial):
        return None
    if stepping.is_faulty(trial):
        return Skip(f"There is no right picture while {stepping.NAME} fails its own check.")
    program = python_of(trial)
    source = program.bundle.text(drawing.path)
    if re.search(rf"(?<!def ){FACTORY}\(", source) and factory_is_faulty(trial):
        return Skip(f"There is no right picture while {FACTORY} fails its own check.")
    doubt = None
    if drawing.status.broke or drawing.status.exited:
        rest = program.interpreter(drawing.path, files=trial.files, as_main=True).opening
        if (run := best_run(rest, generations)) and len(run.rows) == generations:
            doubt = f"{drawing.status} before the picture, which it draws if that part is left out"
    unread = drawing.length < _CONVINCING and not drawing.status.broke
    varied = len(Counter(drawing.printed.splitlines())) >= generations // 2
    if "ModuleNotFoundError" in drawing.printed or _GRAPHICS.search(source):
        doubt = "draws with graphics, or imports a package that is not here"
    elif drawing.status.waiting and drawing.length < _CONVINCING:
        doubt = "keeps asking for input, and draws nothing with our replies"
    elif unread and varied and drawing.printed.count("\n") >= generations:
        doubt = doubt or "prints many lines, but we cannot read them as generations"
    if doubt is None:
        return None
    summary = f"{drawing.path} {doubt}. Run it and look."
    return Review(summary, cause="the picture cannot be read", evidence=drawing.evidence)


def _fault(drawing: _Drawing, generations: int) -> Fail:
    path, run, evidence = drawing.path, drawing.run, drawing.evidence
    if drawing.status.broke:
        summary = f"{path} {drawing.status} before it had printed {generations} generations."
        return Fail(summary, cause=str(drawing.status), evidence=evidence, status=drawing.status)
    if run and len(run.rows) >= _CONVINCING:
        summary = f"{path} prints {plural(len(run.rows), 'generation')}, not {generations}."
        cause = "too few generations"
        if run.breach and run.breach[0].strip():
            summary = (
                f"In what {path} prints, cell {run.breach[1]} of generation {len(run.rows) + 1} "
                "breaks the rule that the rows above it follow."
            )
            cause = "the rows follow no rule"
        else:
            run = Generations(run.rows)
        figure = _figure(run, "The generations")
        return Fail(summary, cause=cause, evidence=evidence.model_copy(update={"figure": figure}))
    line, times = next(iter(Counter(drawing.printed.splitlines()).most_common(1)), ("", 0))
    if times >= generations // 2 and line.strip():
        summary = f"{path} prints the same row {times} times: the automaton never changes."
        return Fail(summary, cause="the row never changes", evidence=evidence)
    return Fail(
        f"Run as a program, {path} prints no picture.", cause="no picture", evidence=evidence
    )
