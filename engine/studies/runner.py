"""Carries a study out, and keeps its folder up to date.

Each task's run is stored under `parts` as soon as it ends, so that a study that is killed loses
only the tasks under way. Storing is a rename, so it happens whole or not at all.
"""

import shutil
import time
from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import partial
from pathlib import Path
from threading import Event

from threadpoolctl import threadpool_limits

from paretoscope.engine.errors import explain
from paretoscope.engine.runs import archive, files
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.runs.job import NEVER, QueueLock
from paretoscope.engine.runs.warm_up import warm_up
from paretoscope.engine.search.stopping import Stopped, stoppable
from paretoscope.engine.search.threads import core_count
from paretoscope.engine.studies.cluster import ClusterPool
from paretoscope.engine.studies.dispatch import dispatch
from paretoscope.engine.studies.folder import Member, Study, StudyManifest
from paretoscope.engine.studies.local import LocalPool
from paretoscope.engine.studies.merging import merge_runs
from paretoscope.engine.studies.schedule import Schedule, Task
from paretoscope.engine.studies.task import run_task


def run_study(
    study: Study,
    workers: int | None = None,
    scheduler: str | None = None,
    *,
    queue: Path | None = None,
    stop: Event = NEVER,
    report: Callable[[StudyManifest], None] = lambda _: None,
) -> StudyManifest:
    """Start or resume a study. Conditions that fail are listed in the manifest, and the rest go on."""
    with study.writing():
        runner = _StudyRunner(study, stop, report)
        queue_lock = QueueLock(None if scheduler else queue)
        try:
            runner.wait_for(queue_lock)
            pool = ClusterPool(scheduler) if scheduler else LocalPool(workers or core_count())
            with pool, threadpool_limits(1):
                return runner.go(pool)
        except Stopped:
            return runner.end_stopped()
        except KeyboardInterrupt:
            runner.end_stopped()
            raise
        finally:
            queue_lock.release()


class _StudyRunner:
    def __init__(self, study: Study, stop: Event, report: Callable[[StudyManifest], None]) -> None:
        self.study = study
        self.stop = stop
        self.report = report
        self.schedule = Schedule(study)
        self.manifest = study.update(failures={}, error="")
        self.began = time.monotonic()
        self.effort_done = 0.0
        self.effort_left = 0.0

    def wait_for(self, queue_lock: QueueLock) -> None:
        while not self._should_stop():
            if queue_lock.acquire():
                return
            self._publish(state="queued")
        raise Stopped

    def go(self, pool: Executor) -> StudyManifest:
        stoppable(self.study.set_damaged_aside, self._should_stop)
        members = self.schedule.members
        waiting = [member for member in members if not Run.is_at(self.study.path / member.name)]
        first_pass = _not_stored(self.schedule.first_pass()) if waiting else []
        replicates = _not_stored([task for member in waiting for task in self.schedule.replicates_of(member)])
        total = len(self.schedule.first_pass()) + sum(len(member.settings.parts()) for member in members)
        self.effort_left = sum(task.effort for task in first_pass + replicates)
        self._publish(state="running", total=total, done=total - len(first_pass) - len(replicates))

        if waiting:
            stoppable(partial(warm_up, self.manifest.model), self._should_stop)
        self._carry_out(pool, first_pass)
        for member in waiting:
            self._assemble(member)
        self._carry_out(pool, replicates)

        if failures := self.manifest.failures:
            error = f"{len(failures)} of {len(members)} runs failed."
            return self._publish(state="failed", error=error, seconds_left=None)
        shutil.rmtree(self.study.parts, ignore_errors=True)
        return self._publish(state="finished", seconds_left=None)

    def end_stopped(self) -> StudyManifest:
        self.study.take_requests()
        return self._publish(state="stopped", seconds_left=None)

    def _should_stop(self) -> bool:
        return self.stop.is_set() or self.study.stop_requested()

    def _publish(self, **changes: object) -> StudyManifest:
        updated = self.manifest.model_copy(update=changes)
        if updated != self.manifest:
            self.manifest = self.study.write_manifest(updated)
            self.report(self.manifest)
        return self.manifest

    def _carry_out(self, pool: Executor, tasks: list[Task]) -> None:
        for task, result in dispatch(tasks, partial(self._submit, pool), self._should_stop):
            if isinstance(result, BaseException):
                self._publish(failures=self.manifest.failures | {task.member.name: explain(result)})
            else:
                self._store(task, result)

    def _submit(self, pool: Executor, task: Task) -> Future[bytes]:
        """A task whose inputs cannot be had fails like one that ran."""
        try:
            inputs = stoppable(partial(self.schedule.inputs_for, task), self._should_stop)
            settings = task.settings.model_dump(mode="json")
            return pool.submit(run_task, self.manifest.model, settings, inputs, self.manifest.seconds_each)
        except Exception as error:
            failed = Future[bytes]()
            failed.set_exception(error)
            return failed

    def _store(self, task: Task, packed: bytes) -> None:
        archive.unpack(packed, task.path, trusted=True)
        self.effort_done += task.effort
        self.effort_left -= task.effort
        left = (time.monotonic() - self.began) * max(0.0, self.effort_left) / self.effort_done
        try:
            if not task.is_first_pass:
                self._assemble(task.member)
        finally:
            self._publish(done=self.manifest.done + 1, seconds_left=left)

    def _assemble(self, member: Member) -> None:
        """Once all of a member's replicates are there, make its run folder from them."""
        tasks = self.schedule.replicates_of(member)
        if _not_stored(tasks):
            return
        target = self.study.path / member.name
        if len(tasks) == 1:
            files.move(tasks[0].path, target)
            return
        with files.new_folder(target) as draft:
            parts = [Run(task.path) for task in tasks]
            stoppable(partial(merge_runs, parts, member.settings, draft), self._should_stop)
        for task in tasks:
            files.remove(task.path)


def _not_stored(tasks: list[Task]) -> list[Task]:
    return [task for task in tasks if not task.is_stored()]
