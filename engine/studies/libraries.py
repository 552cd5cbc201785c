"""The best known front: what a library of good designs gives under any what-if values.

The gallery has some libraries. Any other is a study in the workspace, which is run once.
"""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from paretoscope.engine.errors import UserError
from paretoscope.engine.importing import IMPORT_LOCK
from paretoscope.engine.model import Model
from paretoscope.engine.pareto.front import Front
from paretoscope.engine.runs import files
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.studies.folder import Study, plan
from paretoscope.engine.table import Table, distinct, stack
from paretoscope.engine.workspace import GALLERY, Workspace


@dataclass(frozen=True, eq=False)
class Library:
    designs: Table

    def joined_by(self, model: Model[Any], designs: Table) -> "Library":
        """With a run's own designs, which may be better than any that were known."""
        return Library(stack([self.designs, model.contenders(designs)]))

    def front_for(self, model: Model[Any]) -> Front:
        return model.front(model.best_known(self.designs))


def bundled_file(model: Model[Any], gallery: Path = GALLERY) -> Path:
    return gallery / "libraries" / f"{model.name}-{model.library_plan().name}.npz"


def study_key(model: Model[Any]) -> str:
    return f"library-{model.name}-{model.library_plan().name}"


def study_for(model: Model[Any], workspace: Workspace) -> Study:
    """The study that builds the model's library. It is made if it is not there, but not run."""
    path = workspace.root / study_key(model)
    if Study.is_at(path):
        return Study(path)
    wanted = model.library_plan()
    study = Study.create(path, plan(model.name, wanted.settings, wanted.axes))
    study.rename(wanted.title)
    return study


def library_of(model: Model[Any], workspace: Workspace) -> Library | None:
    """None until it has been built."""
    if (file := bundled_file(model)).exists():
        return _read(file)
    path = workspace.root / study_key(model)
    if Study.is_at(path) and Study(path).status().state == "finished":
        return _pooled(path, Study(path).version())
    return None


@lru_cache(maxsize=4)
def _read(file: Path) -> Library:
    return Library(files.read_tables(file)["population"])


@lru_cache(maxsize=4)
def _pooled(path: Path, version: int) -> Library:
    study = Study(path)
    populations = (study.run(member.name).state()["population"] for member in study.members())
    return Library(distinct(stack(populations)))


def best_known(run: Run, workspace: Path | str | None = None, **what_if: Any) -> Front:
    """The best known front under a run's settings, or under `what_if` values. Its own designs compete too.

    A library that is missing is built first, in the workspace, which takes a minute or two.
    """
    model = run.model(**what_if)
    space = Workspace(Path(workspace) if workspace else None)
    library = library_of(model, space) or _built(model, space)
    return library.joined_by(run.model(), run.front().table).front_for(model)


def _built(model: Model[Any], workspace: Workspace) -> Library:
    with IMPORT_LOCK:
        from paretoscope.engine.studies.runner import run_study

    study = study_for(model, workspace)
    manifest = run_study(study, queue=workspace.queue)
    if manifest.state != "finished":
        raise UserError(f"The library in {study.path} was not finished. {manifest.error}".strip())
    return _pooled(study.path, study.version())
