"""One run of `grade`, from the hand-ins to the published report."""

from __future__ import annotations

from collections import Counter
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path

from labgrader.batch.machine import class_isolation, shares_process_limit, usable_cores
from labgrader.batch.output import OutputFolder
from labgrader.batch.pool import Pool
from labgrader.batch.progress import Progress
from labgrader.batch.rounds import Assignment, Workers, grade_all
from labgrader.errors import InputError
from labgrader.gradebook import ClassFolder, Summary, decisions, publish
from labgrader.grading.lab import Lab
from labgrader.intake import ClassOptions, find_class
from labgrader.results import Result, Verdict
from labgrader.sandbox import Isolation
from labgrader.store import FolderStore
from labgrader.text import decode_file, plural


@dataclass(frozen=True)
class Resources:
    """Where and how the work is done. None of it changes a verdict."""

    jobs: int | None = None
    no_sandbox: bool = False
    scheduler: str | None = None


@dataclass(frozen=True)
class Finished:
    summary: Summary
    notices: tuple[str, ...]
    errors: Counter[str]  # submissions, by what an `error` of theirs says


def grade_class(
    assignment: Assignment,
    source: Path,
    out: Path,
    options: ClassOptions,
    resources: Resources,
    similarity: bool = False,
) -> Finished:
    lab, output, folder = assignment.lab, OutputFolder(out), ClassFolder(out)
    tasks = lab.select(assignment.tasks)
    options = replace(
        options,
        hand_in_message=lab.spec.hand_in_commit,
        expected=lab.source_names,
        ignore=(output.apart_from(source), *lab.folders),
        scratch=output.scratch,
    )
    errors: Counter[str] = Counter()
    with output.claimed():
        _refuse_to_drop_tasks(folder, lab, tasks)
        found = find_class(source, options)
        names = [submission.name for submission in found.submissions]
        standing = folder.decisions.standing()

        def save(result: Result) -> None:
            folder.save(result)
            checks = decisions.apply(result, standing.get(result.submission, {})).checks
            errors.update({check.summary for check in checks if check.verdict is Verdict.ERROR})

        progress = Progress(len(names))
        with _workers(assignment, source, output, resources, progress) as workers:
            notices = (*_tasks_left_out(lab, tasks), *found.notices)
            folder.begin(lab.name, lab.spec.title, names, found.missing, notices, tasks)
            try:
                with progress:
                    grade_all(assignment, found.submissions, workers, save, progress)
            except BaseException:
                progress.say(
                    f"Stopped with {progress.done:,} of {len(names):,} saved. "
                    "The same command goes on from there."
                )
                raise
        progress.say("Comparing, and writing the report." if similarity else "Writing the report.")
        summary = publish(folder, similarity=similarity, starter=_starter(lab, similarity))
    return Finished(summary, folder.run.notices, errors)


def _refuse_to_drop_tasks(folder: ClassFolder, lab: Lab, tasks: list[str]) -> None:
    """A run replaces every result, so that a folder never mixes old hand-ins with new."""
    earlier = [task for task in folder.graded_tasks(lab.name) if task in lab.tasks]
    if dropped := [task for task in earlier if task not in tasks]:
        both = lab.select([*earlier, *tasks])
        flags = " ".join(f"--task {task}" for task in both)
        advice = "leave out --task" if len(both) == len(lab.tasks) else f"give {flags}"
        raise InputError(
            f"{folder.path}: holds results of {', '.join(dropped)}, which this run would drop. "
            f"To keep them, {advice}: what has not changed is not run again. "
            f"To grade {', '.join(tasks)} apart, choose another --out."
        )


def _tasks_left_out(lab: Lab, tasks: list[str]) -> list[str]:
    others = ", ".join(task for task in lab.tasks if task not in tasks)
    return [f"The scores cover only {', '.join(tasks)}, and not {others}."] if others else []


def _workers(
    assignment: Assignment,
    source: Path,
    output: OutputFolder,
    resources: Resources,
    progress: Progress,
) -> AbstractContextManager[Workers]:
    store, hide = FolderStore(output.cache), (source.resolve(), output.path.resolve())
    what = f"Grading {plural(progress.total, 'submission')} of {assignment.lab.name}"
    if resources.scheduler is not None:
        from labgrader.batch.cluster import Cluster
        from labgrader.batch.dask_workers import DaskWorkers
        from labgrader.batch.packing import pack
        from labgrader.batch.remote import WorkerOrders

        tasks = tuple(assignment.lab.select(assignment.tasks))
        orders = WorkerOrders(
            pack(assignment.lab, hide), tasks, assignment.seed, resources.no_sandbox
        )
        workers = DaskWorkers(resources.scheduler, orders, progress.say)
        progress.say(f"{what} on the workers of {resources.scheduler}.")
        return Cluster(assignment, store, workers, resources.jobs)
    isolation = class_isolation(resources.no_sandbox)
    jobs = min(resources.jobs or usable_cores(), progress.total)
    if jobs > 1 and shares_process_limit(isolation):
        jobs = 1
        progress.say(
            "Taking one job at a time: under Landlock, all of a user's programs share one "
            "process limit. With bubblewrap, or as root, every core is used."
        )
    where = "with NO SANDBOX" if isolation is Isolation.NONE else f"in {isolation.value}"
    progress.say(f"{what}, {jobs} at a time, {where}.")
    return Pool(assignment, store, isolation, hide, jobs)


def _starter(lab: Lab, wanted: bool) -> list[str]:
    folders = [folder / "starter" for folder in lab.folders] if wanted else []
    paths = sorted(path for folder in folders for path in folder.rglob("*") if path.is_file())
    return [decode_file(path.read_bytes()) for path in paths]
