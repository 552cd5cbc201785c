"""The ageing model as the runner and the views see it."""

from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from paretoscope.engine.ageing import exact, lifetime, network, variation
from paretoscope.engine.ageing.analysis import ruggedness
from paretoscope.engine.ageing.grid import Grid
from paretoscope.engine.ageing.settings import ACCEPTABLE_ERROR, FIGURE_5_WEIGHTS, TASKS, AgeingSettings
from paretoscope.engine.model import LibraryPlan, Model
from paretoscope.engine.pareto.front import Front, Measure, costs_of, hypervolume, psi
from paretoscope.engine.search import elitist, nsga2
from paretoscope.engine.search.threads import ONE_THREAD, ThreadPool
from paretoscope.engine.table import State, Table, take

GENES = ("wiring", "units", "regeneration")
OBJECTIVES = (
    Measure("error", "Error", "ε", span=(0, ACCEPTABLE_ERROR)),
    Measure("connections", "Connections", "C", span=(0, 100)),
    Measure("regeneration", "Regeneration", "ρ", span=(0, 1)),
)
SAMPLED_OBJECTIVES = (replace(OBJECTIVES[0], words="Sampled error"), *OBJECTIVES[1:])
FULL_SIZE = {"method": "paper", "population": 480, "generations": 4000, "replicates": 10}
LIBRARY_GRID: dict[str, list[Any]] = {"damage": [0.005, 0.03, 0.1, 0.3, 0.7], "lifespan": [20, 500]}
OTHERS = (
    Measure("feasibility", "Feasibility", maximise=True),
    Measure("sampled_error", "Sampled error"),
    Measure("replicate", "Replicate"),
)


class AgeingModel(Model[AgeingSettings]):
    """`inputs["seeds"]`, if there, holds networks to start from instead of random ones.

    In a stored population `error` is what the search ranks on, and `exact_error` is added at the end.
    """

    name = "ageing"
    label = "Ageing"
    settings_class = AgeingSettings
    measures = OTHERS
    genes = ("wiring", "regeneration")
    summary_labels: ClassVar = {"psi": "Ψ"}
    views = "paretoscope.components.ageing.views:VIEWS"

    presets: ClassVar = {
        "Quick": {"generations": 1400, "replicates": 2},
        "One full-size run": {},
        "Exact front": {"method": "exact"},
        "Figures 2 and 3: mux": FULL_SIZE,
        "Figure 3: majority": FULL_SIZE | {"task": "maj", "damage": 0.02, "lifespan": 1500},
        "Figure 5: low damage": FULL_SIZE | {"damage": 0.01, "lifespan": 1500},
        "Figure 5: medium damage": FULL_SIZE | {"damage": 0.1, "lifespan": 300},
        "Figure 5: high damage": FULL_SIZE | {"damage": 0.7, "lifespan": 50},
    }
    basic = ("damage", "lifespan", "task", "method")
    sizes = ("population", "generations", "replicates")
    weights = FIGURE_5_WEIGHTS

    steerable = ("damage", "lifespan")
    what_if: ClassVar = {"damage": (0.001, 1.0), "lifespan": (2, 5000)}
    scored_under = ("task", "damage", "lifespan")
    study_axes: ClassVar = {
        "task": list(TASKS),
        "damage": [0.01, 0.02, 0.04, 0.06, 0.08, 0.1, 0.3, 0.5, 0.7],
        "lifespan": [50, 300, 800, 1500],
    }
    takes_seeds = True
    has_library = True

    @property
    def objectives(self) -> tuple[Measure, ...]:
        return OBJECTIVES

    @cached_property
    def _grid(self) -> Grid:
        return Grid(self.settings)

    def sample(self, count: int, rng: np.random.Generator) -> Table:
        seeds = self.inputs.get("seeds")
        if not seeds:
            return variation.founders(count, rng)
        return take(seeds, self.seed_rows(count, rng))

    def breed(self, parents: Table, pairs: np.ndarray, rng: np.random.Generator) -> Table:
        return variation.breed(parents, pairs, rng)

    def score(self, genomes: Table, rng: np.random.Generator, threads: ThreadPool = ONE_THREAD) -> Table:
        """Sampled scores."""
        scores = lifetime.sample(genomes, self.settings, rng, threads)
        return _objectives_first(scores | {name: genomes[name] for name in GENES})

    def rescore(self, designs: Table, threads: ThreadPool = ONE_THREAD) -> Table:
        """Exact scores. Feasibility can only be sampled, so it is left out."""
        links = designs.get("connections")
        if links is None:
            links = network.live_parts(designs["wiring"])["connections"]
        errors = exact.errors(designs["wiring"], designs["regeneration"], self.settings, threads)
        return {"error": errors, "connections": links} | {name: designs[name] for name in GENES}

    def step(
        self, state: State, rng: np.random.Generator, threads: ThreadPool
    ) -> tuple[State, dict[str, float]]:
        population = state.get("population", {})
        if self.settings.method == "exact":
            seeds = self.inputs.get("seeds", {})
            population, scores = self._grid.next_generation(population, seeds, rng, threads)
        else:
            population = scores = self._next_sampled_generation(population, rng, threads)
        costs = costs_of(scores, OBJECTIVES)
        means = {measure.name: mean for measure, mean in zip(OBJECTIVES, costs.mean(axis=0), strict=True)}
        # Pooled over replicates, these become the mean and the range.
        volumes = dict.fromkeys(
            ("hypervolume", "hypervolume_min", "hypervolume_max"), hypervolume(costs, OBJECTIVES)
        )
        return {"population": population}, means | volumes

    def _next_sampled_generation(
        self, population: Table, rng: np.random.Generator, threads: ThreadPool
    ) -> Table:
        size = self.settings.population
        if self.settings.method == "paper":
            return elitist.next_generation(self, population, size, rng, threads)
        survivors, _ = nsga2.next_generation(self, population, size, rng, threads, noisy=True)
        return survivors

    def designs(self, population: Table) -> Table:
        return self._grid.cells(population) if self.settings.method == "exact" else population

    def result(self, population: Table, sampled: bool = False) -> Front:
        if self.settings.method == "exact":
            return super().result(population)
        designs = dict(population)
        exact_errors = designs.pop("exact_error", None)
        if exact_errors is not None:
            designs["sampled_error"] = designs["error"]
        if sampled or exact_errors is None:
            return replace(self.front(designs), objectives=SAMPLED_OBJECTIVES, sampled=True)
        return self.front(designs | {"error": exact_errors})

    def highlights(self, population: Table) -> Table:
        return population if self.settings.method == "exact" else super().highlights(population)

    def finish(self, state: State, threads: ThreadPool) -> State:
        if self.settings.method == "exact":
            return state
        population = state["population"]
        return state | {
            "population": population | {"exact_error": self.rescore(population, threads)["error"]}
        }

    def summary(self, population: Table) -> dict[str, float]:
        """Ψ counts sampled errors; the other figures use exact ones where the run has them."""
        front = self.result(population)
        searched = self.result(population, sampled=True)
        return {
            "psi": psi(searched.costs) if searched.sampled else np.nan,
            "hypervolume": front.hypervolume(),
            "ruggedness": ruggedness(front),
            "front_size": len(front.optimal),
        }

    def sharing_group(self) -> str | None:
        return self.settings.truth_table if self.settings.method == "exact" else None

    def seeds_from(self, designs: Table) -> Table:
        if self.settings.method == "exact":
            return self.contenders(designs)
        return {name: designs[name] for name in GENES}

    def library_plan(self) -> LibraryPlan:
        """One curve scores a wiring for every δ and τ, so a library depends on the task alone."""
        task = self.settings.truth_table
        title = f"Ageing: the best known wirings for {task}"
        return LibraryPlan(task, title, {"method": "exact"}, {"task": [task]} | LIBRARY_GRID)

    def contenders(self, designs: Table) -> Table:
        return self._grid.owners(network.live_parts(designs["wiring"]))

    def best_known(self, library: Table) -> Table:
        return self._grid.cells(library)

    def genome(self, designs: Table, row: int) -> Any:
        return [matrix.tolist() for matrix in network.matrices(designs["wiring"][row], designs["units"][row])]

    def check(self, state: State) -> None:
        for name in state.keys() & {"population", "seeds"}:
            network.check(state[name])

    @classmethod
    def warm_up(cls) -> None:
        rng = np.random.default_rng(0)
        model = cls(AgeingSettings.parse({"population": 4}))
        state: State = {}
        for _ in range(2):
            state, _statistics = model.step(state, rng, ONE_THREAD)
        networks = state["population"]
        for change in (variation.nudge, variation.thicken):
            change(networks["wiring"], networks["units"], rng)
        unwired = {name: networks[name] for name in GENES} | {"wiring": 0 * networks["wiring"]}
        model._grid.owners(network.live_parts(unwired["wiring"]))
        model.rescore(unwired)


def _objectives_first(table: Table) -> Table:
    return {measure.name: table[measure.name] for measure in OBJECTIVES} | table
