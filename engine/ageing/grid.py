"""The exact search: the best wiring for each cell (C, ρ) of a grid, in expected errors.

The population is the wirings that own a cell. Each generation tries small changes of them.
"""

from functools import cached_property

import numpy as np

from engine.ageing import exact
from engine.ageing.network import LEAST_REGENERATION, OUTPUT_ROW, SHAPE, live_parts
from engine.ageing.settings import AgeingSettings
from engine.ageing.variation import nudge
from engine.kernels.lanes import DOUBLES
from engine.search.crew import ALONE, Crew
from engine.table import Table, length, stack, take

RATES = np.linspace(LEAST_REGENERATION, 1, 199).round(3)
MOST_CONNECTIONS = 100
MOST_FIRST_UNITS = 10
# For each piece of a generation: how much it favours small parents, and how far it strays from them.
# Small wirings are cheap to try, and a better small design improves all that grow from it.
PIECES = ((0, 1), (1, 1), (1, 1), (2, 2), (3, 2), (3, 3), (4, 3), (4, 4))


class Grid:
    def __init__(self, settings: AgeingSettings) -> None:
        self.settings = settings

    @cached_property
    def _moments(self) -> np.ndarray:
        return exact.moments(self.settings.damage, RATES, self.settings.lifespan).T

    def cells(self, wirings: Table) -> Table:
        """A design for each cell that has an owner."""
        scores, owners = self._contest(wirings)
        return scores | take({name: wirings[name] for name in ("wiring", "units")}, owners)

    def owners(self, wirings: Table) -> Table:
        """Those of some pruned wirings that would own a cell."""
        rivals = _within_bounds(wirings)
        return take(rivals, np.unique(self._contest(rivals)[1])) if length(rivals) else rivals

    def next_generation(
        self, owners: Table, seeds: Table, rng: np.random.Generator, crew: Crew
    ) -> tuple[Table, Table]:
        """The new owners, and the objectives of their cells."""
        if owners:
            trials = self._promising_trials(owners, rng, crew)
        else:
            trials = _within_bounds(live_parts(stack([seeds, _small_wirings(rng)])["wiring"]))
        rivals = stack([owners, trials])
        scores, winners = self._contest(rivals, crew)
        return take(rivals, np.unique(winners)), scores

    def _contest(self, wirings: Table, crew: Crew = ALONE) -> tuple[Table, np.ndarray]:
        """Each cell's objectives, by C and then ρ, and the first wiring with its least error."""
        errors = exact.tidy(exact.curves(wirings["wiring"], self.settings.truth_bits, crew) @ self._moments)
        members = [
            np.flatnonzero(wirings["connections"] == links) for links in np.unique(wirings["connections"])
        ]
        winners = np.array([rows[errors[rows].argmin(axis=0)] for rows in members])
        return {
            "error": np.take_along_axis(errors, winners, axis=0).ravel(),
            "connections": wirings["connections"][winners.ravel()],
            "regeneration": np.tile(RATES, len(members)),
        }, winners.ravel()

    def _promising_trials(self, owners: Table, rng: np.random.Generator, crew: Crew) -> Table:
        """Changed owners whose rough curve beats some cell's record."""
        scores, winners = self._contest(owners)
        records = np.full((MOST_CONNECTIONS + 1, len(RATES)), np.inf)
        records[np.unique(owners["connections"])] = scores["error"].reshape(-1, len(RATES))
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
            trials = _within_bounds(live_parts(trials["wiring"]))
            rough = exact.compute_curves(trials["wiring"], self.settings.truth_bits, most_vectors=1)[
                :, :DOUBLES
            ]
            gains = records[trials["connections"], ::4] - rough @ self._moments[:DOUBLES, ::4]
            return take(trials, (gains > 1e-4).any(axis=1))

        return stack(crew.map(piece, zip(PIECES, rng.integers(2**63, size=len(PIECES)), strict=True)))


def _small_wirings(rng: np.random.Generator, count: int = 2000) -> Table:
    wirings = np.zeros((count, *SHAPE), np.int8)
    for top, rows in ((0, 6), (OUTPUT_ROW, 1)):
        wirings[:, top : top + rows, :3] = rng.choice([-1, 0, 1], (count, rows, 3), p=[0.2, 0.4, 0.4])
    return {"wiring": wirings}


def _within_bounds(wirings: Table) -> Table:
    links = wirings["connections"]
    return take(
        wirings, (links > 0) & (links <= MOST_CONNECTIONS) & (wirings["units"][:, 0] <= MOST_FIRST_UNITS)
    )
