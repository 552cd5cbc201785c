"""What a panel is drawn from: the view, and the front and design that it points at."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Condition
from typing import TYPE_CHECKING, Any, TypeVar

import cachetools
import numpy as np

from paretoscope.components.core.theme import PALETTES, Palette
from paretoscope.components.core.view import View
from paretoscope.engine import catalogue
from paretoscope.engine.errors import UserError
from paretoscope.engine.imports.folder import Import
from paretoscope.engine.pareto import choice
from paretoscope.engine.pareto.front import Front
from paretoscope.engine.runs.folder import Run, reached
from paretoscope.engine.table import State
from paretoscope.engine.workspace import Workspace

if TYPE_CHECKING:
    from paretoscope.engine.imports.sheet import Sheet
    from paretoscope.engine.model import Model

Function = TypeVar("Function", bound=Callable[..., Any])


def cached(count: int) -> Callable[[Function], Function]:
    """Keep the latest results. Panels that ask at the same moment share one computation."""
    return cachetools.cached(cachetools.LRUCache(count), condition=Condition())  # type: ignore[return-value]


@dataclass(frozen=True, eq=False)
class Source:
    """The designs of a run or an imported file, before any filter."""

    front: Front
    model: "Model[Any] | None" = None
    state: State = field(default_factory=dict)
    generation: int = 0
    notes: list[str] = field(default_factory=list)


@cached(2)
def sheet_of(path: Path, decimal: str | None) -> "Sheet":
    return Import(path).sheet()


@cached(3)
def _imported(path: Path, version: int) -> Source:
    from paretoscope.engine.imports.objectives import front_of, remarks

    manifest = Import(path).manifest()
    sheet = sheet_of(path, manifest.decimal)
    front = front_of(sheet, manifest.choice)
    notes = [*remarks(sheet, front), front.describe_exclusions()]
    return Source(front, notes=[note for note in notes if note])


@cached(32)
def _stored(path: Path, version: int, frame: int | None, sampled: bool) -> Source:
    run = Run(path)
    is_main = frame is None and not sampled
    state = run.state() if is_main else _stored(path, version, None, False).state
    if not state:
        raise UserError("Waiting for the first generation.")
    generation = reached(state) if frame is None else frame
    model = run.model(generation)
    population = (state if generation == reached(state) else run.state(frame))["population"]
    return Source(model.result(population, sampled), model, state, generation)


@cached(8)
def _imagined_model(source: Source, what_if: tuple[tuple[str, Any], ...]) -> "Model[Any]":
    known = source.model.settings.what_if if source.model else {}
    if (strange := dict(what_if).keys() - known.keys()) or not source.model:
        raise UserError(f"The link asks what if {', '.join(strange)} changed, which does not apply here.")
    return catalogue.model_for(source.model.settings.replace(**dict(what_if)), source.model.inputs)


@cached(8)
def _rescored(source: Source, what_if: tuple[tuple[str, Any], ...]) -> Source:
    model = _imagined_model(source, what_if)
    return replace(source, model=model, front=model.front(model.rescore(source.front.table)))


@cached(4)
def _filtered(
    front: Front, conditions: tuple[str, ...], ranges: tuple[Any, ...], lasso: tuple[Any, ...] | None
) -> Front:
    front = front.where(*conditions).within(dict(ranges))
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
            else _stored(job.path, job.version(), frame, self.view.sampled)
        )

    @property
    def has_two_scores(self) -> bool:
        """Whether the generation on show has exact scores beside those that the search sampled."""
        job = self.job
        if isinstance(job, Import) or not job.version():
            return False
        exact, sampled = (_stored(job.path, job.version(), self.view.frame, each) for each in (False, True))
        return sampled.front.sampled and not exact.front.sampled

    @property
    def on_show(self) -> Source:
        """The designs of the generation on show, as they are stored."""
        if "on_show" not in self.__dict__:  # one request sees one checkpoint, however a live run moves on
            self.__dict__["on_show"] = self.stored(self.view.frame)
        return self.__dict__["on_show"]

    @property
    def _what_if(self) -> tuple[tuple[str, Any], ...]:
        if not all(isinstance(value, int | float) for value in self.view.what_if.values()):
            raise UserError("What-if values must be numbers.")
        return tuple(sorted(self.view.what_if.items()))

    @property
    def source(self) -> Source:
        """The designs on show, scored again if a what-if value bears on their scores."""
        if not self._what_if:
            return self.on_show
        settings = _imagined_model(self.on_show, self._what_if).settings
        idle = settings.what_if.keys() - (settings.scored_under or settings.what_if)
        bearing = tuple((name, value) for name, value in self._what_if if name not in idle)
        return _rescored(self.on_show, bearing) if bearing else self.on_show

    @property
    def model(self) -> Any:
        """Under any what-if values. It does not wait for the designs to be scored again."""
        if self.on_show.model is None:
            raise UserError("This view needs a run, not an imported front.")
        return _imagined_model(self.on_show, self._what_if) if self._what_if else self.on_show.model

    @property
    def front(self) -> Front:
        """The source within the filters."""
        view = self.view
        if not view.is_filtered:
            return self.source.front
        lasso = (view.lasso.columns, tuple(view.lasso.corners), view.lasso.logs) if view.lasso else None
        return _filtered(self.source.front, tuple(view.where), tuple(view.ranges.items()), lasso)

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
