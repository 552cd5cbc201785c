"""What a search loop needs from a model."""

from typing import Protocol

import numpy as np

from paretoscope.engine.pareto.front import Measure
from paretoscope.engine.search.threads import ThreadPool
from paretoscope.engine.table import Table


class Problem(Protocol):
    @property
    def objectives(self) -> tuple[Measure, ...]: ...

    def sample(self, count: int, rng: np.random.Generator) -> Table:
        """The genomes of the first generation."""

    def breed(self, parents: Table, pairs: np.ndarray, rng: np.random.Generator) -> Table:
        """A child for each row of `pairs`, which holds two row numbers of `parents`.

        Rows 2k and 2k + 1 name the same couple, for models whose crossover yields two children.
        """

    def score(self, genomes: Table, rng: np.random.Generator, threads: ThreadPool) -> Table:
        """The genomes with fresh, finite measures."""


def couples(candidates: np.ndarray, children: int, rng: np.random.Generator) -> np.ndarray:
    """Parents for each child, drawn uniformly; see `Problem.breed`."""
    drawn = candidates[rng.integers(len(candidates), size=((children + 1) // 2, 2))]
    return np.repeat(drawn, 2, axis=0)[:children]
