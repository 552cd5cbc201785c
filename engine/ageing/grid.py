"""The exact search: the best wiring for each cell (C, ρ) of a grid, in expected errors.

The population is the wirings that own a cell. Each generation tries small changes of them.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from paretoscope.engine.ageing import exact
from paretoscope.engine.ageing.network import LEAST_REGENERATION, MOST_LINKS, OUTPUT_ROW, SHAPE, live_parts
from paretoscope.engine.ageing.settings import AgeingSettings
from paretoscope.engine.ageing.variation import nudge, thicken
from paretoscope.engine.kernels import kernel
from paretoscope.engine.kernels.lanes import DOUBLES
from paretoscope.engine.search.threads import ONE_THREAD, ThreadPool
from paretoscope.engine.table import Table, length, stack, take

RATES = np.linspace(LEAST_REGENERATION, 1, 199).round(3)
MOST_CONNECTIONS = 100
MOST_STATES = 1024  # of the first layer: 10 different units, or up to 15 if some are alike


class Batch(NamedTuple):
    """How one part of a generation's trials is bred."""

    size_penalty: int  # a parent's chance is divided by its connections to this power
    nudges: int
    thickened: bool = False


# Small wirings are cheap to try, and a better small design improves all that grow from it.
BATCHES = (
    Batch(size_penalty=0, nudges=1),
    Batch(size_penalty=1, nudges=1),
    Batch(size_penalty=1, nudges=1),
    Batch(size_penalty=2, nudges=2),
    Batch(size_penalty=3, nudges=2),
    Batch(size_penalty=3, nudges=3),
    Batch(size_penalty=4, nudges=4),
    # A small wiring that owns no cell may be the best once its units are copied.
    Batch(size_penalty=6, nudges=2, thickened=True),
)


class Grid:
    def __init__(self, settings: AgeingSettings) -> None:
        self.settings = settings

    @cached_property
    def _moments(self) -> np.ndarray:
        return exact.moments(self.settings.damage, RATES, self.settings.lifespan).T

    def cells(self, wirings: Table) -> Table:
        """A design for each cell that has an owner."""
        scores, owners = self._archive_of(wirings).elites()
        return scores | take({name: wirings[name] for name in ("wiring", "units")}, owners)

    def owners(self, wirings: Table) -> Table:
        """Those of some pruned wirings that would own a cell."""
        candidates = _within_bounds(wirings)
        _, owners = self._archive_of(candidates).elites()
        return take(candidates, np.unique(owners))

    def next_generation(
        self, owners: Table, seeds: Table, rng: np.random.Generator, threads: ThreadPool
    ) -> tuple[Table, Table]:
        """The new owners, and the objectives of their cells."""
        if owners:
            archive = self._archive_of(owners)
            trials = self._promising_trials(owners, archive, rng, threads)
        else:
            archive = _Archive()
            founders = stack([seeds, _small_wirings(rng)])
            trials = _within_bounds(live_parts(founders["wiring"]))
        archive.add(trials["connections"], self.errors(trials, threads))
        scores, winners = archive.elites()
        return take(stack([owners, trials]), np.unique(winners)), scores

    def errors(self, wirings: Table, threads: ThreadPool = ONE_THREAD) -> np.ndarray:
        """Wirings by `RATES`."""
        return exact.population_curves(wirings["wiring"], self.settings.truth_bits, threads) @ self._moments

    def _archive_of(self, wirings: Table) -> "_Archive":
        archive = _Archive()
        archive.add(wirings["connections"], self.errors(wirings))
        return archive

    def _promising_trials(
        self, owners: Table, archive: "_Archive", rng: np.random.Generator, threads: ThreadPool
    ) -> Table:
        """Changed owners whose rough curve beats some cell's least error, at every fourth ρ."""
        scores, winners = archive.elites()
        least_errors = archive.least_errors[:, ::4].copy()
        moments = self._moments[:DOUBLES, ::4].copy()
        # Cells count most where the error is near acceptable and not yet negligible.
        merit = np.where(scores["error"] < 0.25, 1.0, 0.1) * (scores["error"] > 1e-3) + 0.01
        fitness = np.sqrt(np.bincount(winners, merit, length(owners)))
        seeds = rng.integers(2**63, size=len(BATCHES))

        def try_batch(number: int) -> Table:
            trials = self._breed(owners, fitness, BATCHES[number], np.random.default_rng(seeds[number]))
            rough = exact.compute_curves(trials["wiring"], self.settings.truth_bits, most_vectors=1)
            gains = least_errors[trials["connections"]] - rough[:, :DOUBLES] @ moments
            return take(trials, (gains > 1e-4).any(axis=1))

        return stack(threads.map(try_batch, range(len(BATCHES))))

    def _breed(self, owners: Table, fitness: np.ndarray, batch: Batch, rng: np.random.Generator) -> Table:
        chances = fitness / owners["connections"].astype(float) ** batch.size_penalty
        parents = rng.choice(len(chances), self.settings.population, p=chances / chances.sum())
        trials = take(owners, parents)
        for _ in range(batch.nudges):
            nudge(trials["wiring"], trials["units"], rng)
        if batch.thickened:
            thicken(trials["wiring"], trials["units"], rng)
        return _within_bounds(live_parts(trials["wiring"]))


class _Archive:
    """For each cell, the least error so far, and its owner: the number of the first wiring that had it."""

    def __init__(self) -> None:
        self.least_errors = np.full((MOST_LINKS + 1, len(RATES)), np.inf)
        self._owners = np.zeros(self.least_errors.shape, np.int64)
        self._added = 0

    def add(self, connections: np.ndarray, errors: np.ndarray) -> None:
        _keep_least(connections.astype(np.int64), errors, self._added, self.least_errors, self._owners)
        self._added += len(errors)

    def elites(self) -> tuple[Table, np.ndarray]:
        """The objectives of the cells that have an owner, by C and then ρ, and their owners."""
        links = np.flatnonzero(np.isfinite(self.least_errors[:, 0]))
        scores: Table = {
            "error": self.least_errors[links].ravel(),
            "connections": np.repeat(links.astype(np.int16), len(RATES)),
            "regeneration": np.tile(RATES, len(links)),
        }
        return scores, self._owners[links].ravel()


@kernel
def _keep_least(
    connections: np.ndarray, errors: np.ndarray, first: int, least_errors: np.ndarray, owners: np.ndarray
) -> None:
    for row, links in enumerate(connections):
        for rate in range(errors.shape[1]):
            error = exact.tidy(errors[row, rate])
            if error < least_errors[links, rate]:
                least_errors[links, rate] = error
                owners[links, rate] = first + row


def _small_wirings(rng: np.random.Generator, count: int = 2000) -> Table:
    wirings = np.zeros((count, *SHAPE), np.int8)
    for top, rows in ((0, 6), (OUTPUT_ROW, 1)):
        wirings[:, top : top + rows, :3] = rng.choice([-1, 0, 1], (count, rows, 3), p=[0.2, 0.4, 0.4])
    return {"wiring": wirings}


def _within_bounds(wirings: Table) -> Table:
    links = wirings["connections"]
    states = exact.count_states(wirings["wiring"], wirings["units"])
    return take(wirings, (links > 0) & (links <= MOST_CONNECTIONS) & (states <= MOST_STATES))
