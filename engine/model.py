"""What a model gives the runner and the generic views."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from paretoscope.engine.pareto.front import Front, Measure
from paretoscope.engine.search.threads import ThreadPool
from paretoscope.engine.settings import Settings
from paretoscope.engine.table import State, Table, take

SettingsType = TypeVar("SettingsType", bound=Settings)


class Model(ABC, Generic[SettingsType]):
    """A model under fixed settings. `inputs` is the outside data that the run folder keeps."""

    measures: ClassVar[dict[str, Measure]]  # how to name and scale the columns
    snapshots: ClassVar[int] = 40  # the most generations kept for replay

    def __init__(self, settings: SettingsType, inputs: State) -> None:
        self.settings = settings
        self.inputs = inputs

    @property
    @abstractmethod
    def objectives(self) -> tuple[Measure, ...]: ...

    @abstractmethod
    def step(
        self, state: State, rng: np.random.Generator, threads: ThreadPool
    ) -> tuple[State, dict[str, float]]:
        """The next generation and its statistics. `state` is empty before the first.

        The result may depend on nothing but the settings, the inputs, `state` and `rng`.
        """

    @abstractmethod
    def genome(self, designs: Table, row: int) -> Any:
        """One design's `weights`, ready for JSON."""

    def conditions(self) -> dict[str, Any]:
        """The settings that a design's scores hold for, to export with it."""
        return {name: getattr(self.settings, name) for name in self.settings.scored_under}

    @classmethod
    def read_inputs(cls, settings: SettingsType) -> State:
        """Read what the settings point at, once, so that the run folder needs nothing else."""
        return {}

    @classmethod
    def warm_up(cls) -> None:
        """Call every kernel on a tiny case, so that compiled code is cached when it is wanted."""
        return

    def check(self, state: State) -> None:
        """Raise ValueError for stored arrays that the kernels could not safely take."""
        return

    def designs(self, population: Table) -> Table:
        """The designs that a population stands for, a row each."""
        return population

    def result(self, population: Table, sampled: bool = False) -> Front:
        """The front that a stored population stands for, under the truest scores that it holds.

        With `sampled`, a model whose search ranks on noisy samples gives the front as the search saw it.
        """
        return self.front(self.designs(population))

    def rescore(self, designs: Table) -> Table:
        """Designs scored for other settings, scored for these. By default they stay as they are."""
        return designs

    def highlights(self, population: Table) -> Table:
        """The part of a population that a replay snapshot keeps."""
        return take(population, self.front(population).optimal)

    def finish(self, state: State, threads: ThreadPool) -> State:
        """Add what is too dear to compute in every generation."""
        return state

    def summary(self, population: Table) -> dict[str, float]:
        """The figures that a study prints and compares."""
        front = self.result(population)
        has_box = all(measure.span for measure in front.objectives)
        return {"hypervolume": front.hypervolume() if has_box else np.nan, "front_size": len(front.optimal)}

    def kinship(self) -> str | None:
        """Conditions of a study with the same kinship start a second pass from all their designs."""
        return None

    def seeds_from(self, designs: Table) -> Table:
        """Those of another run's designs that this run should start from, as `inputs["seeds"]`."""
        return designs

    def front(self, designs: Table) -> Front:
        return Front(designs, self.objectives, self.measures)
