"""The model contract: all that the runner, the command line and the page know of a model.

`docs/models.md` has a whole example, and `contract.py` checks a declaration when it is loaded.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from paretoscope.engine.errors import SettingsError, UserError
from paretoscope.engine.pareto.front import Front, Measure
from paretoscope.engine.search.threads import ThreadPool
from paretoscope.engine.settings import Settings
from paretoscope.engine.table import State, Table, length, take

SettingsType = TypeVar("SettingsType", bound=Settings)


@dataclass(frozen=True)
class LibraryPlan:
    """The study whose designs, pooled, hold the best known front for any what-if values."""

    name: str  # of its file or folder; runs whose plans have one name share the library
    title: str
    settings: dict[str, Any]
    axes: dict[str, list[Any]]


class Model(ABC, Generic[SettingsType]):
    """The class declares a model. An instance is that model under fixed settings.

    `inputs` is the outside data that the run folder keeps.
    """

    name: ClassVar[str]  # on the command line and in run folders; the name of its entry point
    label: ClassVar[str]  # in the page
    settings_class: ClassVar[type[Settings]]
    measures: ClassVar[tuple[Measure, ...]] = ()  # how to name the columns that are not objectives
    summary_labels: ClassVar[Mapping[str, str]] = {}
    genes: ClassVar[
        tuple[str, ...]
    ] = ()  # the columns that tell designs apart; else all that are no measures
    views: ClassVar[str] = ""  # "module:NAME" of its own `ModelViews`, which only the page imports

    # Forms and defaults.
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {}  # the first should be quick
    basic: ClassVar[tuple[str, ...]] = ()  # the settings shown before "more settings"
    sizes: ClassVar[tuple[str, ...]] = ("generations",)  # those that say how large a search is
    weights: ClassVar[Mapping[str, float]] = {}  # opening λ on raw objectives; else equal, normalised
    snapshots: ClassVar[int] = 40  # the most generations kept for replay

    # Abilities. One that is left empty is hidden in the page, and refused elsewhere.
    steerable: ClassVar[tuple[str, ...]] = ()  # settings that may change while a run goes on
    what_if: ClassVar[Mapping[str, tuple[float, float]]] = {}  # sliders' ranges; needs `rescore`
    scored_under: ClassVar[tuple[str, ...]] = ()  # the settings that scores hold for; else all of `what_if`
    study_axes: ClassVar[Mapping[str, list[Any]]] = {}  # what a study varies beside the seed, and over what
    takes_seeds: ClassVar[bool] = False  # whether it starts from `inputs["seeds"]`, as Evolve onward asks
    has_library: ClassVar[bool] = False  # for the best known front; needs the last three methods

    def __init__(self, settings: SettingsType, inputs: State | None = None) -> None:
        self.settings = settings
        self.inputs = inputs or {}

    @property
    @abstractmethod
    def objectives(self) -> tuple[Measure, ...]: ...

    @abstractmethod
    def step(
        self, state: State, rng: np.random.Generator, threads: ThreadPool
    ) -> tuple[State, dict[str, float]]:
        """The next generation, in a table "population", and the statistics that Progress draws.

        `state` is empty before the first. The result may depend on nothing but the settings,
        the inputs, `state` and `rng`.
        """

    @classmethod
    def setting_names(cls) -> list[str]:
        """The settings that users see, the basic ones first."""
        return list(dict.fromkeys([*cls.basic, *cls.settings_class.visible()]))

    @classmethod
    def steer(cls, settings: SettingsType, generation: int, values: dict[str, Any]) -> SettingsType:
        """The settings with a change recorded from `generation` on."""
        for name in values:
            if name not in cls.steerable:
                raise SettingsError({name: f"{name!r} cannot change while a run goes on."})
        return settings.changed(generation, values)

    @classmethod
    def summary_label(cls, name: str) -> str:
        return cls.summary_labels.get(name) or name.replace("_", " ").capitalize()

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

    def front(self, designs: Table) -> Front:
        return Front(designs, self.objectives, {measure.name: measure for measure in self.measures})

    def designs(self, population: Table) -> Table:
        """The designs that a population stands for, a row each."""
        return population

    def result(self, population: Table, sampled: bool = False) -> Front:
        """The front that a stored population stands for, under the truest scores that it holds.

        With `sampled`, a model whose search ranks on noisy samples gives the front as the search saw it.
        """
        return self.front(self.designs(population))

    def rescore(self, designs: Table) -> Table:
        """Designs scored for other settings, scored for these."""
        raise UserError(f"The model {self.name!r} cannot score its designs again for other settings.")

    def genome(self, designs: Table, row: int) -> Any:
        """One design's `weights`, ready for JSON. By default, its arrays by name."""
        return {name: column[row].tolist() for name, column in designs.items() if column.ndim > 1}

    def row_of(self, design: Table, designs: Table) -> int | None:
        """Where a design, a table of one row, stands among others, whatever either was scored for."""
        measures = {measure.name for measure in (*self.objectives, *self.measures)} | {"replicate"}
        genes = self.genes or [name for name in design if name not in measures]
        rows = np.arange(length(designs))
        for name in sorted(genes, key=lambda name: design[name].size):
            is_equal = designs[name][rows] == design[name]
            rows = rows[is_equal.all(axis=tuple(range(1, is_equal.ndim)))]
        return int(rows[0]) if genes and len(rows) else None

    def conditions(self) -> dict[str, Any]:
        """The settings that a design's scores hold for, to export with it."""
        return {name: getattr(self.settings, name) for name in self.scored_under or self.what_if}

    def highlights(self, population: Table) -> Table:
        """The part of a population that a replay snapshot keeps."""
        return take(population, self.front(population).optimal)

    def finish(self, state: State, threads: ThreadPool) -> State:
        """Add what is too dear to compute in every generation."""
        return state

    def summary(self, population: Table) -> dict[str, float]:
        """The figures that a study prints and compares. A hypervolume needs each objective's `span`."""
        front = self.result(population)
        has_box = all(measure.span for measure in front.objectives)
        return {"hypervolume": front.hypervolume() if has_box else np.nan, "front_size": len(front.optimal)}

    def sharing_group(self) -> str | None:
        """Conditions of a study that are in one group start a second pass from all their designs."""
        return None

    def seeds_from(self, designs: Table) -> Table:
        """Those of another run's designs that this run should start from, as `inputs["seeds"]`."""
        return designs

    def seed_rows(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """So many rows of `inputs["seeds"]`, in random order, each as often as any other."""
        return np.resize(rng.permutation(length(self.inputs["seeds"])), count)

    def library_plan(self) -> LibraryPlan:
        raise UserError(f"The model {self.name!r} has no library of best known designs.")

    def contenders(self, designs: Table) -> Table:
        """Those of a run's designs that might beat the library's, with the library's columns."""
        raise NotImplementedError

    def best_known(self, library: Table) -> Table:
        """The best designs that a library holds for these settings, scored."""
        raise NotImplementedError
