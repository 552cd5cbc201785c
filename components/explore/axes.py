"""Which columns the views of a front put on their axes, and over what ranges."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from paretoscope.components.core import figures, keys
from paretoscope.components.core.cache import cached
from paretoscope.components.core.context import Context
from paretoscope.components.core.view import Key
from paretoscope.engine.pareto.front import Front

COLUMNS = {name: Key[str | None](name, None) for name in "xyz"}  # by axis
LOGS = {name: Key[bool](f"log_{name}", False) for name in "xyz"}
FLAT = ""  # as the z column: draw in two dimensions


@dataclass(frozen=True)
class Axis:
    column: str
    label: str
    log: bool
    range: list[float]  # in powers of ten on a log axis

    def layout(self, **options: Any) -> dict[str, Any]:
        return figures.axis(self.label, range=self.range, type="log" if self.log else "linear", **options)

    def scene_layout(self) -> dict[str, Any]:
        return self.layout(title={"text": figures.scene_title(self.label)})

    def share(self, values: np.ndarray) -> np.ndarray:
        """Where values lie along the axis, from 0 to 1."""
        with np.errstate(all="ignore"):
            return ((np.log10(values) if self.log else values) - self.range[0]) / (
                self.range[1] - self.range[0]
            )

    def value(self, shares: np.ndarray) -> np.ndarray:
        places = self.range[0] + shares * (self.range[1] - self.range[0])
        return 10**places if self.log else places


def default_columns(context: Context) -> list[str]:
    """x, y and z. A model's first objective is the one that matters most, so it points up."""
    front = context.source.front
    objectives = [measure.name for measure in front.objectives][:3]
    others = [name for name in front.numeric_columns if name not in objectives]
    names = objectives if len(objectives) > 1 else [*objectives, *others, *objectives][:2]
    return [*(names[::-1] if context.source.model or len(objectives) == 1 else names), FLAT][:3]


def chosen_columns(context: Context) -> dict[str, str]:
    """By axis; without z if the view is flat."""
    allowed = context.source.front.numeric_columns
    names = {
        key: context.view.choice(COLUMNS[key], [*allowed, FLAT] if key == "z" else allowed, name)
        for key, name in zip("xyz", default_columns(context), strict=True)
    }
    return {key: name for key, name in names.items() if name}


def axis_of(
    context: Context,
    column: str,
    fronts: list[Front],
    dominated: bool = False,
    key: str = "",
    padding: float = 0.03,
) -> Axis:
    """An axis that holds the optimal designs of all the fronts, or all their designs.

    It is the first front's own axis for as long as that has room, so that a drag does not shake it.
    """
    values = [
        front.table[column][front.eligible if dominated else front.optimal]
        for front in fronts
        if column in front.table
    ]
    log = bool(key) and context.view[LOGS[key]]
    own, every = figures.steady_range(values[0], log, padding), np.concatenate(values)
    low, high = figures.steady_range(every, log, padding=0)
    roomy = len(values[0]) and own[0] <= low and high <= own[1]
    return Axis(
        column,
        figures.label(context.front.measure(column)),
        log,
        own if roomy else figures.steady_range(every, log, padding),
    )


def steady_fronts(context: Context) -> list[Front]:
    """The fronts that the axes must hold so as to stand still under filters, what-if and replay."""
    if context.view[keys.FRAME] is None:
        return [context.stored().front, context.source.front, context.front]
    return [context.stored(frame).front for frame in (None, *context.run.snapshots())]


@cached(4)
def unconstrained(front: Front) -> Front:
    """With the excluded rows, for axes that are to show what the constraints cost."""
    return replace(front, excluded={}) if front.excluded else front


def visible(front: Front, rows: np.ndarray, axes: list[Axis]) -> np.ndarray:
    shares = np.array([axis.share(front.table[axis.column][rows]) for axis in axes])
    return rows[((shares >= 0) & (shares <= 1)).all(axis=0)]


def merit(front: Front, rows: np.ndarray, axis: Axis, shades: int) -> np.ndarray:
    """Which of so many shades each design gets along an objective's axis, the best getting the last."""
    share = axis.share(front.table[axis.column][rows])
    good = share if front.measure(axis.column).maximise else 1 - share
    return (good * shades).clip(0, shades - 1).astype(int)


def thinned(rows: np.ndarray, most: int) -> np.ndarray:
    """At most so many rows, in order. They are drawn at random, since even steps would stripe a grid."""
    return (
        rows
        if len(rows) <= most
        else rows[np.sort(np.random.default_rng(0).choice(len(rows), most, replace=False))]
    )


def drawn_note(drawn: int, total: int) -> str:
    return f"{drawn:,} of {total:,} are drawn; picks and filters use all." if drawn < total else ""


def hover(axes: list[Axis]) -> str:
    return (
        "<br>".join(f"{axis.label}: %{{{key}:.4~g}}" for key, axis in zip("xyz", axes, strict=False))
        + "<extra></extra>"
    )


PARTS = (*COLUMNS.values(), *LOGS.values())
