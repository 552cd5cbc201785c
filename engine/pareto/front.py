"""A front: named columns, which are objectives and in which direction, and which rows may win."""

import html
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import moocore
import numpy as np

from paretoscope.engine.errors import UserError
from paretoscope.engine.importing import IMPORT_LOCK
from paretoscope.engine.pareto.conditions import Condition
from paretoscope.engine.pareto.polygon import in_polygon
from paretoscope.engine.table import Rows, Table, length, take
from paretoscope.engine.words import counted

if TYPE_CHECKING:
    import pandas as pd

MOST_EXACT = {5: 10_000, 6: 700, 7: 200, 8: 100, 9: 60, 10: 45}  # designs by objectives: a second's work
MOST_REASONS = 6
MOST_DISPLAYED_ROWS = 5
MOST_DISPLAYED_COLUMNS = 20


class ApproximationWarning(UserWarning):
    """A figure was estimated, since the exact one would take too long."""


@dataclass(frozen=True)
class Measure:
    """A column's meaning. `span` is its best and worst value, which fix the hypervolume's box."""

    name: str
    words: str = ""
    symbol: str = ""
    maximise: bool = False
    span: tuple[float, float] | None = None
    unit: str = ""

    @property
    def label(self) -> str:
        name = f"Column {self.name}" if self.name.isdecimal() else self.name
        label = f"{self.words or name} {self.symbol}".strip()
        return label if self.unit in label else f"{label} ({self.unit})"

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
    """The share of the objectives' box, from their best to their worst values, that the designs dominate."""
    spans = [measure.sign * np.array(measure.span) for measure in objectives if measure.span]
    if len(spans) < len(objectives):
        names = ", ".join(measure.name for measure in objectives)
        raise UserError(
            f"A hypervolume needs a reference point: the worst value that counts for each of {names}. "
            "Give it as hypervolume(reference=[…]), the same for all fronts that you compare."
        )
    best, worst = np.array(spans).T
    shares = np.maximum((costs - best) / (worst - best), 0)
    return _dominated_volume(shares, np.ones(len(objectives)))


def _dominated_volume(costs: np.ndarray, reference: np.ndarray) -> float:
    costs = costs[(costs < reference).all(axis=1)]
    count, objectives = costs.shape
    if count == 0:
        return 0.0
    if count <= MOST_EXACT.get(objectives, count):
        return float(moocore.hypervolume(costs, ref=reference))
    warnings.warn(
        f"The hypervolume of {count:,} designs in {objectives} objectives is approximate, to about 1%.",
        ApproximationWarning,
        stacklevel=3,
    )
    sides = reference - costs.min(axis=0)  # the estimate is best in a cube
    return float(moocore.hv_approx((costs - reference) / sides, ref=0.0) * sides.prod())


@dataclass(frozen=True, eq=False, repr=False)
class Front:
    """Designs and their objectives, dominated ones included.

    `table` may hold arrays of more than one axis, such as wirings; they are not among `columns`.
    Rows that are `excluded`, and rows with an objective that is not finite, are never optimal.
    """

    table: Table
    objectives: tuple[Measure, ...]
    measures: Mapping[str, Measure] = field(default_factory=dict)
    excluded: Mapping[str, np.ndarray] = field(default_factory=dict)  # a mask of rows for each reason
    sampled: bool = False  # whether the scores are a search's noisy samples
    parsed: Table = field(default_factory=dict)  # the numbers that columns of text stand for, if any
    index: np.ndarray | None = None  # the rows' labels in the data frame that they came from

    def __len__(self) -> int:
        return length(self.table)

    def __repr__(self) -> str:
        return f"{self.describe()}\n{self._first_optima().to_string()}"

    def _repr_html_(self) -> str:
        """For notebooks. The classes keep MathJax from reading a $ as the start of a formula."""
        content = f"<p>{html.escape(self.describe())}</p>{self._first_optima().to_html()}"
        return f'<div class="tex2jax_ignore mathjax_ignore">{content}</div>'

    def _first_optima(self) -> "pd.DataFrame":
        return self.to_frame(self.optimal[:MOST_DISPLAYED_ROWS]).iloc[:, :MOST_DISPLAYED_COLUMNS]

    def describe(self) -> str:
        """A few sentences on how many rows are optimal, and in what."""
        verb = "is" if len(self.optimal) == 1 else "are"
        rows = counted(len(self), "row")
        size = f"{len(self.optimal):,} of {rows} {verb} non-dominated in {self.describe_objectives()}."
        return f"{size} {self.describe_exclusions()}".strip()

    def describe_objectives(self) -> str:
        return ", ".join(f"{each.name} ({'max' if each.maximise else 'min'})" for each in self.objectives)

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
    def _exclusions(self) -> dict[str, np.ndarray]:
        """`excluded`, and the rows without a score. A row counts under its first reason only."""
        unscored = {
            f"{measure.name} is missing or not finite": ~np.isfinite(self.table[measure.name])
            for measure in self.objectives
        }
        remaining = np.ones(len(self), dtype=bool)
        exclusions = {}
        for reason, rows in [*self.excluded.items(), *unscored.items()]:
            if (new := rows & remaining).any():
                exclusions[reason] = new
                remaining &= ~new
        return exclusions

    @property
    def exclusions(self) -> dict[str, int]:
        """How many rows each reason keeps off the front."""
        return {reason: int(rows.sum()) for reason, rows in self._exclusions.items()}

    def exclusion_of(self, row: int) -> str | None:
        return next((reason for reason, rows in self._exclusions.items() if rows[row]), None)

    def describe_exclusions(self) -> str:
        """A sentence or two; empty if every row may be on the front."""
        counts = self.exclusions
        if not counts:
            return ""
        reasons = [f"{reason} ({count:,})" for reason, count in counts.items()]
        if len(reasons) > MOST_REASONS:
            reasons[MOST_REASONS:] = ["…"]
        total = sum(counts.values())
        verb = "is" if total == 1 else "are"
        rows = counted(len(self), "row")
        sentence = f"{total:,} of {rows} {verb} kept off the front: {'; '.join(reasons)}."
        return sentence if total < len(self) else f"No row is feasible. {sentence}"

    @cached_property
    def eligible(self) -> np.ndarray:
        """Mask of the rows that may be on the front."""
        eligible = np.ones(len(self), dtype=bool)
        for rows in self._exclusions.values():
            eligible &= ~rows
        return eligible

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

    def hypervolume(self, reference: Sequence[float] | None = None) -> float:
        """The volume that the front dominates, up to a worst value for each objective, in their own units.

        A model's front needs no `reference`, and then gives the dominated share of the model's box.
        """
        costs = self.costs[self.optimal]
        if reference is None:
            return hypervolume(costs, self.objectives)
        if np.shape(reference) != (len(self.objectives),) or not np.isfinite(reference).all():
            names = ", ".join(measure.name for measure in self.objectives)
            raise UserError(f"The reference point needs one finite number for each objective ({names}).")
        signs = np.array([measure.sign for measure in self.objectives])
        return _dominated_volume(costs, signs * reference)

    def numbers(self, name: str) -> np.ndarray:
        """A numeric column, or an error that lists the ones there are."""
        if name not in self.numeric_columns:
            known = ", ".join(self.numeric_columns)
            raise UserError(f"There is no column of numbers called {name!r}. There are: {known}.")
        return self.table[name]

    def only(self, row: int) -> Self:
        """One design, as a front of its own."""
        index = np.array([row]) if self.index is None else self.index[[row]]
        parsed = take(self.parsed, [row])
        return replace(self, table=take(self.table, [row]), excluded={}, parsed=parsed, index=index)

    def excluding(self, reason: str, rows: np.ndarray) -> Self:
        """The front without the rows of a mask."""
        return replace(self, excluded={**self.excluded, reason: rows | self.excluded.get(reason, False)})

    def where(self, *conditions: str) -> Self:
        """The front of the designs that meet conditions such as "stress<=100" and "material=steel"."""
        front = self
        for text in conditions:
            condition = Condition.parse(text, self.columns)
            front = front.excluding(f"not {condition}", ~condition.holds(self))
        return front

    def within(self, ranges: Mapping[str, Sequence[float | None]]) -> Self:
        """The front of the designs whose columns lie in closed ranges; None leaves an end open."""
        front = self
        for name, (low, high) in ranges.items():
            values = self.numbers(name)
            if low is not None and high is not None and low > high:
                raise UserError(f"The range of {name} is reversed: {low:g} is more than {high:g}.")
            from_low = values >= (-np.inf if low is None else low)
            to_high = values <= (np.inf if high is None else high)
            front = front.excluding(f"{name} is out of range", ~(from_low & to_high))
        return front

    def inside(
        self, names: Sequence[str], polygon: np.ndarray, logs: Sequence[bool] = (False, False)
    ) -> Self:
        """The front of the designs within a polygon over two columns, drawn on linear or log axes."""
        points = np.column_stack([self.numbers(name) for name in names]).astype(float)
        with np.errstate(all="ignore"):
            points = np.where(logs, np.log(points), points)
            polygon = np.where(logs, np.log(polygon), polygon)
        return self.excluding("outside the loop", ~in_polygon(points, polygon))

    def to_frame(self, rows: Rows | None = None) -> "pd.DataFrame":
        """The given rows, by default the non-dominated ones, under their labels or row numbers."""
        with IMPORT_LOCK:
            import pandas as pd

        numbers = self.optimal if rows is None else np.arange(len(self))[rows]
        labels = numbers if self.index is None else self.index[numbers]
        return pd.DataFrame({name: self.table[name][numbers] for name in self.columns}, index=labels)
