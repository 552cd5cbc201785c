"""The designs behind a run's key: loaded, scored again and filtered, each step cached."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from paretoscope.components.core.cache import cached
from paretoscope.components.core.keys import Lasso
from paretoscope.engine.errors import UserError
from paretoscope.engine.imports.folder import Import
from paretoscope.engine.imports.objectives import front_of, remarks
from paretoscope.engine.imports.sheet import Sheet
from paretoscope.engine.model import Model
from paretoscope.engine.pareto.front import Front
from paretoscope.engine.runs.folder import Run, reached
from paretoscope.engine.table import State
from paretoscope.engine.workspace import HeldFront, Workspace

Origin = Run | Import | HeldFront
WhatIf = tuple[tuple[str, float], ...]


@dataclass(frozen=True, eq=False)
class Source:
    """The designs of a run or a table, before any filter."""

    front: Front
    model: Model[Any] | None = None
    state: State = field(default_factory=dict)
    generation: int = 0
    notes: list[str] = field(default_factory=list)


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
    shown = state if generation == reached(state) else run.state(frame)
    model = run.model(generation)
    return Source(model.result(shown["population"], sampled), model, state, generation)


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
def filtered(
    front: Front, conditions: tuple[str, ...], ranges: tuple[Any, ...], lasso: Lasso | None
) -> Front:
    front = front.where(*conditions).within(dict(ranges))
    return front.inside(lasso.columns, np.array(lasso.corners), lasso.logs) if lasso else front
