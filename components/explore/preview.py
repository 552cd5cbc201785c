"""An imported table's first rows, where its objectives and constraints are confirmed."""

from typing import Any

from dash import html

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
from paretoscope.engine.imports.suggestion import candidates, suggest
from paretoscope.engine.table import length
from paretoscope.engine.words import counted

CHOOSING = Key[bool]("columns", False)  # whether an import's preview is shown though it has objectives
ROWS, FIRST_COLUMNS, LAST_COLUMNS = 4, 200, 20
DIRECTIONS = {"min": "Minimise", "max": "Maximise"}
RULE = {"rule": "Constraint"}
MARKS = {".": "The point, as in 1,234.5", ",": "The comma, as in 1.234,5"}


def preview(imported: Import, complaint: str = "") -> html.Div:
    """With a choice of role for each column."""
    manifest = imported.manifest()
    sheet = sheet_of(imported.path, manifest.decimal)
    rows = length(sheet.table)
    size = f"{counted(rows, 'row')} and {counted(len(sheet.table), 'column')}."
    doubt = suggest(sheet).doubt
    ask = f"{doubt}; please choose." if doubt else "Check the objectives and their directions."
    buttons = [widgets.action("Show the front", "confirm-objectives", primary=True)]
    if not manifest.objectives:
        buttons.append(widgets.action("Discard", "delete", {"key": imported.path.name}, quiet=True))
    names = ["Column", "Role", *(f"Row {row + 1}" for row in range(min(ROWS, rows)))]
    parts = [
        html.H1(f"Open {manifest.name}"),
        html.P(" ".join([size, *sheet.notes, complaint or ask])),
        *_decimal_question(sheet, manifest),
        widgets.row(*buttons),
        widgets.table(names, _lines(sheet, manifest)),
    ]
    return widgets.form(parts, "sheet narrow preview")


def _decimal_question(sheet: "Sheet", manifest: ImportManifest) -> list[Any]:
    """An answer can be changed, since it may prove wrong."""
    doubts = [
        column.problem for column in sheet.columns.values() if isinstance(column.problem, AmbiguousDecimal)
    ]
    if not doubts and not manifest.decimal:
        return []
    question = str(doubts[0]).removesuffix(" (--decimal).") if doubts else "The decimal mark"
    answers = [
        widgets.action(words, "set-decimal", {"mark": mark}, disabled=mark == manifest.decimal)
        for mark, words in MARKS.items()
    ]
    return [widgets.row(html.P(f"{question}:"), *answers)]


def _rule_columns(sheet: "Sheet") -> set[str]:
    return {name for name, rule in rules_of(sheet, declaration_of(sheet)).items() if rule.excluded}


def _lines(sheet: "Sheet", manifest: ImportManifest) -> list[html.Tr]:
    numeric = set(candidates(sheet))
    rules = _rule_columns(sheet)
    words = declaration_of(sheet).words
    suggestion = suggest(sheet)
    roles = dict.fromkeys(rules - set(manifest.ignore), "rule")
    roles |= dict.fromkeys(manifest.objectives or suggestion.objectives, "min")
    roles |= dict.fromkeys(manifest.maximize if manifest.objectives else suggestion.maximised, "max")

    lines = []
    for number, (name, column) in enumerate(sheet.table.items()):
        if name not in roles and FIRST_COLUMNS <= number < len(sheet.table) - LAST_COLUMNS:
            continue
        options = (DIRECTIONS if name in numeric else {}) | (RULE if name in rules else {})
        menu: Any = html.Small("text")
        if options:
            role = roles.get(name, "")
            menu = widgets.field("", f"column-{number}", role, {"": "–"} | options, help=f"Role of {name}")
        title = words.get(name, name)
        lines.append(html.Tr([html.Td(title, title=title), html.Td(menu), *widgets.cells(column[:ROWS])]))
    return lines


@action("set-decimal")
def set_decimal(context: Context, values: Values) -> Reply:
    own_job(context.workspace, context.view[keys.RUN]).update(decimal="," if values["mark"] == "," else ".")
    return _reopen(context, choosing=True)


@action("confirm-objectives")
def confirm_objectives(context: Context, values: Values) -> Reply:
    imported = Import(own_job(context.workspace, context.view[keys.RUN]).path)
    sheet = sheet_of(imported.path, imported.manifest().decimal)
    roles = {name: values.get(f"column-{number}") for number, name in enumerate(sheet.table)}

    def with_role(*wanted: str) -> list[str]:
        return [name for name, role in roles.items() if role in wanted]

    if not with_role(*DIRECTIONS):
        raise UserError("Choose at least one column to minimise or maximise.")
    ignore = sorted(_rule_columns(sheet).intersection(with_role("")))
    choice = Choice(with_role(*DIRECTIONS), with_role("max"), with_role("min"), ignore)
    imported.choose(front_of(sheet, choice), ignore)
    return _reopen(context)


def _reopen(context: Context, choosing: bool = False) -> Reply:
    return Reply(go=context.view.values_of([keys.RUN, keys.WHERE]) | CHOOSING.to(choosing))


PARTS = (CHOOSING, set_decimal, confirm_objectives)
