"""Which columns of a sheet are objectives, and the front that they make."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from engine.errors import UserError
from engine.imports import cells
from engine.imports.sheet import Sheet, read_file, read_object
from engine.pareto.front import Front, Measure
from engine.table import length

MOST_OBJECTIVES = 10
MOST_ROWS_OF_MANY = 200_000  # with more than five objectives, where dominance grows fast
_NAMED = re.compile(r"(f|obj|objective)[ _.]?\d+", re.IGNORECASE)
_TOTAL = re.compile(r"((grand )?totals?|average):?", re.IGNORECASE)
_OPTUNA = re.compile(r"value|values_.+", re.IGNORECASE)


@dataclass(frozen=True)
class Suggestion:
    objectives: list[str]
    doubt: str = ""  # why a person must confirm them; empty if they are evident


def open_front(
    source: Any,
    objectives: Sequence[str] = (),
    maximize: Sequence[str] = (),
    decimal: cells.Decimal | None = None,
) -> Front:
    """A front from a file's path, an array, a data frame or a pymoo result."""
    sheet = read_file(Path(source), decimal) if isinstance(source, str | Path) else read_object(source)
    return front_of(sheet, objectives, maximize)


def candidates(sheet: Sheet) -> list[str]:
    """The columns that are mostly numbers."""

    def numeric(column: np.ndarray) -> bool:
        if column.dtype != object:
            return bool(np.isfinite(column).any())
        return 2 * sum(cells.is_number(cell.strip()) for cell in column[:200]) >= len(column[:200])

    return [name for name, column in sheet.table.items() if numeric(column)]


def suggest(sheet: Sheet) -> Suggestion:
    numeric = candidates(sheet)
    if _optuna_state(sheet) and (values := [name for name in numeric if _OPTUNA.fullmatch(name)]):
        return Suggestion(values, "Optuna does not store which objectives are maximised")
    if named := [name for name in numeric if _NAMED.fullmatch(name)]:
        return Suggestion(named)
    declared = re.search(r"Objectives *= *(\d+)", sheet.comments)  # by MOEA Framework
    if declared and int(declared[1]) == len(numeric):
        return Suggestion(numeric)
    plain = [name for name in numeric if not _is_counter(sheet.table[name])]
    most = (
        3 if sheet.has_header or sheet.name.lower().endswith(".set") else MOST_OBJECTIVES
    )  # Borg's hold variables too
    if len(plain) == len(sheet.table) <= most:
        return Suggestion(plain)
    return Suggestion(plain if len(plain) <= 3 else [], "It is not evident which columns are objectives")


def front_of(sheet: Sheet, objectives: Sequence[str] = (), maximize: Sequence[str] = ()) -> Front:
    """Without `objectives` they must be evident. Failed rows stay in the table, off the front."""
    maximised = [_column_named(sheet, name) for name in maximize]
    names = list(dict.fromkeys(_column_named(sheet, name) for name in objectives))
    if not names:
        suggestion = suggest(sheet)
        if suggestion.doubt and not (maximised and _optuna_state(sheet) and suggestion.objectives):
            raise UserError(
                f"{suggestion.doubt}. "
                f"Name them with --objectives, and any to maximise with --maximize. {_listing(sheet)}"
            )
        names = suggestion.objectives
    if stray := [name for name in maximised if name not in names]:
        raise UserError(
            f"{stray[0]!r} is to be maximised, but is not among the objectives ({', '.join(names)})."
        )
    if len(names) > MOST_OBJECTIVES:
        raise UserError(f"There can be at most {MOST_OBJECTIVES} objectives, not {len(names)}.")
    if len(names) > 5 and length(sheet.table) > MOST_ROWS_OF_MANY:
        raise UserError(f"With more than 5 objectives there can be at most {MOST_ROWS_OF_MANY:,} rows.")
    texts = {
        name: cells.as_objective(sheet.table[name], name, sheet.decimal)
        for name in names
        if sheet.table[name].dtype == object
    }
    allowed = ~_totals(sheet)
    if state := _optuna_state(sheet):
        allowed &= [cell.upper().endswith("COMPLETE") for cell in sheet.table[state]]
    return Front(
        sheet.table | texts,
        tuple(Measure(name, maximise=name in maximised) for name in names),
        allowed=allowed,
    )


def remarks(sheet: Sheet, front: Front) -> list[str]:
    """What a person should know about how the sheet became this front."""
    notes = list(sheet.notes)
    if re.search(r"Objective\.\d+\.Definition=Maximize", sheet.comments):
        notes.append("MOEA Framework stores maximised objectives negated, so they are to be minimised here.")
    if totals := int(_totals(sheet).sum()):
        notes.append("Totals or averages at the end of the table are kept off the front.")
    if failed := len(front) - int(front.eligible.sum()) - totals:
        notes.append(
            f"{failed:,} of {len(front):,} rows failed or lack a finite objective, and are kept off "
            "the front."
        )
    return notes


def _column_named(sheet: Sheet, given: str) -> str:
    name = " ".join(str(given).split())
    matches = (
        [name]
        if name in sheet.table
        else [known for known in sheet.table if known.casefold() == name.casefold()]
    )
    if len(matches) != 1:
        raise UserError(f"There is no column called {name!r}. {_listing(sheet)}")
    return matches[0]


def _listing(sheet: Sheet) -> str:
    return f"The columns are: {', '.join(list(sheet.table)[:100])}{', …' * (len(sheet.table) > 100)}"


def _optuna_state(sheet: Sheet) -> str | None:
    """The name of Optuna's "state" column, if this is one of its tables of trials."""
    names = {name.lower(): name for name in sheet.table}
    state = names.get("state")
    return (
        state
        if state
        and "number" in names
        and sheet.table[state].dtype == object
        and any(map(_OPTUNA.fullmatch, names))
        else None
    )


def _totals(sheet: Sheet) -> np.ndarray:
    """Mask of the rows at the end whose first cell says that they sum the others up."""
    labels = next(iter(sheet.table.values()))
    totals, row = np.zeros(len(labels), dtype=bool), len(labels) - 1
    while row > 0 and _TOTAL.fullmatch(str(labels[row])):
        totals[row], row = True, row - 1
    return totals


def _is_counter(column: np.ndarray) -> bool:
    """Whether a column just numbers the rows."""
    return (
        column.dtype.kind == "i"
        and len(column) > 3
        and column[0] in (0, 1)
        and bool((np.diff(column) == 1).all())
    )
