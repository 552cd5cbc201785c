"""Carries a study out: deals its tasks, stores what comes back, and merges replicates.

A task is one replicate. It is stored under `parts` as soon as it ends, so that a study
that is killed loses only the tasks under way. Storing is a rename, so it happens whole or not at all.
"""

import shutil
import time
import zlib
from collections import deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Event

from threadpoolctl import threadpool_limits

from paretoscope.engine import catalogue
from paretoscope.engine.errors import explain
from paretoscope.engine.runs import archive, files
from paretoscope.engine.runs.folder import Run, reached
from paretoscope.engine.runs.job import NEVER, QueueLock
from paretoscope.engine.runs.warm_up import warm_up
from paretoscope.engine.search.replicates import advance
from paretoscope.engine.search.stopping import CHECK_SECONDS, Stopped, stoppable
from paretoscope.engine.search.threads import ONE_THREAD, core_count
from paretoscope.engine.settings import Settings
from paretoscope.engine.studies.cluster import ClusterPool
from paretoscope.engine.studies.damage import damage_of
from paretoscope.engine.studies.folder import Member, Study, StudyManifest, members_of
from paretoscope.engine.studies.local import LocalPool
from paretoscope.engine.studies.merging import merge_runs
from paretoscope.engine.studies.task import WorkerLost, run_task
from paretoscope.engine.table import State, Table, stack

ATTEMPTS = 3  # at a task whose worker dies
MOST_UNDER_WAY = 256
SCOUTING = 3  # a first pass, whose designs kindred conditions share, has this fraction of the generations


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
        conductor = _Conductor(study, stop, report)
        queue_lock = QueueLock(None if scheduler else queue)
        try:
            conductor.wait_for(queue_lock)
            pool = ClusterPool(scheduler) if scheduler else LocalPool(workers or core_count())
            with pool, threadpool_limits(1):
                return conductor.go(pool)
        except Stopped:
            return conductor.end_stopped()
        except KeyboardInterrupt:
            conductor.end_stopped()
            raise
        finally:
            queue_lock.release()


def estimate(manifest: StudyManifest, should_stop: Callable[[], bool] = NEVER.is_set) -> float:
    """Seconds of one core that a study needs, from a few timed generations of its middle condition.

    Raises `Stopped` once `should_stop` says so.
    """
    return stoppable(partial(_estimate, manifest), should_stop)


def _estimate(manifest: StudyManifest) -> float:
    members = members_of(manifest)
    settings = sorted((member.settings for member in members), key=lambda settings: settings.effort())[
        len(members) // 2
    ]
    trial = settings.parts()[0]
    warm_up(manifest.model)
    model = catalogue.model_for(trial, catalogue.model_class(manifest.model).read_inputs(trial))
    state: State = {}
    pace, began = 0.0, time.monotonic()
    with threadpool_limits(1):
        while reached(state) < min(2, trial.generations) or (
            time.monotonic() - began < 0.7 and reached(state) < trial.generations
        ):
            before, generation = time.monotonic(), reached(state) + 1
            state = advance(
                model.step, state, trial.seed, range(1), range(generation, generation + 1), ONE_THREAD
            )
            pace = time.monotonic() - before if generation < 3 else min(pace, time.monotonic() - before)
    passes = 1 + 1 / SCOUTING if model.kinship() and len(members) > 1 else 1
    each = (pace * trial.generations * member.settings.effort() / settings.effort() for member in members)
    return (
        passes
        * len(settings.parts())
        * sum(min(seconds, manifest.seconds_each or seconds) for seconds in each)
    )


@dataclass(frozen=True)
class _Task:
    member: Member
    path: Path  # where its run is stored
    settings: Settings
    is_scout: bool = False

    @property
    def effort(self) -> float:
        return self.settings.generations * self.settings.effort()


class _Conductor:
    def __init__(self, study: Study, stop: Event, report: Callable[[StudyManifest], None]) -> None:
        self.study = study
        self.stop = stop
        self.report = report
        self.members = study.members()
        self.manifest = study.update(failures={}, error="")
        self.kin = _kindred_groups(self.members)
        self.found: dict[tuple[Path, ...], Table] = {}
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
        waiting = [member for member in self.members if not Run.is_at(self.study.path / member.name)]
        scouts = [self._scout(member) for group in self.kin.values() for member in group]
        total = len(scouts) + sum(len(member.settings.parts()) for member in self.members)
        scouts = _not_stored(scouts) if waiting else []
        parts = _not_stored([part for member in waiting for part in self._parts(member)])
        self.effort_left = sum(task.effort for task in scouts + parts)
        self._publish(state="running", total=total, done=total - len(scouts) - len(parts))
        if waiting:
            stoppable(partial(warm_up, self.manifest.model), self._should_stop)
        self._carry_out(pool, scouts)
        for member in waiting:
            self._assemble(member)
        self._carry_out(pool, parts)
        if failures := self.manifest.failures:
            error = f"{len(failures)} of {len(self.members)} runs failed."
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

    def _carry_out(self, pool: Executor, tasks: list[_Task]) -> None:
        """Lost tasks are repeated singly: Dask blames a death on all that waited at the worker."""
        lost = self._deal(pool, tasks, MOST_UNDER_WAY)
        for _ in range(ATTEMPTS - 1):
            lost = self._deal(pool, [task for task, _ in lost], 1)
        for task, cause in lost:
            self._fail(
                task, f"Its worker died in each of {ATTEMPTS} attempts ({cause}). It may need more memory."
            )

    def _deal(self, pool: Executor, tasks: list[_Task], at_once: int) -> list[tuple[_Task, WorkerLost]]:
        """Run tasks and store their runs. Returns those whose worker died."""
        queue = deque(tasks)
        under_way: dict[Future[bytes], _Task] = {}
        lost = []
        while queue or under_way:
            if self._should_stop():
                raise Stopped
            if queue and len(under_way) < at_once:
                task = queue.popleft()
                under_way[self._submit(pool, task)] = task
            dealing = queue and len(under_way) < at_once
            for future in wait(under_way, 0 if dealing else CHECK_SECONDS, FIRST_COMPLETED).done:
                task = under_way.pop(future)
                error = future.exception()
                if isinstance(error, WorkerLost):
                    lost.append((task, error))
                elif error:
                    self._fail(task, explain(error))
                else:
                    self._store(task, future.result())
        return lost

    def _submit(self, pool: Executor, task: _Task) -> Future[bytes]:
        """A task whose inputs cannot be had fails like one that ran."""
        read_inputs = self._own_inputs if task.is_scout else self._shared_inputs
        try:
            inputs = stoppable(partial(read_inputs, task.member), self._should_stop)
            settings = task.settings.model_dump(mode="json")
            return pool.submit(run_task, self.manifest.model, settings, inputs, self.manifest.seconds_each)
        except Exception as error:
            failed = Future[bytes]()
            failed.set_exception(error)
            return failed

    def _store(self, task: _Task, packed: bytes) -> None:
        archive.unpack(packed, task.path, trusted=True)
        self.effort_done += task.effort
        self.effort_left -= task.effort
        left = (time.monotonic() - self.began) * max(0.0, self.effort_left) / self.effort_done
        try:
            if not task.is_scout:
                self._assemble(task.member)
                damage_of(self.study.run(task.member.name))  # now cached: a stop need not wait to read all
        finally:
            self._publish(done=self.manifest.done + 1, seconds_left=left)

    def _fail(self, task: _Task, reason: str) -> None:
        self._publish(failures=self.manifest.failures | {task.member.name: reason})

    def _scout(self, member: Member) -> _Task:
        path = self.study.parts / f"{member.name}.scout"
        return _Task(member, path, _shortened(member.settings), is_scout=True)

    def _parts(self, member: Member) -> list[_Task]:
        return [
            _Task(member, self.study.parts / f"{member.name}.{index}", settings)
            for index, settings in enumerate(member.settings.parts())
        ]

    def _own_inputs(self, member: Member) -> State:
        return catalogue.model_class(self.manifest.model).read_inputs(member.settings)

    def _shared_inputs(self, member: Member) -> State:
        """The member's own inputs, and its pick of what its kin found in the first pass."""
        model = catalogue.model_for(member.settings)
        paths = (self._scout(other).path for other in self.kin.get(model.kinship() or "", []))
        scouts = tuple(filter(Run.is_at, paths))
        return self._own_inputs(member) | (
            {"seeds": model.seeds_from(self._found_by(scouts))} if scouts else {}
        )

    def _found_by(self, scouts: tuple[Path, ...]) -> Table:
        if scouts not in self.found:
            self.found[scouts] = stack(Run(path).state()["population"] for path in scouts)
        return self.found[scouts]

    def _assemble(self, member: Member) -> None:
        """Once all of a member's parts are there, make its run folder from them."""
        paths = [part.path for part in self._parts(member)]
        if not all(map(Run.is_at, paths)):
            return
        target = self.study.path / member.name
        if len(paths) == 1:
            files.move(paths[0], target)
            return
        with files.new_folder(target) as draft:
            parts = [Run(path) for path in paths]
            stoppable(partial(merge_runs, parts, member.settings, draft), self._should_stop)
        for path in paths:
            files.remove(path)


def _not_stored(tasks: list[_Task]) -> list[_Task]:
    return [task for task in tasks if not Run.is_at(task.path)]


def _kindred_groups(members: list[Member]) -> dict[str, list[Member]]:
    groups: dict[str, list[Member]] = {}
    for member in members:
        if kinship := catalogue.model_for(member.settings).kinship():
            groups.setdefault(kinship, []).append(member)
    return {kinship: group for kinship, group in groups.items() if len(group) > 1}


def _shortened(settings: Settings) -> Settings:
    """Settings for the first pass, with a seed of its own so that each explores elsewhere."""
    return settings.parts()[0].replace(
        generations=max(1, settings.generations // SCOUTING),
        seed=zlib.crc32(settings.model_dump_json().encode()),
    )
