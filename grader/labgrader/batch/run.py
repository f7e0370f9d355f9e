"""One run on a class folder, from the hand-ins to the published report."""

from __future__ import annotations

import shutil
import time
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from labgrader.batch.gathering import Gathered, Gatherer
from labgrader.batch.machine import class_isolation, shares_process_limit, usable_cores
from labgrader.batch.output import OutputFolder
from labgrader.batch.pool import Pool
from labgrader.batch.progress import RunProgress
from labgrader.batch.rounds import Assignment, Workers
from labgrader.batch.saving import Saver
from labgrader.errors import InputError
from labgrader.gradebook import ClassFolder, added, recording, upgrade
from labgrader.gradebook.manifest import ClassRun, RunSettings
from labgrader.gradebook.publishing import Publisher
from labgrader.gradebook.telling import Finished, changed_settings
from labgrader.grading.keys import files_digest
from labgrader.grading.lab import Lab
from labgrader.grading.lab_files import files_in
from labgrader.grading.single import seed_for
from labgrader.intake import Submission
from labgrader.intake.names import some
from labgrader.intake.tree import Refusal
from labgrader.results import Verdict
from labgrader.sandbox import Isolation
from labgrader.store import FolderStore, digest
from labgrader.text import decode_file, plural

_CLOCK_SKEW = 60  # seconds, between this machine and a file server


@dataclass(frozen=True)
class Resources:
    """Where and how the work is done. None of it changes a verdict."""

    jobs: int | None = None
    no_sandbox: bool = False
    scheduler: str | None = None


class ClassGrader:
    def __init__(self, lab: Lab, settings: RunSettings, out: Path, resources: Resources) -> None:
        self._lab, self._settings, self._resources = lab, settings, resources
        self._output, self._folder = OutputFolder(out), ClassFolder(out)
        self._assignment = Assignment(lab, settings.tasks, seed_for(lab, settings.seed))
        self._tasks = lab.select(settings.tasks)
        self._hide = *(Path(path).resolve() for path in [settings.source] if path), out.resolve()
        self._before: ClassRun | None = None
        self._notices: list[str] = []  # of this run alone, and not for the report

    def grade(self, source: Path) -> Finished:
        """Grade the whole class."""
        self._output.apart_from(source)
        with self._claimed() as gatherer:
            if self._before:
                self._notices += changed_settings(self._before.settings, self._settings)
            gathered = gatherer.whole_class(source)
            gathered.notices[:0] = self._tasks_left_out()
            return self._run(gatherer, gathered, whole=True)

    def add(self, paths: Sequence[Path], whose: str | None, handed_in: datetime | None) -> Finished:
        """Grade more hand-ins. The rest of the class stays as it is."""
        with self._claimed() as gatherer:
            as_one = whose is not None and (len(paths) > 1 or paths[0].is_file())
            try:
                draft = added.copy_in(self._folder, paths, as_one)
                filings, notices = gatherer.file(draft, whose)
                self._notices += (notice.replace(f"{draft.files}: ", "") for notice in notices)
                now = datetime.now().astimezone()
                addition = added.Addition(when=now, handed_in=handed_in, filings=filings)
                if self._resources.scheduler is None:
                    class_isolation(self._resources.no_sandbox)  # refuses before anything counts
                kept = added.keep(self._folder, draft, addition)
            finally:
                shutil.rmtree(self._folder.path / "added" / ".draft", ignore_errors=True)
            return self._run(gatherer, gatherer.with_added(kept), whole=False)

    def grade_again(self, names: Collection[str]) -> Finished:
        """Read and grade these submissions anew. The rest of the class stays as it is."""
        with self._claimed() as gatherer:
            return self._run(gatherer, gatherer.again(names), whole=False)

    @contextmanager
    def _claimed(self) -> Iterator[Gatherer]:
        with self._output.claimed():
            self._before = recording.last_run(self._folder)
            self._folder.decisions.update()
            self._refuse_to_drop_tasks()
            yield Gatherer(self._folder, self._before, self._lab, self._settings)

    def _run(self, gatherer: Gatherer, gathered: Gathered, whole: bool) -> Finished:
        folder, lab_digest, began = self._folder, self._lab_digest(), time.time()
        run = self._planned(gathered, lab_digest, whole)
        progress = RunProgress(sum(map(len, gathered.hand_ins.values())))
        publisher = Publisher(folder, self._resources.jobs or usable_cores())
        with self._workers(progress) as workers:
            if self._before and (lost := publisher.note_grades()):
                self._notices.append(f"Decisions are gone from overrides/: {some(lost)}.")
            recording.begin(folder, run, gathered.hand_ins)
            gatherer.keep_roster()
            publisher.write_table()
            try:
                with progress:
                    saver = Saver(folder, gathered.hand_ins, lab_digest)
                    saver.grade(self._assignment, workers, progress)
            except BaseException:
                progress.say(
                    f"Stopped with {progress.done:,} of {progress.total:,} saved. "
                    f"{'The same command' if whole else '`labgrader regrade`'} goes on from there."
                )
                raise
        recording.finish(folder)
        compare = whole and self._settings.similarity
        progress.say("Comparing, and writing the report." if compare else "Writing the report.")
        now = publisher.publish(self._starter() if compare else None)
        folder.files.share_all(self._output.cache, since=0 if whole else began - _CLOCK_SKEW)
        known = () if whole or not self._before else self._before.notices
        errors = Counter(
            cause
            for row in now.rows
            if row.name in gathered.hand_ins
            for cause in {cell.cause for cell in row.cells if cell.verdict is Verdict.ERROR}
        )
        notices = (*self._notices, *(notice for notice in now.notices if notice not in known))
        graded = () if whole else gathered.hand_ins
        only = {n: () if n in now.unfinished else folder.result(n).since_last for n in graded}
        return Finished(publisher, now, notices, errors, only)

    def _planned(self, gathered: Gathered, lab_digest: str, whole: bool) -> ClassRun:
        lab, before = self._lab, self._before
        nobody = Submission("", Path(), Refusal(""))
        run = ClassRun(
            lab=lab.name,
            title=lab.spec.title,
            submissions={},
            tasks=tuple(self._tasks),
            missing=tuple(gathered.missing),
            notices=tuple(gathered.notices),
            settings=self._settings,
            scheme=lab.spec.grading,
            attempts=self._settings.attempts or lab.spec.attempts,
            lab_digest=lab_digest,
            checks=upgrade.blank(self._assignment.not_graded(nobody, "").checks),
            owners=gathered.owners,
        )
        if whole or before is None:
            return run
        if before.lab_digest != lab_digest:
            self._notices.append(
                "The lab has changed since the rest of the class was graded. "
                "Run `labgrader regrade`, so that all are graded alike."
            )
        if self._settings.similarity:
            self._notices.append("New code is compared with the rest by the next `regrade`.")
        return run.model_copy(update={"lab_digest": before.lab_digest, "attempts": before.attempts})

    def _lab_digest(self) -> str:
        leave_out = [*self._hide, Path(self._settings.roster or self._output.path).resolve()]
        files = (files_digest(each, files_in(each, leave_out)) for each in self._lab.folders)
        return digest(*files, self._tasks, self._assignment.seed)[:16]

    def _refuse_to_drop_tasks(self) -> None:
        """A run replaces every result, so that a folder never mixes old hand-ins with new."""
        lab, tasks, before = self._lab, self._tasks, self._before
        if (
            not before
            or before.lab != lab.name
            or not any(self._folder.path.glob("results/*.json"))
        ):
            return
        earlier = [task for task in before.tasks if task in lab.tasks]
        if dropped := [task for task in earlier if task not in tasks]:
            both = lab.select([*earlier, *tasks])
            flags = " ".join(f"--task {task}" for task in both)
            advice = "leave out --task" if len(both) == len(lab.tasks) else f"give {flags}"
            raise InputError(
                f"{self._folder.path}: holds results of {', '.join(dropped)}, which this run would "
                f"drop. To keep them, {advice}: what has not changed is not run again. "
                f"To grade {', '.join(tasks)} apart, choose another --out."
            )

    def _tasks_left_out(self) -> list[str]:
        others = ", ".join(task for task in self._lab.tasks if task not in self._tasks)
        graded = ", ".join(self._tasks)
        return [f"The scores cover only {graded}, and not {others}."] if others else []

    def _workers(self, progress: RunProgress) -> AbstractContextManager[Workers]:
        assignment, resources, store = (
            self._assignment,
            self._resources,
            FolderStore(self._output.cache),
        )
        what = f"Grading {plural(progress.total, 'submission')} of {self._lab.name}"
        if resources.scheduler is not None:
            from labgrader.batch.cluster import Cluster
            from labgrader.batch.dask_workers import DaskWorkers
            from labgrader.batch.packing import pack
            from labgrader.batch.remote import WorkerOrders

            orders = WorkerOrders(
                pack(self._lab, self._hide),
                tuple(self._tasks),
                assignment.seed,
                resources.no_sandbox,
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
        return Pool(assignment, store, isolation, self._hide, jobs)

    def _starter(self) -> list[str]:
        """The texts of what the course hands out: starter code, and provided code."""
        given = [folder / "starter" for folder in self._lab.folders]
        given += [path for task in self._lab.tasks.values() for path in task.provided]
        paths = sorted(p for each in given for p in (each, *each.rglob("*")) if p.is_file())
        return [decode_file(path.read_bytes()) for path in paths]
