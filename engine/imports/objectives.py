"""The front that a sheet makes, given a choice of objectives."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from paretoscope.engine.errors import UserError
from paretoscope.engine.imports.cells import Decimal
from paretoscope.engine.imports.choice import ALL, Choice
from paretoscope.engine.imports.declared import declaration_of
from paretoscope.engine.imports.feasibility import rules_of
from paretoscope.engine.imports.sheet import Sheet, read_file, read_object
from paretoscope.engine.imports.suggestion import MOST_OBJECTIVES, measured, suggest
from paretoscope.engine.pareto.front import Front, Measure
from paretoscope.engine.table import column_named, length, list_columns

MOST_ROWS_OF_MANY = 200_000  # with more than five objectives, where dominance grows fast


def open_front(
    source: Any,
    objectives: Sequence[str] = (),
    maximize: Sequence[str] = (),
    decimal: Decimal | None = None,
    *,
    minimize: Sequence[str] = (),
    where: Sequence[str] = (),
    ignore: Sequence[str] = (),
) -> Front:
    """A front from a file's path, an array, a data frame or a pymoo result."""
    is_file = isinstance(source, str | Path)
    sheet = read_file(Path(source), decimal) if is_file else read_object(source, decimal=decimal)
    choice = Choice(*map(_listed, (objectives, maximize, minimize, ignore)))
    return front_of(sheet, choice).where(*_listed(where))


def _listed(given: Sequence[str]) -> Sequence[str]:
    return [given] if isinstance(given, str) else given


def front_of(sheet: Sheet, choice: Choice) -> Front:
    """Objectives that are not chosen must be evident. Excluded rows stay in the table, off the front."""
    names = _objectives(sheet, choice)
    maximised = _maximised(sheet, choice, names)
    numbers = {name: _numbers(sheet, name) for name in names}
    declaration = declaration_of(sheet)
    measures = {
        name: Measure(name, declaration.words.get(name, ""), maximise=name in maximised, unit=column.unit)
        for name, column in sheet.columns.items()
    }

    ignored = {*names, *_named(sheet, choice.ignore, list(sheet.columns))}
    excluded: dict[str, np.ndarray] = {}
    for name, rule in rules_of(sheet, declaration).items():
        if name not in ignored:
            excluded |= rule.excluded
    for name in names:
        excluded |= {f"{name} is {word!r:.40}": rows for word, rows in sheet.columns[name].failures.items()}
    parsed = {
        name: column.numbers
        for name, column in sheet.columns.items()
        if column.numbers is not None and column.values.dtype == object
    }
    objectives = tuple(measures[name] for name in names)
    return Front(sheet.table | numbers, objectives, measures, excluded, parsed=parsed, index=sheet.index)


def remarks(sheet: Sheet, front: Front) -> list[str]:
    """What a person should know about how the sheet became this front."""
    declaration = declaration_of(sheet)
    objectives = {measure.name: measure for measure in front.objectives}
    maximised = {name for name, measure in objectives.items() if measure.maximise}
    rules = rules_of(sheet, declaration)
    notes = [*sheet.notes, *(rule.note for name, rule in rules.items() if name not in objectives)]
    if maximised.intersection(declaration.maximised):
        notes.append(declaration.note)
    return [note for note in notes if note]


def _objectives(sheet: Sheet, choice: Choice) -> list[str]:
    if choice.objectives:
        names = _named(sheet, choice.objectives, measured(sheet))
    else:
        names = _evident(sheet, choice)
    if not names:
        raise UserError(f"No column of numbers can be an objective. {list_columns(sheet.columns)}")
    if len(names) > MOST_OBJECTIVES:
        raise UserError(f"There can be at most {MOST_OBJECTIVES} objectives, not {len(names)}.")
    if len(names) > 5 and length(sheet.table) > MOST_ROWS_OF_MANY:
        raise UserError(f"With more than 5 objectives there can be at most {MOST_ROWS_OF_MANY:,} rows.")
    return names


def _evident(sheet: Sheet, choice: Choice) -> list[str]:
    suggestion = suggest(sheet)
    has_directions = choice.maximize or choice.minimize
    if suggestion.doubt and not (suggestion.only_directions and has_directions):
        raise UserError(
            f"{suggestion.doubt}. Name the objectives with --objectives, "
            f"and any to maximise with --maximize. {list_columns(sheet.columns)}"
        )
    return suggestion.objectives


def _maximised(sheet: Sheet, choice: Choice, names: list[str]) -> set[str]:
    maximised = set(_named(sheet, choice.maximize, names))
    minimised = set(_named(sheet, choice.minimize, names))
    if stray := (maximised | minimised) - set(names):
        raise UserError(
            f"{min(stray)!r} is given a direction, but is not among the objectives ({', '.join(names)})."
        )
    if both := maximised & minimised:
        raise UserError(f"{min(both)!r} cannot be both maximised and minimised.")
    return maximised | (set(declaration_of(sheet).maximised) - minimised)


def _numbers(sheet: Sheet, name: str) -> np.ndarray:
    column = sheet.columns[name]
    if column.problem:
        raise column.problem
    assert column.numbers is not None
    if np.isnan(column.numbers).all():
        raise UserError(f"Column {name!r} holds no numbers, so it cannot be an objective.")
    return column.numbers


def _named(sheet: Sheet, given: Sequence[str], everything: list[str]) -> list[str]:
    """The columns that names, numbers and ranges stand for, each once."""
    names: list[str] = []
    for item in map(str, given):
        try:
            names.append(_by_name(sheet, item))
        except UserError:
            found = everything if item.lower() == ALL else _by_number(sheet, item)
            if not found:
                raise
            names += found
    return list(dict.fromkeys(names))


def _by_name(sheet: Sheet, given: str) -> str:
    by_full_name = {full: name for name, full in sheet.full_names.items()}
    if given in by_full_name and given not in sheet.columns:
        return by_full_name[given]
    return column_named(given, sheet.columns)


def _by_number(sheet: Sheet, given: str) -> list[str]:
    """Counted from 1; but where the header itself numbers the columns, as it does."""
    ends = re.fullmatch(r"(\d{1,5})(?: ?[-–] ?(\d{1,5}))?", given.strip())
    if not ends:
        return []
    names = list(sheet.columns)
    numbered = {int(name): name for name in names if name.isdecimal() and name not in sheet.row_names}
    numbered = numbered or dict(enumerate(names, 1))
    wanted = range(int(ends[1]), int(ends[2] or ends[1]) + 1)
    return [numbered[number] for number in wanted] if set(wanted) <= numbered.keys() else []
