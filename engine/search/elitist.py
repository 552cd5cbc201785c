"""The ageing paper's loop: keep the non-dominated, and breed from the less dominated half."""

import numpy as np

from paretoscope.engine.kernels import kernel
from paretoscope.engine.pareto.front import costs_of
from paretoscope.engine.search.problem import Problem, couples
from paretoscope.engine.search.threads import ThreadPool
from paretoscope.engine.table import Table, stack, take


def next_generation(
    problem: Problem, population: Table, size: int, rng: np.random.Generator, threads: ThreadPool
) -> Table:
    """Everyone is scored afresh, survivors too. Older designs come first in the table."""
    if not population:
        return problem.score(problem.sample(size, rng), rng, threads)
    dominators = count_dominators(costs_of(population, problem.objectives))
    survivors = np.flatnonzero(dominators == 0)
    better_half = np.argsort(dominators, kind="stable")[: size // 2]
    pairs = couples(better_half, size - len(survivors), rng)
    children = problem.breed(population, pairs, rng)
    return problem.score(stack([take(population, survivors), children]), rng, threads)


def count_dominators(costs: np.ndarray) -> np.ndarray:
    """For each design, how many beat it, earlier twins included."""
    ranks = [np.sort(column).searchsorted(column) for column in costs.T]
    return _count_dominators(np.array(ranks, np.uint16))  # 16 comparisons an instruction


@kernel
def _count_dominators(ranks: np.ndarray) -> np.ndarray:
    objectives, size = ranks.shape
    counts = np.empty(size, np.int64)
    no_worse = np.empty(size, np.bool_)
    ahead = np.empty(size, np.bool_)
    for design in range(size):
        no_worse.fill(True)
        ahead.fill(False)
        ahead[:design].fill(True)
        for objective in range(objectives):
            own = ranks[objective, design]
            for rival in range(size):
                no_worse[rival] &= ranks[objective, rival] <= own
                ahead[rival] |= ranks[objective, rival] < own
        count = np.uint16(0)
        for rival in range(size):
            count = np.uint16(count + (no_worse[rival] & ahead[rival]))
        counts[design] = count
    return counts
