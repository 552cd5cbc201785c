"""pymoo's NSGA-II, with parents drawn uniformly and the model's own variation.

The algorithm is rebuilt from arrays in each generation, so a checkpoint needs no pickle.
"""

import numpy as np

from paretoscope.engine.importing import IMPORT_LOCK
from paretoscope.engine.pareto.front import costs_of
from paretoscope.engine.search.problem import Problem, couples
from paretoscope.engine.search.threads import ThreadPool
from paretoscope.engine.table import Table, length, stack, take


def next_generation(
    problem: Problem,
    parents: Table,
    size: int,
    rng: np.random.Generator,
    threads: ThreadPool,
    noisy: bool = False,
) -> tuple[Table, Table]:
    """The `size` survivors, and the 2 × `size` contenders they came from, children last.

    With `noisy` scores the parents are scored again, so that luck does not last.
    """
    if not parents:
        contenders = problem.score(problem.sample(2 * size, rng), rng, threads)
    else:
        pairs = couples(np.arange(length(parents)), size, rng)
        children = problem.breed(parents, pairs, rng)
        if noisy:
            contenders = problem.score(stack([parents, children]), rng, threads)
        else:
            contenders = stack([parents, problem.score(children, rng, threads)])
    rows = survivors(costs_of(contenders, problem.objectives), size, rng)
    return take(contenders, rows), contenders


def survivors(costs: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    """The rows that survive by rank and crowding, in their old order."""
    with IMPORT_LOCK:
        from pymoo.algorithms.moo.nsga2 import NSGA2
        from pymoo.core.population import Population
        from pymoo.core.problem import Problem as PymooProblem
        from pymoo.core.termination import NoTermination

    seed = int(rng.integers(2**32))
    algorithm = NSGA2(pop_size=size)
    algorithm.setup(PymooProblem(n_obj=costs.shape[1]), termination=NoTermination(), seed=seed)
    contenders = Population.new(F=costs, row=np.arange(len(costs)))
    algorithm.tell(infills=contenders[:size])
    algorithm.tell(infills=contenders[size:])
    return np.sort(algorithm.pop.get("row"))
