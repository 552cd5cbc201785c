"""The designs behind a run's key: loaded, scored again or taken from a library, each step cached."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Lock
from typing import Any

from cachetools import LRUCache

from paretoscope.components.core.cache import cached
from paretoscope.engine.errors import UserError
from paretoscope.engine.imports.folder import Import
from paretoscope.engine.imports.objectives import front_of, remarks
from paretoscope.engine.imports.sheet import Sheet
from paretoscope.engine.model import Model
from paretoscope.engine.pareto.front import Front
from paretoscope.engine.runs.folder import Run, reached
from paretoscope.engine.studies.libraries import Library
from paretoscope.engine.table import State
from paretoscope.engine.workspace import HeldFront, Workspace

Origin = Run | Import | HeldFront
WhatIf = tuple[tuple[str, float], ...]


@dataclass(frozen=True)
class Population:
    """Which of a run's designs a source has. Their rows stay the same, however they are scored."""

    generation: int
    is_snapshot: bool = False
    best_under: tuple[float, ...] = ()  # the what-if values, for the best known designs

    def __str__(self) -> str:
        """As in "400", "replay400" and "400,0.2,300"."""
        prefix = "replay" if self.is_snapshot else ""
        return prefix + ",".join(map(str, (self.generation, *self.best_under)))

    @classmethod
    def parse(cls, name: str) -> "Population":
        generation, *values = name.removeprefix("replay").split(",")
        return cls(int(generation), name.startswith("replay"), tuple(map(float, values)))


@dataclass(frozen=True, eq=False)
class Source:
    """The designs of a run or a table, before any filter."""

    front: Front
    model: Model[Any] | None = None
    state: State = field(default_factory=dict)
    population: Population | None = None  # None for a table, whose rows never change
    notes: list[str] = field(default_factory=list)

    @property
    def is_best_known(self) -> bool:
        return bool(self.population and self.population.best_under)


# A live run replaces its checkpoint while a click on one of its designs is under way.
_recent_checkpoints = LRUCache[tuple[Path, int], Source](32)
_recent_lock = Lock()


def origin_at(workspace: Workspace, key: str) -> Origin:
    if key in workspace.held:
        return workspace.held[key]
    path = workspace.path(key)
    return Import(path) if Import.is_at(path) else Run(path)


def load(origin: Origin, version: int, frame: int | None, sampled: bool) -> Source:
    if isinstance(origin, Run):
        return _of_run(origin.path, version, frame, sampled)
    if isinstance(origin, Import):
        return _of_import(origin.path, version)
    return _of_front(origin.front)


@cached(2)
def sheet_of(path: Path, decimal: str | None) -> Sheet:
    return Import(path).sheet()


@cached(3)
def _of_import(path: Path, version: int) -> Source:
    manifest = Import(path).manifest()
    sheet = sheet_of(path, manifest.decimal)
    front = front_of(sheet, manifest.choice)
    notes = [*remarks(sheet, front), front.describe_exclusions()]
    return Source(front, notes=[note for note in notes if note])


@cached(3)
def _of_front(front: Front) -> Source:
    exclusions = front.describe_exclusions()
    return Source(front, notes=[exclusions] if exclusions else [])


@cached(32)
def _of_run(path: Path, version: int, frame: int | None, sampled: bool) -> Source:
    run = Run(path)
    is_main = frame is None and not sampled
    state = run.state() if is_main else _of_run(path, version, None, False).state
    if not state:
        raise UserError("Waiting for the first generation.")
    generation = reached(state) if frame is None else frame
    is_snapshot = generation != reached(state)
    shown = run.state(frame) if is_snapshot else state
    model = run.model(generation)
    front = model.result(shown["population"], sampled)
    source = Source(front, model, state, Population(generation, is_snapshot))
    if is_main:
        with _recent_lock:
            _recent_checkpoints[path, generation] = source
    return source


def checkpoint(run: Run, generation: int) -> Source:
    """The present one, or one that was on show a short while ago."""
    present = _of_run(run.path, run.version(), None, False)
    if reached(present.state) == generation:
        return present
    with _recent_lock:
        if earlier := _recent_checkpoints.get((run.path, generation)):
            return earlier
    raise UserError(f"The run has not kept all designs of generation {generation:,}.")


@cached(8)
def model_under(source: Source, what_if: WhatIf) -> Model[Any]:
    model = source.model
    strange = [name for name, _ in what_if if model is None or name not in model.what_if]
    if strange:
        raise UserError(f"The link asks what if {', '.join(strange)} changed, which does not apply here.")
    if model is None:
        raise UserError("This view needs a run, not an imported front.")
    return type(model)(model.settings.replace(**dict(what_if)), model.inputs) if what_if else model


def scored_under(source: Source, what_if: WhatIf) -> Source:
    """The source itself, unless a what-if value bears on its scores."""
    if not what_if:
        return source
    conditions = model_under(source, what_if).conditions()
    bearing = tuple((name, value) for name, value in what_if if name in conditions)
    return _rescored(source, bearing) if bearing else source


@cached(8)
def _rescored(source: Source, what_if: WhatIf) -> Source:
    model = model_under(source, what_if)
    return replace(source, model=model, front=model.front(model.rescore(source.front.table)))


@cached(4)
def joined(library: Library, checkpoint: Source) -> Library:
    return library.joined_by(model_under(checkpoint, ()), checkpoint.front.table)


def best_known(library: Library, checkpoint: Source, model: Model[Any]) -> Source:
    """Under the model's what-if values. The checkpoint's own designs compete too."""
    values = tuple((name, getattr(model.settings, name)) for name in model.what_if)
    return _best_known(library, checkpoint, values)


@cached(8)
def _best_known(library: Library, checkpoint: Source, what_if: WhatIf) -> Source:
    model = model_under(checkpoint, what_if)
    population = Population(reached(checkpoint.state), best_under=tuple(value for _, value in what_if))
    return Source(joined(library, checkpoint).front_for(model), model, checkpoint.state, population)
