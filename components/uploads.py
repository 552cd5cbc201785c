"""Files dropped on the page: a run archive opens at once, a table after its objectives are confirmed."""

import io
import zipfile
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from dash import html
from flask import Flask, abort, request

from components import widgets
from components.actions import Reply, Values, action
from components.context import Context, sheet_of
from components.library import own_job
from engine.errors import AmbiguousDecimal, UserError, explain
from engine.imports.folder import Import
from engine.runs import archive
from engine.runs.folder import Run
from engine.table import length
from engine.words import counted
from engine.workspace import Workspace

MOST_BYTES = 300 * 2**20
PREVIEW_ROWS, PREVIEW_COLUMNS = 4, 200
ROLES = {"": "–", "min": "Minimise", "max": "Maximise"}


def connect(server: Flask, workspace: Workspace) -> None:
    @server.post("/upload")
    def upload() -> dict[str, Any]:
        request.max_content_length = MOST_BYTES
        name = unquote(
            request.headers.get("X-File-Name") or abort(400)
        )  # other sites cannot send this header
        try:
            return {"go": {"run": add_file(workspace, request.get_data(), name)}}
        except (UserError, OSError) as error:
            return {"error": explain(error)}


def add_file(
    workspace: Workspace,
    data: bytes,
    name: str,
    decimal: str | None = None,
    choice: tuple[list[str], list[str]] | None = None,
) -> str:
    """Keep a file in the workspace, and return its key. One that cannot be read is not kept.

    A `choice` names the objectives and those to maximise. It spares the preview, as does an
    empty one if the objectives are evident.
    """
    from engine.imports.objectives import front_of, suggest

    if name.lower().endswith(".zip") or _is_run_archive(data):
        return archive.unpack(data, workspace.new_path("run")).path.name
    added = Import.create(workspace.new_path("front"), data, Path(name).name, decimal=decimal)
    try:
        sheet = sheet_of(added.path, decimal)
        if choice and (any(choice) or not suggest(sheet).doubt):
            added.choose(front_of(sheet, *choice))
    except AmbiguousDecimal:
        pass  # the preview asks
    except UserError:
        added.delete()
        raise
    return added.path.name


def _is_run_archive(data: bytes) -> bool:
    try:
        return Run.manifest_file in zipfile.ZipFile(io.BytesIO(data)).namelist()
    except zipfile.BadZipFile:
        return False


def preview(imported: Import) -> html.Div:
    """The table's first rows, with a choice of role for each column."""
    from engine.imports.objectives import candidates, suggest

    manifest = imported.manifest()
    heading = html.H1(f"Open {manifest.name}")
    try:
        sheet = sheet_of(imported.path, manifest.decimal)
    except AmbiguousDecimal as error:
        marks = [
            widgets.action(words, "set-decimal", {"mark": mark})
            for mark, words in ((".", "The point, as in 1,234.5"), (",", "The comma, as in 1.234,5"))
        ]
        return html.Div(
            [heading, html.P(str(error).removesuffix(" (--decimal).") + ":"), widgets.row(*marks)],
            className="sheet narrow",
        )
    suggestion, numeric = suggest(sheet), set(candidates(sheet))
    chosen = manifest.objectives or suggestion.objectives
    rows = []
    for number, (name, column) in enumerate(sheet.table.items()):
        role = "max" if name in manifest.maximize else "min" if name in chosen else ""
        choice = (
            widgets.field("", f"column-{number}", role, ROLES, help=f"Role of {name}")
            if name in numeric
            else html.Small("text")
        )
        if number < PREVIEW_COLUMNS or name in chosen or number >= len(sheet.table) - 20:
            rows.append(
                html.Tr([html.Td(name, title=name), html.Td(choice), *widgets.cells(column[:PREVIEW_ROWS])])
            )
    size = f"{counted(length(sheet.table), 'row')} and {counted(len(sheet.table), 'column')}."
    ask = (
        f"{suggestion.doubt}; please choose."
        if suggestion.doubt
        else "Check the objectives and their directions."
    )
    names = [
        "Column",
        "Objective",
        *(f"Row {row + 1}" for row in range(min(PREVIEW_ROWS, length(sheet.table)))),
    ]
    buttons = widgets.row(
        widgets.action("Show the front", "confirm-objectives", primary=True),
        None
        if manifest.objectives
        else widgets.action("Discard", "delete", {"key": imported.path.name}, quiet=True),
    )
    return widgets.form(
        [heading, html.P(" ".join([size, *sheet.notes, ask])), buttons, widgets.table(names, rows)],
        "sheet narrow preview",
    )


@action("set-decimal")
def set_decimal(context: Context, values: Values) -> Reply:
    own_job(context.workspace, context.view.run or "").update(decimal="," if values["mark"] == "," else ".")
    return Reply(go={"run": context.view.run})


@action("confirm-objectives")
def confirm_objectives(context: Context, values: Values) -> Reply:
    from engine.imports.objectives import front_of

    imported = own_job(context.workspace, context.view.run or "")
    sheet = sheet_of(imported.path, imported.manifest().decimal)
    roles = {
        name: role for number, name in enumerate(sheet.table) if (role := values.get(f"column-{number}"))
    }
    if not roles:
        raise UserError("Choose at least one column to minimise or maximise.")
    Import(imported.path).choose(
        front_of(sheet, list(roles), [name for name, role in roles.items() if role == "max"])
    )
    return Reply(go={"run": context.view.run})
