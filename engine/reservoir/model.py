"""The reservoir model as the runner and the views see it.

Besides the survivors, its state has the tables "history" (the measures of every circuit
evaluated), "highest" and "lowest" (in te, with wiring) and "random" (one of the first circuits).
"""

from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any, ClassVar

import numpy as np

from paretoscope.engine.model import Model
from paretoscope.engine.pareto.front import Measure, costs_of, hypervolume
from paretoscope.engine.reservoir import signal, wiring
from paretoscope.engine.reservoir.box import hypervolume_box
from paretoscope.engine.reservoir.circuit import Evaluator
from paretoscope.engine.reservoir.settings import OBJECTIVE_SETS, ReservoirSettings
from paretoscope.engine.search import nsga2
from paretoscope.engine.search.threads import ONE_THREAD, ThreadPool, core_count
from paretoscope.engine.table import State, Table, length, stack, take

EXTREMES = 100
SCORES = ("te", "cost", "density", "modularity")
MEASURES = (
    Measure("te", "Transfer entropy", maximise=True),
    Measure("cost", "Wiring cost"),
    Measure("density", "Density"),
    Measure("modularity", "Modularity", maximise=True),
)


class ReservoirModel(Model[ReservoirSettings]):
    """The column `genome` is the inherited W: scaled, but not yet tuned."""

    name = "reservoir"
    label = "Reservoirs"
    settings_class = ReservoirSettings
    measures = MEASURES
    genes = ("genome",)
    summary_labels: ClassVar = {name: f"Mean {name}" for name in SCORES}
    views = "paretoscope.components.reservoir.views:VIEWS"

    presets: ClassVar = {
        "Quick": {"objectives": "te,cost,density", "population": 100, "generations": 80},
        "Paper": {},
        "Paper, all three objectives": {"objectives": "te,cost,density"},
    }
    basic = ("objectives",)
    sizes = ("population", "generations")
    snapshots = 14

    steerable = ("objectives",)
    what_if: ClassVar = {
        "leak": (0.01, 1.0),
        "input_gain": (0.01, 10.0),
        "noise": (0.001, 1.0),
        "stimulus_steps": (5, 200),
    }
    scored_under = ("leak", "input_gain", "noise")
    study_axes: ClassVar = {"objectives": OBJECTIVE_SETS}
    takes_seeds = True

    @property
    def objectives(self) -> tuple[Measure, ...]:
        box = hypervolume_box(self.settings)
        chosen = (measure for measure in MEASURES if measure.name in self.settings.objectives)
        return tuple(replace(measure, span=box[measure.name]) for measure in chosen)

    @classmethod
    def read_inputs(cls, settings: ReservoirSettings) -> State:
        return signal.saccades(settings) if settings.images else {}

    @cached_property
    def evaluator(self) -> Evaluator:
        if "training" in self.inputs:
            return Evaluator(self.settings, self.inputs)
        signal_settings = {name: getattr(self.settings, name) for name in signal.SETTINGS}
        return Evaluator(self.settings, _bundled_signal(ReservoirSettings.parse(signal_settings)))

    def sample(self, count: int, rng: np.random.Generator) -> Table:
        seeds = self.inputs.get("seeds")
        if seeds:
            return {"genome": seeds["genome"][self.seed_rows(count, rng)]}
        units = self.settings.units
        return {"genome": wiring.random_weights((count, units, units), self.settings, rng)}

    def breed(self, parents: Table, pairs: np.ndarray, rng: np.random.Generator) -> Table:
        mothers, fathers = parents["genome"][pairs.T]
        return {"genome": wiring.offspring(mothers, fathers, self.settings, rng)}

    def score(self, genomes: Table, rng: np.random.Generator, threads: ThreadPool = ONE_THREAD) -> Table:
        def scale(raw: np.ndarray) -> np.ndarray:
            return wiring.scaled(raw.astype(float), self.settings.radius).astype(np.float32)

        return self._measured(np.array(threads.map(scale, genomes["genome"])), threads)

    def rescore(self, designs: Table) -> Table:
        with ThreadPool(core_count()) as threads:
            return self._measured(designs["genome"], threads)

    def _measured(self, genomes: np.ndarray, threads: ThreadPool) -> Table:
        evaluator = self.evaluator

        def measure(genome: np.ndarray) -> dict[str, float]:
            circuit = evaluator.grow(genome)
            return evaluator.objectives(circuit) | {"modularity": wiring.modularity(circuit.weights)}

        scores = threads.map(measure, genomes)
        measures = {name: np.array([score[name] for score in scores]) for name in SCORES}
        return measures | {"genome": genomes}

    def step(
        self, state: State, rng: np.random.Generator, threads: ThreadPool
    ) -> tuple[State, dict[str, float]]:
        parents = state.get("population", {})
        survivors, contenders = nsga2.next_generation(self, parents, self.settings.population, rng, threads)
        statistics = {"hypervolume": hypervolume(costs_of(survivors, self.objectives), self.objectives)}
        for name in SCORES:
            values = contenders[name]
            statistics |= {name: values.mean(), f"{name}_min": values.min(), f"{name}_max": values.max()}
        newcomers = take(contenders, slice(length(parents), None))
        return {"population": survivors} | _records(state, newcomers), statistics

    def summary(self, population: Table) -> dict[str, float]:
        return super().summary(population) | {name: float(population[name].mean()) for name in SCORES}

    def genome(self, designs: Table, row: int) -> Any:
        return self.evaluator.develop(designs["genome"][row]).tolist()

    def check(self, state: State) -> None:
        settings = self.settings
        for table in state.values():
            if "genome" in table and (
                table["genome"].shape[1:] != (settings.units,) * 2 or not np.isfinite(table["genome"]).all()
            ):
                raise ValueError("its wiring matrices do not fit its grid")
            if "pixels" in table and (
                table["pixels"].shape[1:] != (settings.layer,)
                or table["pixels"].dtype != np.uint16
                or length(table) < 2
            ):
                raise ValueError("its signal does not fit its grid")

    @classmethod
    def warm_up(cls) -> None:
        rng = np.random.default_rng(0)
        settings = ReservoirSettings.parse({"population": 2})
        noise: Table = {"pixels": rng.integers(signal.WHITE, size=(64, settings.layer), dtype=np.uint16)}
        cls(settings, {"training": noise, "validation": noise}).step({}, rng, ONE_THREAD)


_bundled_signal = lru_cache(maxsize=4)(signal.saccades)


def _records(state: State, newcomers: Table) -> State:
    """The tables that remember more than the survivors, with a generation's new circuits."""
    history = state.get("history", {})
    generation = history["generation"][-1] + 1 if history else 1
    entries: Table = {name: newcomers[name].astype(np.float32) for name in SCORES}
    entries["generation"] = np.full(length(newcomers), generation, np.int32)
    records = {"history": stack([history, entries]), "random": state.get("random") or take(newcomers, [0])}
    for name, sign in (("highest", -1), ("lowest", 1)):
        rivals = stack([state.get(name, {}), newcomers])
        records[name] = take(rivals, np.argsort(sign * rivals["te"], kind="stable")[:EXTREMES])
    return records
