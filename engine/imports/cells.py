"""What a cell says: a number, perhaps with a unit; nothing; or words."""

import re
from math import isnan, nan
from typing import Any, Literal, NamedTuple

import numpy as np

Decimal = Literal[".", ","]
MARKS: tuple[Decimal, ...] = (".", ",")

_MISSING = re.compile(
    r"|[+-]?nan|n\.?/?a\.?|<na>|null|none|missing|[-–—?]+|#[a-z/0]+[!?]|#n/a", re.IGNORECASE
)
_FAILURE = re.compile(
    r"(fail(s|ed|ure)?|error(ed)?|crash(ed)?|diverged?|time(d ?|-| )?out|oom|killed|pruned|infeasible|"
    r"aborted|cancell?ed|skipped|invalid|pending|dnf|tbd)\b.*",
    re.IGNORECASE | re.DOTALL,
)
_COMMON_UNIT = re.compile(
    r"([%‰$€£¥₹×]|°[CF]?|USD|EUR|GBP|CHF|JPY|[kMGT]i?B|min|secs?|h|t|dB|rpm|fps|"
    r"[nµμumckMG]?(g|m|s|l|L|N|Nm|J|W|Wh|V|Pa|Hz))[23²³]?(/\w+)?"
)
_GROUPING = " \u00a0\u202f\u2009'’"
_DIGITS = rf"(?:\d(?:[\d.,]|[{_GROUPING}](?=\d{{3}}))*|[.,]\d+)(?:[eE][+\-−]?\d+)?"
_UNIT = r"(?:[%‰$€£¥₹×]|°?[^\W\d_]{1,12}[23]?|°)(?:/\w{1,8})?"
_QUANTITY = re.compile(
    rf"(?P<sign>[+\-−–]?)(?:(?P<currency>[A-Z]{{0,2}}[$€£¥₹]|(?:USD|EUR|GBP|CHF)(?=\s))\s?(?P<late>[\-−]?))?"
    rf"(?P<digits>{_DIGITS})\s?(?P<unit>{_UNIT})?"
    rf"(?:\s?\(?(?:±|\+/?-)\s?[$€£¥₹]?{_DIGITS}\s?(?P<last>{_UNIT})?\)?)?"
)
_ACCOUNTING = re.compile(r"\((.*[$€£¥₹].*)\)")  # a debt, as in ($1.20)
_INFINITE = re.compile(r"[+\-−]?(inf|infinity|∞)", re.IGNORECASE)
_NUMERAL = {
    mark: re.compile(
        rf"((\d+|[1-9]\d{{0,2}}([{other}{_GROUPING}]\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+)([eE][+\-−]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
_PLAIN = {
    mark: str.maketrans({mark: ".", "−": "-"} | dict.fromkeys(other + _GROUPING))
    for mark, other in (".,", ",.")
}


class Quantity(NamedTuple):
    """A number as it is written. Its value under a decimal mark is NaN if it makes no sense with that."""

    with_point: float
    with_comma: float
    unit: str = ""


def quantity(cell: Any) -> Quantity | None:
    """Reads 1,234.5, 85%, $1.20, 7.6s and 0.91 ± 0.02, and a workbook's number cells as they are."""
    if not isinstance(cell, str):
        return Quantity(float(cell), float(cell))
    if debt := _ACCOUNTING.fullmatch(cell):
        cell = f"-{debt[1]}"
    parts = _QUANTITY.fullmatch(cell)
    if parts is None:
        infinity = -np.inf if cell.startswith(("-", "−")) else np.inf
        return Quantity(infinity, infinity) if _INFINITE.fullmatch(cell) else None
    is_negative = parts["sign"] not in ("", "+") or parts["late"]
    sign = -1 if is_negative else 1
    with_point, with_comma = (_value(parts["digits"], mark, sign) for mark in MARKS)
    if isnan(with_point) and isnan(with_comma):
        return None
    currency = parts["currency"] or ""
    unit = parts["unit"] or parts["last"] or ""
    return Quantity(with_point, with_comma, currency + unit)


def _value(digits: str, mark: Decimal, sign: int) -> float:
    return sign * float(digits.translate(_PLAIN[mark])) if _NUMERAL[mark].fullmatch(digits) else nan


def evident_mark(cell: str) -> Decimal | None:
    """The one decimal mark that a number makes sense with, if there is just one."""
    found = quantity(cell)
    if found is None or isnan(found.with_point) == isnan(found.with_comma):
        return None
    return "," if isnan(found.with_point) else "."


def is_number(cell: Any) -> bool:
    return quantity(cell) is not None


def is_missing(cell: Any) -> bool:
    return isinstance(cell, str) and bool(_MISSING.fullmatch(cell))


def is_word(cell: Any) -> bool:
    return not is_number(cell) and not is_missing(cell)


def is_failure(cell: str) -> bool:
    return bool(_FAILURE.fullmatch(cell))


def is_common_unit(text: str) -> bool:
    return bool(_COMMON_UNIT.fullmatch(text))


def is_rule(cell: Any) -> bool:
    """Whether it is empty, or part of a line drawn across a table."""
    return isinstance(cell, str) and not cell.strip("-=+_ ")


def cell_of(value: Any) -> str | float:
    """A value of a workbook, of JSON or of a data frame as a cell: a number, or text without padding."""
    if isinstance(value, str):
        return value.strip()
    if value is None:
        return ""
    is_whole = isinstance(value, int | np.integer) and not isinstance(value, bool)
    is_exact = is_whole and abs(int(value)) < 2**53
    if is_exact or isinstance(value, float | np.floating):
        return "" if value != value else float(value)
    return str(value)


def as_text(cell: Any) -> str:
    return cell.strip() if isinstance(cell, str) else repr(float(cell)).removesuffix(".0")
