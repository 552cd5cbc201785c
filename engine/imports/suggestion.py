"""Which columns are objectives: those that a file declares, or else those that leave no doubt."""

import re
from dataclasses import dataclass, field

import numpy as np

from paretoscope.engine.errors import AmbiguousDecimal
from paretoscope.engine.imports import cells
from paretoscope.engine.imports.columns import Column
from paretoscope.engine.imports.declared import declaration_of
from paretoscope.engine.imports.feasibility import rules_of
from paretoscope.engine.imports.sheet import Sheet

MOST_OBJECTIVES = 10
MOST_UNDER_A_HEADER = 3  # a longer header mostly names variables too
_NOT_AN_OBJECTIVE = re.compile(
    r"\b(id|idx|index|unnamed|no|nr|number|name|row|trial|run|seed|fold|replicate|rank|gen|generation|"
    r"iter|iteration|epoch|step|year|x ?\d+|(var|variable|param|parameter)s? ?\d*|lr)\b|^#$"
)
_OFTEN_MAXIMISED = re.compile(
    r"\b(acc|accuracy|precision|recall|f ?1|auc|auroc|r2|bleu|psnr|score|reward|return|profit|revenue|gain|"
    r"yield|efficiency|quality|throughput|speed|speedup|strength|reliability|utility|fitness|coverage|te)\b"
)
_WITH_VARIABLES = re.compile(r"\.(set|runtime|results?)$|(?<![a-z])var(?![a-z])", re.IGNORECASE)
_OF_BORG = re.compile(r"^//\s*NFE|\bborg\b", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class Suggestion:
    objectives: list[str]
    maximised: list[str] = field(default_factory=list)
    doubt: str = ""  # why a person must confirm them; empty if they are evident
    only_directions: bool = False  # whether naming directions settles the doubt


def candidates(sheet: Sheet) -> list[str]:
    """The columns that are numbers, or that are meant to be and have a fault to report."""
    return [name for name, column in sheet.columns.items() if _is_meant_as_numbers(column)]


def measured(sheet: Sheet) -> list[str]:
    """The candidates, without row labels and constraints."""
    rules = rules_of(sheet, declaration_of(sheet))
    constraints = {name for name, rule in rules.items() if rule.excluded}
    return [name for name in candidates(sheet) if name not in sheet.row_names | constraints]


def suggest(sheet: Sheet) -> Suggestion:
    declared = declaration_of(sheet)
    if declared.objectives or declared.doubt:
        only_directions = bool(declared.objectives)
        return Suggestion(declared.objectives, declared.maximised, declared.doubt, only_directions)
    plain = [name for name in measured(sheet) if not _is_label(name, sheet)]
    if not _are_all_objectives(plain, sheet):
        few = plain if len(plain) <= MOST_UNDER_A_HEADER else []
        return Suggestion(few, doubt="It is not evident which columns are objectives")
    if higher := [name for name in plain if _OFTEN_MAXIMISED.search(_words(name))]:
        doubt = f"It is not evident whether more or less is better in {higher[0]!r}"
        return Suggestion(plain, doubt=doubt, only_directions=True)
    return Suggestion(plain)


def _are_all_objectives(plain: list[str], sheet: Sheet) -> bool:
    others = sheet.columns.keys() - sheet.row_names - set(plain)
    if others or not plain:
        return False
    if not all(name.isdecimal() for name in plain):
        return len(plain) <= MOST_UNDER_A_HEADER
    may_hold_variables = _WITH_VARIABLES.search(sheet.name) or _OF_BORG.search(sheet.comments)
    return len(plain) <= (2 if may_hold_variables else MOST_OBJECTIVES)


def _is_meant_as_numbers(column: Column) -> bool:
    if column.numbers is not None:
        return bool(np.isfinite(column.numbers).any())
    first = column.values[:200]
    return isinstance(column.problem, AmbiguousDecimal) or 2 * sum(map(cells.is_number, first)) >= len(first)


def _is_label(name: str, sheet: Sheet) -> bool:
    return bool(_NOT_AN_OBJECTIVE.search(_words(name))) or _is_counter(sheet.table[name])


def _words(name: str) -> str:
    """Of snake_case and camelCase names too."""
    return re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", name).lower()


def _is_counter(column: np.ndarray) -> bool:
    """Whether a column just numbers the rows, in any order."""
    if column.dtype.kind != "i" or len(column) <= 3 or column.min() not in (0, 1):
        return False
    return bool((np.diff(np.sort(column)) == 1).all())
