"""The exact search: the best wiring for each cell (C, ρ) of a grid, in expected errors.

The population is the wirings that own a cell. Each generation tries small changes of them.
"""

from functools import cached_property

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
# For each piece of a generation: how much it favours small parents, and how far it strays from them.
# Small wirings are cheap to try, and a better small design improves all that grow from it.
PIECES = ((0, 1), (1, 1), (1, 1), (2, 2), (3, 2), (3, 3), (4, 4), (6, 2))
THICKENED = PIECES[-1]  # a small wiring that owns no cell may be the best once its units are copied


class Grid:
    def __init__(self, settings: AgeingSettings) -> None:
        self.settings = settings

    @cached_property
    def _moments(self) -> np.ndarray:
        return exact.moments(self.settings.damage, RATES, self.settings.lifespan).T

    def cells(self, wirings: Table) -> Table:
        """A design for each cell that has an owner."""
        scores, owners = self._contest(wirings).standings()
        return scores | take({name: wirings[name] for name in ("wiring", "units")}, owners)

    def owners(self, wirings: Table) -> Table:
        """Those of some pruned wirings that would own a cell."""
        rivals = _within_bounds(wirings)
        return take(rivals, np.unique(self._contest(rivals).standings()[1]))

    def next_generation(
        self, owners: Table, seeds: Table, rng: np.random.Generator, threads: ThreadPool
    ) -> tuple[Table, Table]:
        """The new owners, and the objectives of their cells."""
        if owners:
            contest = self._contest(owners)
            trials = self._promising_trials(owners, contest, rng, threads)
        else:
            contest = _Contest()
            trials = _within_bounds(live_parts(stack([seeds, _small_wirings(rng)])["wiring"]))
        contest.enter(trials["connections"], self._errors(trials, threads))
        scores, winners = contest.standings()
        return take(stack([owners, trials]), np.unique(winners)), scores

    def _errors(self, wirings: Table, threads: ThreadPool = ONE_THREAD) -> np.ndarray:
        return exact.curves(wirings["wiring"], self.settings.truth_bits, threads) @ self._moments

    def _contest(self, wirings: Table) -> "_Contest":
        contest = _Contest()
        contest.enter(wirings["connections"], self._errors(wirings))
        return contest

    def _promising_trials(
        self, owners: Table, contest: "_Contest", rng: np.random.Generator, threads: ThreadPool
    ) -> Table:
        """Changed owners whose rough curve beats some cell's record."""
        scores, winners = contest.standings()
        records = contest.records[:, ::4].copy()
        moments = self._moments[:DOUBLES, ::4].copy()
        # Cells count most where the error is near acceptable and not yet negligible.
        merit = np.where(scores["error"] < 0.25, 1.0, 0.1) * (scores["error"] > 1e-3) + 0.01
        fitness = np.sqrt(np.bincount(winners, merit, length(owners)))

        def piece(order: tuple[tuple[int, int], int]) -> Table:
            (thrift, nudges), rng = order[0], np.random.default_rng(order[1])
            chances = fitness / owners["connections"].astype(float) ** thrift
            trials = take(
                owners, rng.choice(len(chances), self.settings.population, p=chances / chances.sum())
            )
            for _ in range(nudges):
                nudge(trials["wiring"], trials["units"], rng)
            if (thrift, nudges) == THICKENED:
                thicken(trials["wiring"], trials["units"], rng)
            trials = _within_bounds(live_parts(trials["wiring"]))
            rough = exact.compute_curves(trials["wiring"], self.settings.truth_bits, most_vectors=1)
            gains = records[trials["connections"]] - rough[:, :DOUBLES] @ moments
            return take(trials, (gains > 1e-4).any(axis=1))

        return stack(threads.map(piece, zip(PIECES, rng.integers(2**63, size=len(PIECES)), strict=True)))


class _Contest:
    """For each cell, the least error so far, and the number of the first entrant that had it."""

    def __init__(self) -> None:
        self.records = np.full((MOST_LINKS + 1, len(RATES)), np.inf)
        self._holders = np.zeros(self.records.shape, np.int64)
        self._entrants = 0

    def enter(self, connections: np.ndarray, errors: np.ndarray) -> None:
        _challenge(connections.astype(np.int64), errors, self._entrants, self.records, self._holders)
        self._entrants += len(errors)

    def standings(self) -> tuple[Table, np.ndarray]:
        """The objectives of the cells that have an owner, by C and then ρ, and their owners."""
        links = np.flatnonzero(np.isfinite(self.records[:, 0]))
        return {
            "error": self.records[links].ravel(),
            "connections": np.repeat(links.astype(np.int16), len(RATES)),
            "regeneration": np.tile(RATES, len(links)),
        }, self._holders[links].ravel()


@kernel
def _challenge(
    connections: np.ndarray, errors: np.ndarray, first: int, records: np.ndarray, holders: np.ndarray
) -> None:
    for row, links in enumerate(connections):
        for rate in range(errors.shape[1]):
            error = exact.tidy(errors[row, rate])
            if error < records[links, rate]:
                records[links, rate], holders[links, rate] = error, first + row


def _small_wirings(rng: np.random.Generator, count: int = 2000) -> Table:
    wirings = np.zeros((count, *SHAPE), np.int8)
    for top, rows in ((0, 6), (OUTPUT_ROW, 1)):
        wirings[:, top : top + rows, :3] = rng.choice([-1, 0, 1], (count, rows, 3), p=[0.2, 0.4, 0.4])
    return {"wiring": wirings}


def _within_bounds(wirings: Table) -> Table:
    links, states = wirings["connections"], exact.count_states(wirings["wiring"], wirings["units"])
    return take(wirings, (links > 0) & (links <= MOST_CONNECTIONS) & (states <= MOST_STATES))
