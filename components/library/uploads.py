"""Files dropped on the page: a run archive opens at once, a table after its objectives are confirmed."""

import io
import zipfile
from collections.abc import Sequence
from pathlib import Path

from paretoscope.components.core.sources import sheet_of
from paretoscope.engine.errors import AmbiguousDecimal, UserError
from paretoscope.engine.imports.choice import Choice
from paretoscope.engine.imports.folder import Import
from paretoscope.engine.imports.objectives import front_of
from paretoscope.engine.imports.suggestion import suggest
from paretoscope.engine.pareto.conditions import Condition
from paretoscope.engine.runs import archive
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.workspace import Workspace


def add_file(
    workspace: Workspace,
    data: bytes,
    name: str,
    decimal: str | None = None,
    choice: Choice | None = None,
    conditions: Sequence[str] = (),
) -> str:
    """Keep a file in the workspace, and return its key. One that cannot be read is not kept.

    A `choice` spares the preview; an empty one does so if the objectives are evident.
    Nor is a file kept that the `conditions` cannot be tested on.
    """
    added: Run | Import
    if is_archive(data, name):
        added = archive.unpack(data, workspace.new_path("run"))
    else:
        added = Import.create(workspace.new_path("front"), data, Path(name).name, decimal=decimal)
    try:
        if isinstance(added, Import):
            _read_table(added, choice, conditions)
        elif conditions:
            added.front().where(*conditions)
    except AmbiguousDecimal:
        pass  # the preview asks
    except UserError:
        added.delete()
        raise
    return added.path.name


def _read_table(added: Import, choice: Choice | None, conditions: Sequence[str]) -> None:
    sheet = sheet_of(added.path, added.manifest().decimal)
    for condition in conditions:
        Condition.parse(condition, list(sheet.table))
    if choice and (choice.objectives or choice.maximize or choice.minimize or not suggest(sheet).doubt):
        front = front_of(sheet, choice)
        front.where(*conditions)
        added.choose(front, choice.ignore)


def is_archive(data: bytes, name: str) -> bool:
    """Workbooks are zip files too."""
    if name.lower().endswith(".zip"):
        return True
    try:
        return Run.manifest_file in zipfile.ZipFile(io.BytesIO(data)).namelist()
    except zipfile.BadZipFile:
        return False
