"""What a panel is drawn from: the view, and the front and design that it points at."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Condition
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from cachetools import LRUCache, cached

from components.theme import PALETTES, Palette
from components.view import View
from engine import catalogue
from engine.errors import UserError
from engine.imports.folder import Import
from engine.pareto import choice
from engine.pareto.front import Front
from engine.runs.folder import Run, reached
from engine.table import State
from engine.workspace import Workspace

if TYPE_CHECKING:
    from engine.imports.sheet import Sheet
    from engine.model import Model

Function = TypeVar("Function", bound=Callable[..., Any])


def remembered(count: int) -> Callable[[Function], Function]:
    """Keep the latest results. Panels that ask at the same moment share one computation."""
    return cached(LRUCache(count), condition=Condition())  # type: ignore[return-value]


@dataclass(frozen=True, eq=False)
class Source:
    """The designs of a run or an imported file, before any filter."""

    front: Front
    model: "Model[Any] | None" = None
    state: State = field(default_factory=dict)
    generation: int = 0
    notes: list[str] = field(default_factory=list)


@remembered(2)
def sheet_of(path: Path, decimal: str | None) -> "Sheet":
    return Import(path).sheet()


@remembered(3)
def _imported(path: Path, version: int) -> Source:
    from engine.imports.objectives import front_of, remarks

    manifest = Import(path).manifest()
    sheet = sheet_of(path, manifest.decimal)
    front = front_of(sheet, manifest.objectives, manifest.maximize)
    return Source(front, notes=remarks(sheet, front))


@remembered(32)
def _stored(path: Path, version: int, frame: int | None) -> Source:
    run = Run(path)
    state = run.state() if frame is None else _stored(path, version, None).state
    if not state:
        raise UserError("Waiting for the first generation.")
    generation = reached(state) if frame is None else frame
    model = run.model(generation)
    population = (state if generation == reached(state) else run.state(frame))["population"]
    return Source(model.front(model.designs(population)), model, state, generation)


@remembered(4)
def _imagined(source: Source, what_if: tuple[tuple[str, Any], ...]) -> Source:
    known = source.model.settings.what_if if source.model else {}
    if (strange := dict(what_if).keys() - known.keys()) or not source.model:
        raise UserError(f"The link asks what if {', '.join(strange)} changed, which does not apply here.")
    model = catalogue.model_for(source.model.settings.replace(**dict(what_if)), source.model.inputs)
    designs = model.rescore(source.front.table)
    return replace(
        source, model=model, front=source.front if designs is source.front.table else model.front(designs)
    )


@remembered(4)
def _filtered(front: Front, ranges: tuple[Any, ...], lasso: tuple[Any, ...] | None) -> Front:
    front = front.within(dict(ranges))
    return front.inside(lasso[0], np.array(lasso[1]), lasso[2]) if lasso else front


def round_up(value: float) -> float:
    """The next of 1, 2, 2.5 and 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(value))
    return float(f"{next(step for step in (1, 2, 2.5, 5, 10) if step * power >= value * 0.999) * power:.3g}")


@dataclass(frozen=True)
class Context:
    workspace: Workspace
    view: View
    local: bool = True  # whether the browser is on this machine, and so may change things

    def at(self, **view: Any) -> "Context":
        """Another view, in the same theme."""
        return replace(self, view=View.parse(view | {"theme": self.view.theme}))

    @property
    def palette(self) -> Palette:
        return PALETTES[self.view.theme]

    def columns_for(self, key: str) -> int | None:
        """Small multiples stand in a row, but in two columns when their panel is enlarged."""
        return 2 if self.view.extras.get("focus") == key else None

    @property
    def job(self) -> Run | Import:
        path = self.workspace.path(self.view.run or "")
        return Import(path) if Import.is_at(path) else Run(path)

    @property
    def run(self) -> Run:
        if isinstance(job := self.job, Import):
            raise UserError("This is an imported front, not a run.")
        return job

    @property
    def model_name(self) -> str:
        """Empty for an imported front."""
        return self.job.manifest().model

    def stored(self, frame: int | None = None) -> Source:
        job = self.job
        return (
            _imported(job.path, job.version())
            if isinstance(job, Import)
            else _stored(job.path, job.version(), frame)
        )

    @property
    def source(self) -> Source:
        """The designs of the generation on show, under any what-if settings."""
        if "source" not in self.__dict__:  # one request sees one checkpoint, however a live run moves on
            source, what_if = self.stored(self.view.frame), self.view.what_if
            if not all(isinstance(value, int | float) for value in what_if.values()):
                raise UserError("What-if values must be numbers.")
            self.__dict__["source"] = _imagined(source, tuple(sorted(what_if.items()))) if what_if else source
        return self.__dict__["source"]

    @property
    def model(self) -> Any:
        if self.source.model is None:
            raise UserError("This view needs a run, not an imported front.")
        return self.source.model

    @property
    def front(self) -> Front:
        """The source within the filters."""
        loop = self.view.lasso
        lasso = (loop.columns, tuple(loop.corners), loop.logs) if loop else None
        front = self.source.front
        return (
            _filtered(front, tuple(self.view.ranges.items()), lasso) if self.view.ranges or lasso else front
        )

    @property
    def normalizes_by_default(self) -> bool:
        return not (self.model_name and catalogue.settings_class(self.model_name).weights)

    @property
    def normalize(self) -> bool:
        return self.normalizes_by_default if self.view.normalize is None else self.view.normalize

    @property
    def opening_weights(self) -> list[float]:
        """Equal when normalised; else the model's own, or about the inverse of each objective's range."""
        front = self.stored().front
        if self.normalize:
            return [0.4] * len(self.front.objectives)
        own = self.source.model.settings.weights if self.source.model else {}
        ranges = {
            measure.name: np.ptp(front.table[measure.name][front.optimal]) if len(front.optimal) else 0
            for measure in self.front.objectives
        }
        return [own.get(name) or 0.4 * round_up(1 / (size or 1)) for name, size in ranges.items()]

    @property
    def weight_limits(self) -> list[float]:
        """Where each λ slider ends."""
        return [round_up(2.5 * weight) for weight in self.opening_weights]

    @property
    def weights(self) -> list[float]:
        given = self.view.weights
        return given if given and len(given) == len(self.front.objectives) else self.opening_weights

    @property
    def row(self) -> int:
        """The chosen design: the clicked one, or the best for the weights."""
        if self.view.selected is None:
            return choice.pick(self.front, self.weights, self.normalize, self.view.rule)
        if self.view.selected >= len(self.front):
            raise UserError(
                f"The link selects design {self.view.selected:,}, but there are only {len(self.front):,}."
            )
        return self.view.selected
