"""One design, and the name by which a view refers to it.

A table's designs are named by their rows. A run's rows change with the generation, so a name also says
where the design was seen, as in "400:17". Elsewhere it is found by its genes, or else scored by itself.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from paretoscope.components.core import sources
from paretoscope.components.core.cache import cached
from paretoscope.components.core.sources import Origin, Population, Source
from paretoscope.engine.errors import UserError
from paretoscope.engine.model import Model
from paretoscope.engine.pareto.front import Front
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.studies.libraries import library_of
from paretoscope.engine.workspace import Workspace


@dataclass(frozen=True)
class Design:
    ref: int | str
    row: int | None  # among the designs on show; None if it is not one of them
    alone: Front  # of this one row, scored as those are

    def __getitem__(self, column: str) -> Any:
        return self.alone.table[column][0]

    def is_same_as(self, other: "Design") -> bool:
        return self.ref == other.ref if self.row is None else self.row == other.row


def ref_of(source: Source, row: int) -> int | str:
    return f"{source.population}:{row}" if source.population else row


def at_row(source: Source, row: int) -> Design:
    return Design(ref_of(source, row), row, source.front.only(row))


def find(ref: int | str, source: Source, origin: Origin, workspace: Workspace) -> Design | None:
    """None if it is lost. A bare number is a row of the designs on show."""
    try:
        population, row = _parts(ref)
        if population is None or population == source.population:
            return at_row(source, row)
        if isinstance(origin, Run) and source.model:
            return _elsewhere(str(ref), source, source.model, _as_seen(str(ref), origin.path, workspace))
    except (UserError, ValueError, IndexError):
        pass
    return None


def whereabouts(design: Design) -> str:
    """Where a run's design was seen, in words."""
    population, _ = _parts(design.ref)
    if population is None:
        return "this table"
    return "a best known front" if population.best_under else f"generation {population.generation:,}"


def _parts(ref: int | str) -> tuple[Population | None, int]:
    population, _, row = str(ref).rpartition(":")
    if not row.isdecimal():
        raise ValueError(ref)
    return Population.parse(population) if population else None, int(row)


@cached(512)
def _as_seen(ref: str, path: Path, workspace: Workspace) -> Front:
    """It is remembered, since a run that goes on does not keep all its generations."""
    population, row = _parts(ref)
    assert population
    return _source_of(population, Run(path), workspace).front.only(row)


def _source_of(population: Population, run: Run, workspace: Workspace) -> Source:
    if population.is_snapshot:
        return sources.load(run, run.version(), population.generation, sampled=False)
    checkpoint = sources.checkpoint(run, population.generation)
    if not population.best_under:
        return checkpoint
    what_if = zip(run.model_class().what_if, population.best_under, strict=True)
    model = sources.model_under(checkpoint, tuple(what_if))
    if library := library_of(model, workspace):
        return sources.best_known(library, checkpoint, model)
    raise UserError("The library is gone.")


@cached(32)
def _elsewhere(ref: str, source: Source, model: Model[Any], as_seen: Front) -> Design:
    row = model.row_of(as_seen.table, source.front.table)
    if row is not None:
        return Design(ref, row, source.front.only(row))
    scores = model.rescore(as_seen.table) if model.what_if else as_seen.table
    return Design(ref, None, model.front(scores))
