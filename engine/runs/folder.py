"""A run folder: everything that is known about one evolution. `docs/format.md` lists its files."""

import html
import math
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from pydantic import Field

from paretoscope.engine import catalogue
from paretoscope.engine.errors import UserError
from paretoscope.engine.pareto.front import Front
from paretoscope.engine.runs import files
from paretoscope.engine.runs.job import Job, JobManifest
from paretoscope.engine.search.replicates import share_of
from paretoscope.engine.settings import Settings
from paretoscope.engine.table import State, Table

if TYPE_CHECKING:
    from paretoscope.engine.model import Model

Summary = dict[str, float | None]
NEEDED_TABLES = {"state.npz": {"population", "progress"}, "inputs.npz": set[str]()}
SUMMARY_REVISION = 2  # rises when a figure of a summary is defined anew


class Manifest(JobManifest):
    generation: int = 0  # reached so far
    summary: Summary = Field(default_factory=dict)  # set once a run has ended as planned
    replicates: list[Summary] = Field(default_factory=list)  # each one's summary, in a study
    summary_revision: int = 1


def storable(summary: dict[str, float]) -> Summary:
    return {name: float(value) if math.isfinite(value) else None for name, value in summary.items()}


class Run(Job[Manifest]):
    manifest_file = "manifest.json"
    manifest_type = Manifest
    noun = "run"

    @classmethod
    def create(cls, path: Path | str, settings: Settings, inputs: State | None = None) -> Self:
        """A new run that has not started. Without `inputs`, it reads what the settings point at."""
        model = catalogue.model_of(settings)
        settings = model.settings_class.parse(settings.model_dump())  # a subclass may have added fields
        files.require_vacant(Path(path))
        if inputs is None:
            inputs = model.read_inputs(settings)
        if "seeds" in inputs and not model.takes_seeds:
            raise UserError(f"The model {model.name!r} cannot start from the designs of another run.")
        with files.new_folder(Path(path)) as draft:
            if inputs:
                files.write_tables(draft / "inputs.npz", inputs)
            values = settings.model_dump(mode="json")
            cls(draft).write_manifest(
                Manifest(model=model.name, settings=values, summary_revision=SUMMARY_REVISION)
            )
        return cls(path)

    def __repr__(self) -> str:
        words, front = self._displayed()
        return words if front is None else f"{words}\n{front!r}"

    def _repr_html_(self) -> str:
        words, front = self._displayed()
        table = "" if front is None else front._repr_html_()
        return f'<p class="tex2jax_ignore mathjax_ignore"><b>{html.escape(words)}</b></p>{table}'

    def _displayed(self) -> tuple[str, Front | None]:
        """How the run stands, and its front if it has one."""
        try:
            status = self.status()
            progress = f"at generation {status.generation:,} of {self.settings().generations:,}"
            return f"{self.title()}: {status.state}, {progress}.", self.front() if status.generation else None
        except UserError as error:
            return str(error), None

    def model_class(self) -> "type[Model[Any]]":
        return catalogue.model_class(self.manifest().model)

    def settings(self) -> Settings:
        """As the run began, with any steering as `changes`."""
        manifest = self.manifest()
        settings_class = catalogue.model_class(manifest.model).settings_class
        try:
            return settings_class.parse(manifest.settings)
        except UserError as error:
            raise UserError(f"The run {self.path.name} has settings that cannot be used. {error}") from None

    def settings_in_force(self) -> Settings:
        """Those of the next generation. A rerun knows of changes that are still to come."""
        return self.settings().at(self.manifest().generation + 1)

    def caption(self) -> str:
        now = self.settings_in_force()
        words = now.caption() or self.model_class().label
        return words if now == self.settings().at(0) else f"{words}, steered"

    @cached_property
    def inputs(self) -> State:
        return self._read("inputs.npz") if (self.path / "inputs.npz").exists() else {}

    def state(self, generation: int | None = None) -> State:
        """The checkpoint, empty before the first generation; or the replay snapshot of a generation."""
        if generation is not None:
            if generation not in self.snapshots():
                raise UserError(f"This run keeps no snapshot of generation {generation:,}.")
            return self._read(f"replay/{generation:06}.npz")
        if not (self.path / "state.npz").exists() and self.manifest().generation == 0:
            return {}
        return self._read("state.npz")

    def progress(self) -> Table:
        """Statistics by generation."""
        return self._read("state.npz", "progress")["progress"]

    def snapshots(self) -> list[int]:
        return sorted(int(file.stem) for file in (self.path / "replay").glob("[0-9]" * 6 + ".npz"))

    def version(self) -> int:
        """Changes whenever the checkpoint does."""
        file = self.path / "state.npz"
        return file.stat().st_mtime_ns // 1000 if file.exists() else 0

    def model(self, generation: int | None = None, **what_if: Any) -> "Model[Any]":
        """The model under the settings of a generation, by default the latest."""
        settings = self.settings().at(self.manifest().generation if generation is None else generation)
        return self.model_class()(settings.replace(**what_if), self.inputs)

    def front(self, generation: int | None = None, *, sampled: bool = False, **what_if: Any) -> Front:
        """The final population, or a snapshot. With `what_if`, scored again for other settings.

        With `sampled`, it has the noisy scores that the search ranked on, if its model has such.
        """
        if sampled and what_if:
            raise UserError("What-if scores are not the search's samples. Ask for one or the other.")
        state = self.state(generation)
        if not state:
            raise UserError(f"The run {self.path.name} has no generation yet. Resume it first.")
        generation = generation or reached(state)
        front = self.model(generation).result(state["population"], sampled)
        if sampled and not front.sampled:
            raise UserError(f"The run {self.path.name} has no sampled scores: its search used these.")
        if not what_if:
            return front
        model = self.model(generation, **what_if)
        try:
            model.check(self.inputs | {"population": front.table})
        except ValueError as error:
            raise UserError(f"The run cannot be scored for these settings: {error}.") from None
        return model.front(model.rescore(front.table))

    def summaries(self) -> tuple[Summary, list[Summary]]:
        """The run's summary, and in a study each replicate's, under today's definitions."""
        manifest = self.manifest()
        if manifest.summary_revision == SUMMARY_REVISION or not manifest.summary:
            return manifest.summary, manifest.replicates
        return _summaries_anew(self.path.absolute(), self.version())

    def save(self, state: State, quickly: bool = False) -> None:
        files.write_tables(self.path / "state.npz", state, level=1 if quickly else 6)

    def save_snapshot(self, generation: int, population: Table) -> None:
        (self.path / "replay").mkdir(exist_ok=True)
        files.write_tables(self.path / "replay" / f"{generation:06}.npz", {"population": population})

    def _read(self, name: str, only: str = "") -> State:
        model = self.model_class()(self.settings())
        with self.reading(name) as path:
            state = files.read_tables(path, only)
            needed = NEEDED_TABLES.get(name, {"population"})
            if not only and needed - state.keys():
                raise ValueError("a table is missing")
            model.check(state)
            return state


@lru_cache(maxsize=10_000)
def _summaries_anew(path: Path, version: int) -> tuple[Summary, list[Summary]]:
    run = Run(path)
    model = run.model()
    state = run.state()
    numbers = model.settings.replicate_numbers() if run.manifest().replicates else ()
    singles = [storable(model.summary(share_of(state, number)["population"])) for number in numbers]
    return storable(model.summary(state["population"])), singles


def reached(state: State) -> int:
    """The generation that a checkpoint holds."""
    return int(state["progress"]["generation"][-1]) if state else 0
