"""Conditions on a column, as users type them: `stress<=100`, `material=steel`."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from paretoscope.engine.errors import UserError
from paretoscope.engine.table import column_named

if TYPE_CHECKING:
    from paretoscope.engine.pareto.front import Front

COMPARISONS: dict[str, Callable[[Any, Any], np.ndarray]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}
_SPELLINGS = {"==": "=", "≤": "<=", "≥": ">=", "≠": "!=", "<>": "!=", "=<": "<=", "=>": ">="}
_COMPARISON = re.compile("|".join(sorted([*COMPARISONS, *_SPELLINGS], key=len, reverse=True)))


@dataclass(frozen=True)
class Condition:
    column: str
    comparison: str
    value: str

    @classmethod
    def parse(cls, text: str, columns: list[str]) -> Self:
        """A column's name may itself hold a sign, as "p<0.05" does, so each sign is tried in turn."""
        signs = list(_COMPARISON.finditer(text))
        if not signs:
            raise UserError(f"{text!r:.80} is not a condition. Write one as 'stress<=100' or material=steel.")
        names = {column.casefold() for column in columns}
        after_names = (sign for sign in signs if _unquoted(text[: sign.start()]).casefold() in names)
        sign = next(after_names, signs[0])
        column = column_named(_unquoted(text[: sign.start()]), columns)
        return cls(column, _SPELLINGS.get(sign[0], sign[0]), _unquoted(text[sign.end() :]))

    def __str__(self) -> str:
        return f"{self.column} {self.comparison} {self.value}"

    def holds(self, front: "Front") -> np.ndarray:
        """Mask of the rows that meet it. A row with no number in a column of numbers never does."""
        is_text = self.column not in front.numeric_columns
        if is_text and self.comparison in ("=", "!="):
            matches = self._matches(front.table[self.column])
            return matches if self.comparison == "=" else ~matches
        if is_text and self.column not in front.parsed:
            raise UserError(f"Column {self.column!r} holds text, so only = and != can test it.")
        numbers = front.parsed.get(self.column, front.table[self.column])
        limit = self._number(front.measure(self.column).unit)
        return COMPARISONS[self.comparison](numbers, limit) & ~np.isnan(numbers)

    def _matches(self, cells: np.ndarray) -> np.ndarray:
        """In any letter case. A value that no row has is most likely mistyped."""
        wanted = self.value.casefold()
        matches = np.array([cell.casefold() == wanted for cell in cells], dtype=bool)
        if not matches.any():
            distinct = list(dict.fromkeys(cells[:1000]))
            examples = ", ".join(f"{cell!r:.30}" for cell in distinct[:8])
            raise UserError(f"No row has {self.value!r:.60} as its {self.column}. Some have: {examples}.")
        return matches

    def _number(self, unit: str) -> float:
        bare = self.value.removeprefix(unit).removesuffix(unit).replace("−", "-")
        try:
            number = float(bare)
        except ValueError:
            number = np.nan
        if np.isnan(number):
            raise UserError(
                f"Column {self.column!r} holds numbers, but {self.value!r:.60} is not one. "
                "Write decimals with a point, and give each condition on its own."
            )
        return number


def _unquoted(text: str) -> str:
    return re.sub(r"""^(["'`])(.*)\1$""", r"\2", text.strip())
