"""Which columns the views of a front put on their axes, and over what ranges."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from paretoscope.components.core import figures
from paretoscope.components.core.cache import cached
from paretoscope.components.core.context import Context
from paretoscope.components.core.legible import LEAST_DIGITS, digits_of, short_labels, unmistakable
from paretoscope.components.core.view import Key
from paretoscope.engine.pareto.front import Front, Measure

COLUMNS = {name: Key[str | None](name, None) for name in "xyz"}  # by axis
LOGS = {name: Key[bool](f"log_{name}", False) for name in "xyz"}
FLAT = ""  # as the z column: draw in two dimensions
MOST_LETTERS = 26  # in an axis's title
MOST_SCENE_LETTERS = 18
MENU_LETTERS = 22
MOST_COUNTED = 100_000  # rows, to find a column's commonest texts


@dataclass(frozen=True)
class Axis:
    column: str
    label: str
    log: bool
    range: list[float]  # in powers of ten on a log axis
    digits: int = LEAST_DIGITS
    scene_label: str = ""  # a shorter one

    def layout(self, **options: Any) -> dict[str, Any]:
        return figures.axis(self.label, range=self.range, type="log" if self.log else "linear", **options)

    def scene_layout(self) -> dict[str, Any]:
        return self.layout(title={"text": figures.scene_title(self.scene_label or self.label)})

    def share(self, values: np.ndarray) -> np.ndarray:
        """Where values lie along the axis, from 0 to 1."""
        low, high = self.range
        with np.errstate(all="ignore"):
            places = np.log10(values) if self.log else values
            return (places - low) / (high - low)

    def value(self, shares: np.ndarray) -> np.ndarray:
        """The inverse of `share`."""
        low, high = self.range
        places = low + shares * (high - low)
        return 10**places if self.log else places


def default_columns(context: Context) -> list[str]:
    """x, y and z. A model's first objective is the one that matters most, so it points up."""
    source = context.source
    objectives = [measure.name for measure in source.front.objectives][:3]
    if len(objectives) == 1:
        (only,) = objectives
        across = next((name for name in source.front.numeric_columns if name != only), only)
        return [across, only, FLAT]
    if source.model:
        objectives.reverse()
    return [*objectives, FLAT][:3]


def chosen_columns(context: Context) -> dict[str, str]:
    """By axis; without z if the view is flat."""
    numeric = context.source.front.numeric_columns
    columns = {}
    for name, default in zip("xyz", default_columns(context), strict=True):
        allowed = [*numeric, FLAT] if name == "z" else numeric
        column = context.view.choice(COLUMNS[name], allowed, default)
        if column != FLAT:
            columns[name] = column
    return columns


def column_labels(front: Front, with_text: bool = False) -> dict[str, str]:
    """The options of a menu of columns."""
    names = front.columns if with_text else front.numeric_columns
    labels = unmistakable([front.measure(name).label for name in names], MENU_LETTERS)
    return dict(zip(names, labels, strict=True))


def chosen_axes(
    context: Context, names: Iterable[str], fronts: list[Front], dominated: bool = False
) -> list[Axis]:
    """Some of x, y and z, with the columns and scales that are chosen under Axes."""
    columns = chosen_columns(context)
    front = context.source.front
    return [
        axis_of(front.measure(columns[name]), fronts, dominated=dominated, log=context.view[LOGS[name]])
        for name in names
    ]


def axis_of(
    measure: Measure,
    fronts: list[Front],
    *,
    dominated: bool = False,
    log: bool = False,
    padding: float = 0.03,
) -> Axis:
    """An axis that holds the optimal designs of all the fronts, and their `dominated` ones if asked.

    It is the first front's own axis for as long as that has room, so that a drag does not shake it.
    """
    values = [
        front.table[measure.name][front.eligible if dominated else front.optimal]
        for front in fronts
        if measure.name in front.table
    ]
    pooled = np.concatenate(values)
    least, greatest = figures.steady_range(pooled, log, padding=0)
    low, high = figures.steady_range(values[0], log, padding)
    has_room = len(values[0]) > 0 and low <= least and greatest <= high
    if not has_room:
        low, high = figures.steady_range(pooled, log, padding)
    label, scene_label = (_label(measure, fronts[0], most) for most in (MOST_LETTERS, MOST_SCENE_LETTERS))
    return Axis(measure.name, label, log, [low, high], digits_of(pooled), scene_label)


def _label(measure: Measure, front: Front, most: int) -> str:
    label = measure.label
    if len(label) > most:
        label = _short_labels(front, most).get(measure.name, label)
    return figures.text(label)


@cached(4)
def _short_labels(front: Front, most: int) -> dict[str, str]:
    return short_labels(front, front.columns, most)


def commonest(texts: np.ndarray, most: int) -> list[str]:
    """Of a column of text, without the empty one."""
    counts = Counter(map(str, texts[thinned(np.arange(len(texts)), MOST_COUNTED)]))
    del counts[""]
    return [text for text, _ in counts.most_common(most)]


def steady_fronts(context: Context) -> list[Front]:
    """The fronts that the axes must hold so as to stand still under filters, what-if and replay."""
    frames = [] if context.frame is None else context.run.snapshots()
    stored = [context.stored(frame).front for frame in (None, *frames)]
    return [*stored, context.source.front, context.front]


@cached(4)
def unconstrained(front: Front) -> Front:
    """With the excluded rows, for axes that are to show what the constraints cost."""
    return replace(front, excluded={}) if front.excluded else front


def shares_along(front: Front, rows: np.ndarray, axes: list[Axis]) -> np.ndarray:
    """Where designs lie, from 0 to 1: (design, axis)."""
    return np.array([axis.share(front.table[axis.column][rows]) for axis in axes]).T


def visible(front: Front, rows: np.ndarray, axes: list[Axis]) -> np.ndarray:
    """Those of the rows that lie within all the axes."""
    shares = shares_along(front, rows, axes)
    return rows[((shares >= 0) & (shares <= 1)).all(axis=1)]


def merit(front: Front, rows: np.ndarray, axis: Axis, shades: int) -> np.ndarray:
    """Which of so many shades each design gets along an objective's axis, the best getting the last."""
    share = axis.share(front.table[axis.column][rows])
    goodness = share if front.measure(axis.column).maximise else 1 - share
    return (goodness * shades).clip(0, shades - 1).astype(int)


def thinned(rows: np.ndarray, most: int) -> np.ndarray:
    """At most so many rows, in order. They are drawn at random, since even steps would stripe a grid."""
    if len(rows) <= most:
        return rows
    kept = np.random.default_rng(0).choice(len(rows), most, replace=False)
    return rows[np.sort(kept)]


def drawn_note(drawn: int, total: int) -> str:
    return f"{drawn:,} of {total:,} are drawn; picks and filters use all." if drawn < total else ""


PARTS = (*COLUMNS.values(), *LOGS.values())
