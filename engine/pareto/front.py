"""A front: named columns, which of them are objectives, and each one's direction."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import moocore
import numpy as np

from engine.errors import UserError
from engine.table import Rows, Table, length

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Measure:
    """A column's meaning. `span` is its best and worst value, which fix the hypervolume's box."""

    name: str
    words: str = ""
    symbol: str = ""
    maximise: bool = False
    span: tuple[float, float] | None = None

    @property
    def label(self) -> str:
        name = f"Column {self.name}" if self.name.isdecimal() else self.name
        return f"{self.words or name} {self.symbol}".strip()

    @property
    def sign(self) -> float:
        return -1.0 if self.maximise else 1.0


def costs_of(table: Table, objectives: Sequence[Measure]) -> np.ndarray:
    """Designs by objectives, with maximised ones negated so that less is always better."""
    return np.array([measure.sign * table[measure.name] for measure in objectives], dtype=float).T


def non_dominated(costs: np.ndarray, keep_twins: bool = True) -> np.ndarray:
    """Mask of the rows that no other row beats. Without `keep_twins`, only the first of equals."""
    if costs.shape[1] == 1:
        costs = np.repeat(costs, 2, axis=1)
    if len(costs) == 0:
        return np.zeros(0, dtype=bool)
    return moocore.is_nondominated(costs, keep_weakly=keep_twins)


def psi(costs: np.ndarray) -> float:
    """Ψ: dominated designs for each non-dominated one; later twins count as dominated."""
    best = int(non_dominated(costs, keep_twins=False).sum())
    return (len(costs) - best) / best


def hypervolume(costs: np.ndarray, objectives: Sequence[Measure]) -> float:
    """The share of the box from the best to the worst values that the designs dominate.

    An objective with no span of its own runs from its best value here to a tenth past its worst.
    """
    if len(costs) == 0:
        return 0.0
    scaled = np.empty(costs.shape)
    for index, (column, measure) in enumerate(zip(costs.T, objectives, strict=True)):
        if measure.span:
            best, worst = (measure.sign * end for end in measure.span)
            scaled[:, index] = (column - best) / (worst - best)
        else:
            scaled[:, index] = (column - column.min()) / (1.1 * np.ptp(column) or 1.0)
    return float(moocore.hypervolume(scaled, ref=1.0))


@dataclass(frozen=True, eq=False)
class Front:
    """Designs and their objectives, dominated ones included.

    `table` may hold arrays of more than one axis, such as wirings; they are not among `columns`.
    Rows outside `allowed`, and rows with an objective that is not finite, are never optimal.
    """

    table: Table
    objectives: tuple[Measure, ...]
    measures: Mapping[str, Measure] = field(default_factory=dict)
    allowed: np.ndarray | None = None

    def __len__(self) -> int:
        return length(self.table)

    @property
    def columns(self) -> list[str]:
        """The objectives' names and those of all other plain columns, in the table's order."""
        return [name for name, column in self.table.items() if column.ndim == 1]

    @property
    def numeric_columns(self) -> list[str]:
        return [name for name in self.columns if self.table[name].dtype.kind in "iuf"]

    def measure(self, name: str) -> Measure:
        objectives = {measure.name: measure for measure in self.objectives}
        return objectives.get(name) or self.measures.get(name) or Measure(name)

    @cached_property
    def costs(self) -> np.ndarray:
        return costs_of(self.table, self.objectives)

    @cached_property
    def eligible(self) -> np.ndarray:
        """Mask of the rows that may be on the front."""
        finite = np.isfinite(self.costs).all(axis=1)
        return finite if self.allowed is None else finite & self.allowed

    @cached_property
    def optimal(self) -> np.ndarray:
        """Numbers of the non-dominated rows. Identical rows do not dominate each other."""
        rows = np.flatnonzero(self.eligible)
        return rows[non_dominated(self.costs[rows])]

    @cached_property
    def dominated(self) -> np.ndarray:
        beaten = self.eligible.copy()
        beaten[self.optimal] = False
        return np.flatnonzero(beaten)

    def hypervolume(self) -> float:
        return hypervolume(self.costs[self.optimal], self.objectives)

    def numbers(self, name: str) -> np.ndarray:
        """A numeric column, or an error that lists the ones there are."""
        if name not in self.numeric_columns:
            known = ", ".join(self.numeric_columns)
            raise UserError(f"There is no column of numbers called {name!r}. There are: {known}.")
        return self.table[name]

    def within(self, ranges: Mapping[str, Sequence[float | None]]) -> Self:
        """The front of the designs whose columns lie in closed ranges; None leaves an end open."""
        if not ranges:
            return self
        allowed = self.eligible.copy()
        for name, (low, high) in ranges.items():
            values = self.numbers(name)
            allowed &= (values >= (-np.inf if low is None else low)) & (
                values <= (np.inf if high is None else high)
            )
        return replace(self, allowed=allowed)

    def inside(
        self, names: Sequence[str], polygon: np.ndarray, logs: Sequence[bool] = (False, False)
    ) -> Self:
        """The front of the designs within a polygon over two columns, drawn on linear or log axes."""
        from skimage.measure import points_in_poly

        points = np.column_stack([self.numbers(name) for name in names]).astype(float)
        with np.errstate(all="ignore"):
            points, polygon = (np.where(logs, np.log(places), places) for places in (points, polygon))
        return replace(self, allowed=self.eligible & points_in_poly(points, polygon))

    def to_frame(self, rows: Rows | None = None) -> "pd.DataFrame":
        """The given rows, by default the non-dominated ones, indexed by their row numbers."""
        import pandas as pd

        numbers = self.optimal if rows is None else np.arange(len(self))[rows]
        return pd.DataFrame({name: self.table[name][numbers] for name in self.columns}, index=numbers)
