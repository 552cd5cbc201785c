"""The columns in which a table says that a row is infeasible or unfinished."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from paretoscope.engine.imports import cells
from paretoscope.engine.imports.declared import Declaration
from paretoscope.engine.imports.sheet import Sheet

_TRUE = {"true", "t", "yes", "y", "1", "wahr", "vrai", "verdadero"}
_FALSE = {"false", "f", "no", "n", "0", "falsch", "faux", "falso"}
# The states of Optuna, Ax and MLflow, and what people write by hand.
_FINISHED = {"complete", "completed", "finished", "terminated", "success", "succeeded", "done", "ok"}
_UNFINISHED = {"running", "waiting", "candidate", "staged", "abandoned", "early_stopped", "stale", "stopped"}
_UNFINISHED |= {"scheduled", "dispatched", "queued", "unfinished", "incomplete"}

_FEASIBLE = re.compile(r"(user_attrs_|metrics\.)?(is[ _]?)?(?P<negated>in)?(feasible|feas)\??")
_STATUS = re.compile(r"((trial|run|job)[ _.]?)?(state|status)")
_OPTUNA_CONSTRAINT = re.compile(r"system_attrs_constraints([:_].+)?")
_PYMOO_CONSTRAINT = re.compile(r"g[ _.]?\d*")
_VIOLATION = re.compile(r"(overall[ _]?)?constr(aint)?[ _]?violation")
_LISTED_NUMBER = re.compile(r"(?<![\w.])[+-]?(?:\d+\.?\d*(?:e[+-]?\d+)?|\.\d+|inf|nan)", re.IGNORECASE)


@dataclass(frozen=True)
class Rule:
    """What one column rules out: a mask of rows for each reason."""

    excluded: dict[str, np.ndarray] = field(default_factory=dict)
    note: str = ""  # for a column that might have been meant as a constraint, but is not taken as one


def rules_of(sheet: Sheet, declaration: Declaration) -> dict[str, Rule]:
    """By column. Unfinished rows come first, since their constraints say little."""
    statuses = {name: _status(sheet, name) for name in sheet.columns}
    constraints = {name: _constraint(sheet, name, declaration) for name in sheet.columns}
    return {name: rule for name, rule in [*statuses.items(), *constraints.items()] if rule}


def _status(sheet: Sheet, name: str) -> Rule | None:
    """Unless its words are of another kind, as states of matter or of a country are."""
    values = sheet.table[name]
    if not _STATUS.fullmatch(name.lower()) or values.dtype != object:
        return None
    words = {text: text.lower().rpartition(".")[2] for text in pd.unique(values) if text}  # TrialState.FAIL
    unfinished = [text for text, word in words.items() if word in _UNFINISHED or cells.is_failure(word)]
    finished = [text for text, word in words.items() if word in _FINISHED]
    all_known = len(finished) + len(unfinished) == len(words)
    has_failures = any(word.startswith(("fail", "crash", "error", "diverge")) for word in words.values())
    if not all_known and not has_failures and not (finished and unfinished):
        return None
    return Rule({f"{name} is {text:.30}": values == text for text in unfinished[:20]})


def _constraint(sheet: Sheet, name: str, declaration: Declaration) -> Rule | None:
    column = sheet.columns[name]
    full = sheet.full_names[name].lower()
    if name in declaration.broken:
        return Rule({f"infeasible: {declaration.words[name]} is broken": declaration.broken[name]})
    if flag := _FEASIBLE.fullmatch(full):
        return _flag(name, column.values, negated=bool(flag["negated"]))
    is_from_optuna = declaration.tool == "Optuna"
    if _OPTUNA_CONSTRAINT.fullmatch(full) or (is_from_optuna and full.startswith("constraints_")):
        values = column.values
        above = _each(values, _lists_a_positive) if values.dtype == object else values > 0
        return Rule({f"infeasible: {name} is above 0": above})
    if column.numbers is None:
        return None
    if _VIOLATION.fullmatch(full):
        return Rule({f"infeasible: {name} is not 0": column.numbers != 0})
    if full == "cv":
        return _violation(sheet, name, column.numbers, declaration)
    has_violation = any(other.lower() == "cv" for other in sheet.columns)
    if declaration.tool == "pymoo" and _PYMOO_CONSTRAINT.fullmatch(full) and (full != "g" or name == "G"):
        return None if has_violation else Rule({f"infeasible: {name} is above 0": column.numbers > 0})
    return None


def _flag(name: str, values: np.ndarray, negated: bool) -> Rule | None:
    def word(cell: str | float) -> str:
        return cells.as_text(cells.cell_of(cell)).lower()

    other_words = set(map(word, pd.unique(values))) - _TRUE - _FALSE
    if not all(map(cells.is_missing, other_words)):
        return None
    good = _FALSE if negated else _TRUE
    reason = f"infeasible: {name} is not {'false' if negated else 'true'}"
    return Rule({reason: _each(values, lambda cell: word(cell) not in good)})


def _violation(sheet: Sheet, name: str, values: np.ndarray, declaration: Declaration) -> Rule | None:
    """pymoo's CV is 0 in a feasible row. A coefficient of variation or a validation score hardly ever is."""
    if (values < 0).any():
        return None
    has_zero = (values == 0).any()
    has_more_of_pymoo = any(re.fullmatch(r"[xgh][ _.]?\d+", other.lower()) for other in sheet.columns)
    if (declaration.tool == "pymoo" and has_zero) or (has_more_of_pymoo and (has_zero or declaration.tool)):
        return Rule({f"infeasible: {name} is above 0": ~(values <= 0)})
    if has_zero or declaration.tool == "pymoo":
        note = f"{name} is taken as a plain column. If it is a constraint violation, require {name}<=0."
        return Rule(note=note)
    return None


def _lists_a_positive(text: str) -> bool:
    return not all(float(number) <= 0 for number in _LISTED_NUMBER.findall(text))


def _each(values: np.ndarray, test: Callable[..., bool]) -> np.ndarray:
    codes, distinct = pd.factorize(values, use_na_sentinel=False)
    return np.array([test(cell) for cell in distinct], dtype=bool)[codes]
