"""Carries a study out: deals its tasks, stores what comes back, and merges replicates.

A task is one replicate. It is stored under `parts` as soon as it ends, so that a study
that is killed loses only the tasks under way. Storing is a rename, so it happens whole or not at all.
"""

import shutil
import time
import zlib
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from pathlib import Path
from threading import Event

from threadpoolctl import threadpool_limits

from engine import catalogue
from engine.errors import explain
from engine.runs import archive, files
from engine.runs.folder import Run, reached, storable
from engine.runs.job import NEVER, Turn
from engine.search.crew import ALONE, core_count
from engine.search.replicates import advance, merge
from engine.settings import Settings
from engine.studies.folder import Member, Study, StudyManifest, members_of
from engine.studies.pools import cluster_pool, local_pool, run_task
from engine.table import State, Table, stack

MOST_UNDER_WAY = 256
SCOUTING = 3  # a first pass, whose designs kindred conditions share, has this fraction of the generations


def conduct(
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
        conductor, turn = _Conductor(study, stop, report), Turn(None if scheduler else queue)
        try:
            while not turn.take() and not conductor.should_stop():
                conductor.publish(state="queued")
            with (
                cluster_pool(scheduler) if scheduler else local_pool(workers or core_count()) as pool,
                threadpool_limits(1),
            ):
                return conductor.go(pool)
        finally:
            turn.give_up()


def estimate(manifest: StudyManifest) -> float:
    """Seconds of one core that a study needs, from a few timed generations of its middle condition."""
    members = members_of(manifest)
    settings = sorted((member.settings for member in members), key=lambda settings: settings.effort())[
        len(members) // 2
    ]
    trial = settings.parts()[0]
    catalogue.warm_up(manifest.model)
    model = catalogue.model_for(trial, catalogue.model_class(manifest.model).read_inputs(trial))
    state: State = {}
    pace, began = 0.0, time.monotonic()
    with threadpool_limits(1):
        while reached(state) < min(2, trial.generations) or (
            time.monotonic() - began < 0.7 and reached(state) < trial.generations
        ):
            before, generation = time.monotonic(), reached(state) + 1
            state = advance(model.step, state, trial.seed, range(1), range(generation, generation + 1), ALONE)
            pace = time.monotonic() - before if generation < 3 else min(pace, time.monotonic() - before)
    passes = 1 + 1 / SCOUTING if model.kinship() and len(members) > 1 else 1
    each = (pace * trial.generations * member.settings.effort() / settings.effort() for member in members)
    return (
        passes
        * len(settings.parts())
        * sum(min(seconds, manifest.seconds_each or seconds) for seconds in each)
    )


class _Conductor:
    def __init__(self, study: Study, stop: Event, report: Callable[[StudyManifest], None]) -> None:
        self.study, self.stop, self.report, self.stopped = study, stop, report, False
        self.manifest = study.update(failures={}, error="")
        self.members = members_of(self.manifest)
        self.parts = study.path / "parts"
        self.kin: dict[str, list[Member]] = {}
        for member in self.members:
            if kinship := catalogue.model_for(member.settings).kinship():
                self.kin.setdefault(kinship, []).append(member)
        self.kin = {kinship: group for kinship, group in self.kin.items() if len(group) > 1}
        self.found: dict[tuple[Path, ...], Table] = {}
        self.began, self.effort_done, self.effort_left = time.monotonic(), 0.0, 0.0

    def should_stop(self) -> bool:
        self.stopped |= self.stop.is_set() or any(
            request.action == "stop" for request in self.study.take_requests()
        )
        return self.stopped

    def publish(self, **changes: object) -> StudyManifest:
        updated = self.manifest.model_copy(update=changes)
        if updated != self.manifest:
            self.manifest = self.study.write_manifest(updated)
            self.report(self.manifest)
        return self.manifest

    def go(self, pool: Executor) -> StudyManifest:
        waiting = [member for member in self.members if not Run.is_at(self.study.path / member.name)]
        kindred = [member for group in self.kin.values() for member in group]
        scouts = (
            [(member, self._scout(member), _shortened(member.settings)) for member in kindred]
            if waiting
            else []
        )
        tasks = [(member, path, part) for member in waiting for path, part in self._parts(member).items()]
        pending = [settings for _, path, settings in scouts + tasks if not Run.is_at(path)]
        total = len(kindred) + sum(len(member.settings.parts()) for member in self.members)
        self.effort_left = sum(map(_effort, pending))
        self.publish(state="running", total=total, done=total - len(pending))
        self._deal(pool, scouts, self._own_inputs, lambda member: None)
        for member in waiting:
            self._assemble(member)
        self._deal(pool, tasks, self._shared_inputs if self.kin else self._own_inputs, self._assemble)
        if self.stopped:
            return self.publish(state="stopped", seconds_left=None)
        if failures := self.manifest.failures:
            return self.publish(
                state="failed",
                error=f"{len(failures)} of {len(self.members)} runs failed.",
                seconds_left=None,
            )
        shutil.rmtree(self.parts, ignore_errors=True)
        return self.publish(state="finished", seconds_left=None)

    def _deal(
        self,
        pool: Executor,
        tasks: list[tuple[Member, Path, Settings]],
        inputs: Callable[[Member], State],
        after: Callable[[Member], None],
    ) -> None:
        """Run the tasks that are not stored yet, keeping enough under way to fill a large cluster."""
        queue = [
            task
            for task in reversed(tasks)
            if not Run.is_at(task[1]) and not Run.is_at(self.study.path / task[0].name)
        ]
        under_way: dict[Future[bytes], tuple[Member, Path, Settings]] = {}
        while (queue or under_way) and not self.should_stop():
            if queue and len(under_way) < MOST_UNDER_WAY:
                member, _, settings = task = queue.pop()
                try:
                    arguments = (settings.model_dump(mode="json"), inputs(member), self.manifest.seconds_each)
                    under_way[pool.submit(run_task, self.manifest.model, *arguments)] = task
                except Exception as error:
                    self._fail(member, error)
            dealing = queue and len(under_way) < MOST_UNDER_WAY
            for future in wait(under_way, 0 if dealing else 0.2, FIRST_COMPLETED).done:
                member, path, settings = under_way.pop(future)
                if future.cancelled() or future.exception():
                    self._fail(
                        member,
                        RuntimeError("the task was cancelled") if future.cancelled() else future.exception(),
                    )
                    continue
                archive.unpack(future.result(), path, trusted=True)
                after(member)
                self._count(settings)

    def _count(self, settings: Settings) -> None:
        now = time.monotonic()
        self.effort_done, self.effort_left = (
            self.effort_done + _effort(settings),
            self.effort_left - _effort(settings),
        )
        left = (now - self.began) * max(0.0, self.effort_left) / self.effort_done
        self.publish(done=self.manifest.done + 1, seconds_left=left)

    def _fail(self, member: Member, error: BaseException | None) -> None:
        self.publish(failures=self.manifest.failures | {member.name: explain(error or RuntimeError())})

    def _scout(self, member: Member) -> Path:
        return self.parts / f"{member.name}.scout"

    def _parts(self, member: Member) -> dict[Path, Settings]:
        return {
            self.parts / f"{member.name}.{index}": part for index, part in enumerate(member.settings.parts())
        }

    def _own_inputs(self, member: Member) -> State:
        return catalogue.model_class(self.manifest.model).read_inputs(member.settings)

    def _shared_inputs(self, member: Member) -> State:
        """The member's own inputs, and its pick of what its kin found in the first pass."""
        model = catalogue.model_for(member.settings)
        scouts = tuple(
            path for other in self.kin.get(model.kinship() or "", []) if Run.is_at(path := self._scout(other))
        )
        return self._own_inputs(member) | (
            {"seeds": model.seeds_from(self._found_by(scouts))} if scouts else {}
        )

    def _found_by(self, scouts: tuple[Path, ...]) -> Table:
        if scouts not in self.found:
            self.found[scouts] = stack(Run(path).state()["population"] for path in scouts)
        return self.found[scouts]

    def _assemble(self, member: Member) -> None:
        """Once all of a member's parts are there, make its run folder from them."""
        paths = list(self._parts(member))
        if not all(map(Run.is_at, paths)):
            return
        target = self.study.path / member.name
        if len(paths) == 1:
            paths[0].rename(target)
            return
        with files.new_folder(target) as draft:
            _merge_runs([Run(path) for path in paths], member.settings, draft)
        for path in paths:
            shutil.rmtree(path)


def _merge_runs(parts: list[Run], settings: Settings, folder: Path) -> None:
    """The run that these settings give, from runs of its replicates."""
    run, numbers = Run.create(folder, settings, parts[0].inputs), settings.replicate_numbers()
    model, manifests = run.model(), [part.manifest() for part in parts]
    state = merge([part.state() for part in parts], numbers)
    run.save(state)
    for generation in set.intersection(*(set(part.snapshots()) for part in parts)):
        merged = merge([part.state(generation) for part in parts], numbers)
        run.save_snapshot(generation, model.highlights(merged["population"]))
    run.update(
        state="finished" if reached(state) == settings.generations else "stopped",
        generation=reached(state),
        seconds=sum(manifest.seconds for manifest in manifests),
        summary=storable(model.summary(state["population"])),
        replicates=[manifest.summary for manifest in manifests],
    )


def _shortened(settings: Settings) -> Settings:
    """Settings for the first pass, with a seed of its own so that each explores elsewhere."""
    return settings.parts()[0].replace(
        generations=max(1, settings.generations // SCOUTING),
        seed=zlib.crc32(settings.model_dump_json().encode()),
    )


def _effort(settings: Settings) -> float:
    return settings.generations * settings.effort()
