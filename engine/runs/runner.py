"""The runner: the command line, a background callback and a cluster's worker all call `evolve`."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Event

import numpy as np
from threadpoolctl import threadpool_limits

from engine import catalogue
from engine.errors import SettingsError
from engine.runs.folder import Manifest, Run, reached, storable
from engine.runs.job import NEVER, POLL, Turn
from engine.search.crew import Crew, core_count
from engine.search.replicates import advance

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
    """
    if run.manifest().state == "finished":
        return run.manifest()
    with run.writing(), Crew(workers or core_count()) as crew:
        turn = Turn(queue)
        try:
            return _Evolution(run, crew, turn, stop, report).go(seconds or np.inf)
        finally:
            turn.give_up()


def snapshot_generations(generations: int, count: int) -> list[int]:
    """Closer together at the start, when a front changes most."""
    return sorted(
        {1, *(max(1, round(generations * (index / count) ** 2)) for index in range(count))} - {generations}
    )


class _Evolution:
    def __init__(
        self, run: Run, crew: Crew, turn: Turn, stop: Event, report: Callable[[Manifest], None]
    ) -> None:
        self.run, self.crew, self.turn, self.report = run, crew, turn, report
        self.stop, self.stopped = stop, False
        self.manifest, self.settings, self.state = run.manifest(), run.settings(), run.state()
        self.saved, self.save_due = reached(self.state), 0.0
        self.allowance = np.inf  # generations that may be made before pausing
        self.pace = np.inf  # seconds a generation
        self.model = run.model(self.saved + 1)
        self.snapshots = snapshot_generations(self.settings.generations, self.model.snapshots)

    def go(self, seconds: float) -> Manifest:
        self._publish(state="compiling", error="", summary={})
        catalogue.warm_up(self.manifest.model)
        deadline = self.manifest.seconds + seconds
        with threadpool_limits(1):  # the crew has the cores, and results must not depend on BLAS threads
            while reached(self.state) < self.settings.generations and self.manifest.seconds < deadline:
                if not self._wait_until_allowed():
                    self._save()
                    return self._publish(state="stopped", seconds_left=None)
                self._round()
                if time.monotonic() > self.save_due:
                    self._save(quickly=True)
                    self._publish(state="running" if self.allowance else "paused")
                self.report(self.manifest.model_copy(update={"generation": reached(self.state)}))
            self.state = self.model.finish(self.state, self.crew)
            summary = storable(self.model.summary(self.state["population"]))
        self.saved = 0
        self._save()
        done = reached(self.state) == self.settings.generations
        return self._publish(state="finished" if done else "stopped", summary=summary, seconds_left=None)

    def _wait_until_allowed(self) -> bool:
        """Wait out a pause and the queue. False means stop."""
        while True:
            self._obey_requests()
            if self.stopped or self.stop.is_set():
                return False
            if not self.allowance:
                self.turn.give_up()
                self._enter("paused")
                time.sleep(POLL)
            elif self.turn.take():
                self._enter("running" if self.allowance == np.inf else "paused")
                return True
            else:
                self._enter("queued")

    def _obey_requests(self) -> None:
        for request in self.run.take_requests():
            match request.action:
                case "stop":
                    self.stopped = True
                case "pause":
                    self.allowance = 0
                case "continue":
                    self.allowance = np.inf
                case "step":
                    self.allowance = 1 if self.allowance == np.inf else self.allowance + 1
                case "steer":
                    with suppress(SettingsError):  # the sender checked, and was told
                        self.settings = self.settings.steered(reached(self.state) + 1, request.values)
                        self._publish(settings=self.settings.model_dump(mode="json"))

    def _round(self) -> None:
        """Some generations under the same settings, ending at a snapshot if one comes up."""
        first = reached(self.state) + 1
        if (now := self.settings.at(first)) != self.model.settings:
            self.model = catalogue.model_for(now, self.run.inputs)
        ends = [
            *self.snapshots,
            *(change.generation - 1 for change in self.settings.changes),
            now.generations,
        ]
        count = min(self.allowance, max(1, int(ROUND_SECONDS / self.pace)))
        last = int(min(first + count - 1, *(end for end in ends if end >= first)))
        began = time.monotonic()
        generations = range(first, last + 1)
        self.state = advance(
            self.model.step, self.state, now.seed, now.replicate_numbers(), generations, self.crew
        )
        if last in self.snapshots:
            self.run.save_snapshot(last, self.model.highlights(self.state["population"]))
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
            self._save(quickly=True)
            self.report(self._publish(state=state))

    def _save(self, quickly: bool = False) -> None:
        if self.saved != reached(self.state):
            began = time.monotonic()
            self.run.save(self.state, quickly)
            self.saved = reached(self.state)
            self.save_due = began + max(SAVE_SECONDS, (time.monotonic() - began) / SAVE_SHARE)

    def _publish(self, **changes: object) -> Manifest:
        self.manifest = self.manifest.model_copy(update=changes | {"generation": self.saved})
        return self.run.write_manifest(self.manifest)
