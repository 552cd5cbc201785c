"""Turns a column of text into numbers, when that changes nothing."""

import re
from collections.abc import Iterable
from typing import Literal

import numpy as np

from engine.errors import UserError

Decimal = Literal[".", ","]
MISSING = frozenset(
    {
        "",
        "nan",
        "-nan",
        "na",
        "n/a",
        "#n/a",
        "null",
        "none",
        "-",
        "–",
        "—",
        "?",
        "#div/0!",
        "#num!",
        "#value!",
    }
)
_INFINITE = re.compile(r"[+-]?(inf|infinity)", re.IGNORECASE)
_SPACES = " \u00a0\u202f\u2009'’"
_NUMBER = {
    mark: re.compile(
        rf"[+\-−]?((\d+|[1-9]\d{{0,2}}([{other}{_SPACES}]\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+)([eE][+\-−]?\d+)?",
        re.ASCII,
    )
    for mark, other in (".,", ",.")
}
_PLAIN = {
    mark: str.maketrans({mark: ".", "−": "-"} | dict.fromkeys(other + _SPACES))
    for mark, other in (".,", ",.")
}
_IDENTIFIER = re.compile(r"0\d+|\d{16,}")  # a number would lose its zeros or its last digits


def is_number(cell: str) -> bool:
    return bool(_NUMBER["."].fullmatch(cell) or _NUMBER[","].fullmatch(cell) or _INFINITE.fullmatch(cell))


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def evident_decimal(cells: Iterable[str]) -> Decimal | None:
    """The decimal mark that more cells make sense with, if any tell the two apart."""
    balance = sum(bool(_NUMBER["."].fullmatch(cell)) - bool(_NUMBER[","].fullmatch(cell)) for cell in cells)
    return None if balance == 0 else "." if balance > 0 else ","


def typed(cells: np.ndarray, decimal: Decimal) -> np.ndarray:
    """Numbers if every cell is one or is missing. Anything else, and identifiers, stay text."""
    values = []
    for raw in cells:
        cell = raw.strip()
        value = None if _IDENTIFIER.fullmatch(cell) else _number(cell, decimal)
        if value is None:
            return np.array([text.strip() for text in cells], dtype=object)
        values.append(value)
    numbers = np.array(values, dtype=float)
    whole = all(cell.strip().lstrip("+-−").isdecimal() for cell in cells) and (np.abs(numbers) < 2**53).all()
    return numbers.astype(np.int64) if whole else numbers


def as_objective(cells: np.ndarray, name: str, decimal: Decimal) -> np.ndarray:
    """A text column as numbers. Words, such as "failed", become NaN; malformed numbers are an error."""
    numbers = np.full(len(cells), np.nan)
    for row, raw in enumerate(cells):
        cell = str(raw).strip()
        if (value := _number(cell, decimal)) is not None:
            numbers[row] = value
        elif re.search(r"\d", cell):
            raise UserError(
                f"Column {name!r} has {cell!r:.40} in data row {row + 1:,}, which is not a plain number with "
                f"{decimal!r} as its decimal mark. Correct it, or choose other objectives."
            )
    if np.isnan(numbers).all():
        raise UserError(f"Column {name!r} holds no numbers, so it cannot be an objective.")
    return numbers


def _number(cell: str, decimal: Decimal) -> float | None:
    if _NUMBER[decimal].fullmatch(cell):
        return float(cell.translate(_PLAIN[decimal]))
    return float(cell) if _INFINITE.fullmatch(cell) else np.nan if is_missing(cell) else None
