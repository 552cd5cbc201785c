"""The easy way to a model: say how designs are made, bred and scored, and NSGA-II does the rest."""

import zlib
from abc import abstractmethod
from typing import ClassVar, TypeVar

import numpy as np

from paretoscope.engine.model import Model
from paretoscope.engine.search import nsga2
from paretoscope.engine.search.threads import ThreadPool
from paretoscope.engine.settings import Settings, setting
from paretoscope.engine.table import State, Table, take


class Nsga2Settings(Settings):
    population: int = setting(50, "Population", "Survivors, and children, in a generation.", ge=2, le=20_000)


SettingsType = TypeVar("SettingsType", bound=Nsga2Settings)


class Nsga2Model(Model[SettingsType]):
    """It can be steered, scored again and evolved onward, and has statistics for Progress."""

    sizes: ClassVar[tuple[str, ...]] = ("population", "generations")
    takes_seeds: ClassVar[bool] = True

    @abstractmethod
    def random_designs(self, count: int, rng: np.random.Generator) -> Table: ...

    @abstractmethod
    def breed(self, parents: Table, pairs: np.ndarray, rng: np.random.Generator) -> Table:
        """A child for each row of `pairs`, which holds two row numbers of `parents`."""

    @abstractmethod
    def evaluate(self, designs: Table) -> Table:
        """A column of finite numbers for each objective, and any others."""

    def sample(self, count: int, rng: np.random.Generator) -> Table:
        if seeds := self.inputs.get("seeds"):
            return take(seeds, self.seed_rows(count, rng))
        return self.random_designs(count, rng)

    def score(self, genomes: Table, rng: np.random.Generator, threads: ThreadPool) -> Table:
        return self.rescore(genomes)

    def rescore(self, designs: Table) -> Table:
        scores = self.evaluate(designs)
        return scores | {name: column for name, column in designs.items() if name not in scores}

    def step(
        self, state: State, rng: np.random.Generator, threads: ThreadPool
    ) -> tuple[State, dict[str, float]]:
        parents = state.get("population", {})
        checksum = zlib.crc32(self.settings.model_dump_json().encode())
        if parents and state["scored_for"]["settings"][0] != checksum:  # the run was steered
            parents = self.rescore(parents)
        survivors, _ = nsga2.next_generation(self, parents, self.settings.population, rng, threads)
        state = {"population": survivors, "scored_for": {"settings": np.array([checksum])}}
        return state, self._statistics(survivors)

    def _statistics(self, population: Table) -> dict[str, float]:
        statistics = {}
        if all(measure.span for measure in self.objectives):
            statistics["hypervolume"] = self.front(population).hypervolume()
        for measure in self.objectives:
            values = population[measure.name]
            statistics[measure.name] = values.mean()
            statistics[f"{measure.name}_min"] = values.min()
            statistics[f"{measure.name}_max"] = values.max()
        return statistics
