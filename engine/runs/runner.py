"""The runner: the command line, a background callback and a cluster's worker all call `evolve`."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Event

import numpy as np
from threadpoolctl import threadpool_limits

from paretoscope.engine.errors import SettingsError, UserError
from paretoscope.engine.runs.folder import SUMMARY_REVISION, Manifest, Run, reached, storable
from paretoscope.engine.runs.job import NEVER, POLL, QueueLock
from paretoscope.engine.runs.warm_up import warm_up
from paretoscope.engine.search.replicates import advance
from paretoscope.engine.search.stopping import Stopped, stoppable
from paretoscope.engine.search.threads import ThreadPool, core_count

ROUND_SECONDS = 0.2  # between looks at the requests
SAVE_SECONDS = 0.6  # between checkpoints, unless saving would take more than...
SAVE_SHARE = 0.04  # ...this share of the time


def evolve(
    run: Run,
    workers: int | None = None,
    seconds: float | None = None,
    *,
    queue: Path | None = None,
    stop: Event = NEVER,
    report: Callable[[Manifest], None] = lambda _: None,
) -> Manifest:
    """Start or resume a run, and return when it has finished, been stopped or used its `seconds`.

    The result depends on the run's settings alone. Runs that name the same `queue` take turns.
    `stop`, a stop request or a `KeyboardInterrupt` drops the generation under way, and saves the rest.
    """
    if run.manifest().state == "finished":
        return run.manifest()
    with run.writing(), ThreadPool(workers or core_count()) as threads:
        queue_lock = QueueLock(queue)
        try:
            return _Evolution(run, threads, queue_lock, stop, report).go(seconds or np.inf)
        finally:
            queue_lock.release()


def snapshot_generations(generations: int, count: int) -> list[int]:
    """Closer together at the start, when a front changes most."""
    spaced = {max(1, round(generations * (index / count) ** 2)) for index in range(count)}
    return sorted((spaced | {1}) - {generations})


class _Evolution:
    def __init__(
        self,
        run: Run,
        threads: ThreadPool,
        queue_lock: QueueLock,
        stop: Event,
        report: Callable[[Manifest], None],
    ) -> None:
        self.run = run
        self.threads = threads
        self.queue_lock = queue_lock
        self.stop = stop
        self.report = report
        self.stop_taken = False  # from the requests
        self.manifest = run.manifest()
        self.settings = run.settings()
        self.state = run.state()
        self.saved = reached(self.state)
        self.save_due = 0.0
        self.allowance = np.inf  # generations that may be made before pausing
        self.pace = np.inf  # seconds a generation
        self.model = run.model(self.saved + 1)
        self.snapshots = snapshot_generations(self.settings.generations, self.model.snapshots)

    def go(self, seconds: float) -> Manifest:
        try:
            self._publish(state="compiling", error="", summary={}, inputs=self._input_names())
            stoppable(partial(warm_up, self.manifest.model), self._should_stop)
            with threadpool_limits(1):  # results must not depend on BLAS threads
                self._search(self.manifest.seconds + seconds)
                return self._finish()
        except Stopped:
            return self._end_stopped()
        except KeyboardInterrupt:
            self._end_stopped()
            raise

    def _input_names(self) -> list[str]:
        if self.manifest.inputs and not self.run.inputs:
            raise UserError(f"The run {self.run.path.name} cannot go on: its inputs.npz is missing.")
        return list(self.run.inputs)

    def _search(self, deadline: float) -> None:
        while reached(self.state) < self.settings.generations and self.manifest.seconds < deadline:
            self._wait_until_allowed()
            self._round()
            if time.monotonic() > self.save_due:
                self._checkpoint("running" if self.allowance else "paused")
            self.report(self.manifest.model_copy(update={"generation": reached(self.state)}))

    def _finish(self) -> Manifest:
        state = stoppable(partial(self.model.finish, self.state, self.threads), self._should_stop)
        summary = stoppable(partial(self.model.summary, state["population"]), self._should_stop)
        self.run.save(state)
        self.saved = reached(state)
        done = self.saved == self.settings.generations
        return self._publish(
            state="finished" if done else "stopped",
            summary=storable(summary),
            summary_revision=SUMMARY_REVISION,
            seconds_left=None,
        )

    def _end_stopped(self) -> Manifest:
        self._obey_requests()  # steering that came before the stop holds for the resume
        self._save()
        return self._publish(state="stopped", seconds_left=None)

    def _should_stop(self) -> bool:
        return self.stop_taken or self.stop.is_set() or self.run.stop_requested()

    def _wait_until_allowed(self) -> None:
        """Wait out a pause and the queue."""
        while True:
            self._obey_requests()
            if self._should_stop():
                raise Stopped
            if not self.allowance:
                self.queue_lock.release()
                self._enter("paused")
                time.sleep(POLL)
            elif self.queue_lock.acquire():
                self._enter("running" if self.allowance == np.inf else "paused")
                return
            else:
                self._enter("queued")

    def _obey_requests(self) -> None:
        for request in self.run.take_requests():
            match request.action:
                case "stop":
                    self.stop_taken = True
                case "pause":
                    self.allowance = 0
                case "continue":
                    self.allowance = np.inf
                case "step":
                    self.allowance = 1 if self.allowance == np.inf else self.allowance + 1
                case "steer":
                    with suppress(SettingsError):  # the sender checked, and was told
                        self.settings = self.model.steer(
                            self.settings, reached(self.state) + 1, request.values
                        )
                        self._publish(settings=self.settings.model_dump(mode="json"))

    def _round(self) -> None:
        """Some generations under the same settings, ending at a snapshot if one comes up."""
        first = reached(self.state) + 1
        if (now := self.settings.at(first)) != self.model.settings:
            self.model = type(self.model)(now, self.run.inputs)
            self.pace = np.inf
        ends = [
            *self.snapshots,
            *(change.generation - 1 for change in self.settings.changes),
            now.generations,
        ]
        count = min(self.allowance, max(1, int(ROUND_SECONDS / self.pace)))
        last = int(min(first + count - 1, *(end for end in ends if end >= first)))
        began = time.monotonic()
        generations = range(first, last + 1)
        search = partial(advance, self.model.step, self.state, now.seed, now.replicate_numbers())
        state = stoppable(partial(search, generations, self.threads), self._should_stop)
        if last in self.snapshots:
            self.run.save_snapshot(last, self.model.highlights(state["population"]))
        self.state = state
        took = time.monotonic() - began
        pace = took / len(generations)
        self.pace = pace if self.pace == np.inf else (self.pace + pace) / 2
        self.allowance -= len(generations)
        clock = {
            "seconds": self.manifest.seconds + took,
            "seconds_left": self.pace * (now.generations - last),
        }
        self.manifest = self.manifest.model_copy(update=clock)

    def _enter(self, state: str) -> None:
        if self.manifest.state != state or (state == "paused" and self.saved != reached(self.state)):
            self._checkpoint(state)
            self.report(self.manifest)

    def _checkpoint(self, state: str) -> None:
        began = time.monotonic()
        with suppress(PermissionError):  # on Windows a program may keep the file open; the next may succeed
            self._save()
        with suppress(PermissionError):
            self._publish(state=state)
        if self.saved:  # someone is waiting for the first generation
            self.save_due = began + max(SAVE_SECONDS, (time.monotonic() - began) / SAVE_SHARE)

    def _save(self) -> None:
        if self.saved != reached(self.state):
            self.run.save(self.state, quickly=True)
            self.saved = reached(self.state)

    def _publish(self, **changes: object) -> Manifest:
        self.manifest = self.manifest.model_copy(update=changes | {"generation": self.saved})
        return self.run.write_manifest(self.manifest)
