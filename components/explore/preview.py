"""An imported table's first rows, where its objectives and constraints are confirmed."""

from dataclasses import dataclass

import numpy as np
from dash import html
from dash.development.base_component import Component

from paretoscope.components.core import keys, widgets
from paretoscope.components.core.actions import Reply, Values, action
from paretoscope.components.core.context import Context
from paretoscope.components.core.sources import sheet_of
from paretoscope.components.core.view import Key
from paretoscope.components.library.lookup import own_job
from paretoscope.engine.errors import AmbiguousDecimal, UserError
from paretoscope.engine.imports.choice import Choice
from paretoscope.engine.imports.declared import declaration_of
from paretoscope.engine.imports.feasibility import rules_of
from paretoscope.engine.imports.folder import Import, ImportManifest
from paretoscope.engine.imports.objectives import front_of
from paretoscope.engine.imports.sheet import Sheet
from paretoscope.engine.imports.suggestion import Suggestion, candidates, suggest
from paretoscope.engine.table import length
from paretoscope.engine.words import counted

CHOOSING = Key[bool]("columns", False)  # whether an import's preview is shown though it has objectives
ROWS = 4
# Of a very wide table, only so many columns at each end are listed, and those that have a role.
FIRST_COLUMNS = 200
LAST_COLUMNS = 20
NO_ROLE = ""
DIRECTIONS = {"min": "Minimise", "max": "Maximise"}
CONSTRAINT = {"rule": "Constraint"}
MARKS = {".": "The point, as in 1,234.5", ",": "The comma, as in 1.234,5"}


@dataclass(frozen=True)
class Column:
    number: int
    name: str
    title: str
    role: str
    possible_roles: dict[str, str]  # with their words; none for plain text
    first_values: np.ndarray


@dataclass(frozen=True)
class Preview:
    key: str
    file_name: str
    introduction: str
    decimal_question: str  # empty if the numbers leave no doubt
    decimal_mark: str | None  # the answer so far
    is_new: bool  # its objectives have never been confirmed
    rows_shown: int
    columns: list[Column]


def preview_of(imported: Import, complaint: str = "") -> Preview:
    manifest = imported.manifest()
    sheet = sheet_of(imported.path, manifest.decimal)
    suggestion = suggest(sheet)
    rows = length(sheet.table)
    size = f"{counted(rows, 'row')} and {counted(len(sheet.table), 'column')}."
    if complaint:
        request = complaint
    elif suggestion.doubt:
        request = f"{suggestion.doubt}; please choose."
    else:
        request = "Check the objectives and their directions."
    return Preview(
        key=imported.path.name,
        file_name=manifest.name,
        introduction=" ".join([size, *sheet.notes, request]),
        decimal_question=_decimal_question(sheet, manifest),
        decimal_mark=manifest.decimal,
        is_new=not manifest.objectives,
        rows_shown=min(ROWS, rows),
        columns=_columns(sheet, manifest, suggestion),
    )


def _decimal_question(sheet: Sheet, manifest: ImportManifest) -> str:
    """It stays once answered, since the answer may prove wrong."""
    for column in sheet.columns.values():
        if isinstance(column.problem, AmbiguousDecimal):
            return str(column.problem).removesuffix(" (--decimal).")
    return "The decimal mark" if manifest.decimal else ""


def _constraint_columns(sheet: Sheet) -> set[str]:
    return {name for name, rule in rules_of(sheet, declaration_of(sheet)).items() if rule.excluded}


def _columns(sheet: Sheet, manifest: ImportManifest, suggestion: Suggestion) -> list[Column]:
    numeric = set(candidates(sheet))
    constraints = _constraint_columns(sheet)
    titles = declaration_of(sheet).words
    roles = dict.fromkeys(constraints - set(manifest.ignore), "rule")
    roles |= dict.fromkeys(manifest.objectives or suggestion.objectives, "min")
    roles |= dict.fromkeys(manifest.maximize if manifest.objectives else suggestion.maximised, "max")

    columns = []
    for number, (name, values) in enumerate(sheet.table.items()):
        if name not in roles and FIRST_COLUMNS <= number < len(sheet.table) - LAST_COLUMNS:
            continue
        possible: dict[str, str] = {}
        if name in numeric:
            possible |= DIRECTIONS
        if name in constraints:
            possible |= CONSTRAINT
        role = roles.get(name, NO_ROLE)
        columns.append(Column(number, name, titles.get(name, name), role, possible, values[:ROWS]))
    return columns


def draw_preview(preview: Preview) -> html.Div:
    parts: list[Component] = [html.H1(f"Open {preview.file_name}"), html.P(preview.introduction)]
    if preview.decimal_question:
        answers = [
            widgets.action(words, "set-decimal", {"mark": mark}, disabled=mark == preview.decimal_mark)
            for mark, words in MARKS.items()
        ]
        parts.append(widgets.row(html.P(f"{preview.decimal_question}:"), *answers))
    buttons = [widgets.action("Show the front", "confirm-objectives", primary=True)]
    if preview.is_new:
        buttons.append(widgets.action("Discard", "delete", {"key": preview.key}, quiet=True))
    headings = ["Column", "Role", *(f"Row {row + 1}" for row in range(preview.rows_shown))]
    parts += [widgets.row(*buttons), widgets.table(headings, map(_line, preview.columns))]
    return widgets.form(parts, "sheet narrow preview")


def _line(column: Column) -> html.Tr:
    title = html.Td(column.title, title=column.title)
    return html.Tr([title, html.Td(_role_menu(column)), *widgets.cells(column.first_values)])


def _role_menu(column: Column) -> Component:
    if not column.possible_roles:
        return html.Small("text")
    options = {NO_ROLE: "–"} | column.possible_roles
    return widgets.field("", f"column-{column.number}", column.role, options, help=f"Role of {column.name}")


@action("set-decimal")
def set_decimal(context: Context, values: Values) -> Reply:
    mark = "," if values["mark"] == "," else "."
    own_job(context.workspace, context.view[keys.RUN]).update(decimal=mark)
    return _reopen(context, choosing=True)


@action("confirm-objectives")
def confirm_objectives(context: Context, values: Values) -> Reply:
    imported = Import(own_job(context.workspace, context.view[keys.RUN]).path)
    sheet = sheet_of(imported.path, imported.manifest().decimal)
    roles = {name: values.get(f"column-{number}") for number, name in enumerate(sheet.table)}

    def with_role(*wanted: str) -> list[str]:
        return [name for name, role in roles.items() if role in wanted]

    objectives = with_role(*DIRECTIONS)
    if not objectives:
        raise UserError("Choose at least one column to minimise or maximise.")
    ignore = sorted(_constraint_columns(sheet).intersection(with_role(NO_ROLE)))
    choice = Choice(objectives, maximize=with_role("max"), minimize=with_role("min"), ignore=ignore)
    imported.choose(front_of(sheet, choice), ignore)
    return _reopen(context)


def _reopen(context: Context, choosing: bool = False) -> Reply:
    return Reply(go=context.view.values_of([keys.RUN, keys.WHERE]) | CHOOSING.to(choosing))


PARTS = (CHOOSING, set_decimal, confirm_objectives)
