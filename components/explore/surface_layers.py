"""What the picture of the front holds, layer by layer. `surface.py` draws it."""

from dataclasses import dataclass

import numpy as np

from paretoscope.components.core import keys
from paretoscope.components.core.cache import cached
from paretoscope.components.core.context import Context
from paretoscope.components.explore import surface_controls as controls
from paretoscope.components.explore.axes import (
    Axis,
    axis_of,
    chosen_axes,
    chosen_columns,
    steady_fronts,
    thinned,
    unconstrained,
    visible,
)
from paretoscope.components.explore.geometry import (
    Mesh,
    Scatter,
    Staircase,
    scatter_of,
    staircase_of,
    triangulated,
)
from paretoscope.components.explore.traces import MOST_VERTICES
from paretoscope.engine.errors import UserError
from paretoscope.engine.pareto.front import Front
from paretoscope.engine.pareto.knees import knees
from paretoscope.engine.words import counted

MOST_POINTS = 3000  # of a front
MOST_GREY = 2500  # of the dominated designs, and of the excluded ones
knees_of = cached(4)(knees)


@dataclass(frozen=True)
class ColouredFront:
    """A front on its own, coloured by one column."""

    points: Scatter | None  # None where a mesh stands alone
    boundary: Mesh | Staircase | None  # only if the axes are just the objectives
    colour_axis: Axis
    colour_values: np.ndarray  # by row
    high_is_light: bool


@dataclass(frozen=True)
class NamedFront:
    """A front among overlaid ones, in one colour."""

    title: str
    points: Scatter


@dataclass(frozen=True)
class Layers:
    """A layer that is switched off has no points."""

    axes: list[Axis]
    signs: list[float]  # of each axis: -1 if more is better
    front: ColouredFront | NamedFront
    overlays: list[NamedFront]
    excluded: Scatter
    dominated: Scatter
    knees: Scatter | None  # None if switched off: a front without knees keeps their entry in the legend
    pins: Scatter
    note: str


def layers_of(context: Context) -> Layers:
    front = context.front
    view = context.view
    others = _overlaid_runs(context)
    show_dominated = view.choice(controls.SHOW_DOMINATED, (False, True), controls.dominated_by_default(front))
    show_excluded = view[controls.SHOW_EXCLUDED] and not front.eligible.all()

    steady = steady_fronts(context)
    fronts = [*steady, *(other.front for other in others)]
    if show_excluded:
        fronts.append(unconstrained(context.source.front))
    axes = chosen_axes(context, chosen_columns(context), fronts, show_dominated)
    rows = visible(front, front.optimal, axes)

    def grey(rows: np.ndarray) -> Scatter:
        return scatter_of(front, thinned(visible(front, rows, axes), MOST_GREY), axes)

    nothing = scatter_of(front, rows[:0], axes)
    pins = np.array([row for row in view[keys.PINS] if row < len(front)], dtype=int)
    return Layers(
        axes,
        signs=[front.measure(axis.column).sign for axis in axes],
        front=_named(context, rows, axes) if others else _coloured(context, rows, axes, steady),
        overlays=[_named(other, other.front.optimal, axes) for other in others],
        excluded=grey(_excluded_rows(context, show_dominated)) if show_excluded else nothing,
        dominated=grey(front.dominated) if show_dominated else nothing,
        knees=scatter_of(front, knees_of(front), axes) if view[controls.SHOW_KNEES] else None,
        pins=scatter_of(front, pins, axes),
        note=_note(context, on_axes=len(rows)),
    )


def _overlaid_runs(context: Context) -> list[Context]:
    same_scores = keys.SAMPLED.to(context.front.sampled)
    runs = dict.fromkeys(context.view[keys.OVERLAY])
    others = [context.at(keys.RUN.to(run) | same_scores) for run in runs]
    if any(other.model_class != context.model_class for other in others):
        raise UserError("Only runs of the same model can be overlaid.")
    return others


def _named(context: Context, rows: np.ndarray, axes: list[Axis]) -> NamedFront:
    return NamedFront(context.origin.title(), scatter_of(context.front, thinned(rows, MOST_POINTS), axes))


def _coloured(context: Context, rows: np.ndarray, axes: list[Axis], steady: list[Front]) -> ColouredFront:
    front = context.front
    style = context.view[controls.STYLE]
    boundary = None if style == "points" else _boundary(front, thinned(rows, MOST_VERTICES), axes)
    mesh_alone = isinstance(boundary, Mesh) and (style == "surface" or len(rows) > MOST_POINTS)
    measure = front.measure(controls.chosen_colour(context))
    return ColouredFront(
        points=None if mesh_alone else scatter_of(front, thinned(rows, MOST_POINTS), axes),
        boundary=boundary,
        colour_axis=axis_of(measure, [*steady, front], padding=0),
        colour_values=front.table[measure.name],
        high_is_light=measure.maximise or measure not in front.objectives,
    )


def _boundary(front: Front, rows: np.ndarray, axes: list[Axis]) -> Mesh | Staircase | None:
    columns = {axis.column for axis in axes}
    objectives = {measure.name for measure in front.objectives}
    if columns != objectives or len(rows) < len(axes):
        return None
    return staircase_of(front, rows, axes) if len(axes) == 2 else triangulated(front, rows, axes)


def _excluded_rows(context: Context, show_dominated: bool) -> np.ndarray:
    """All that a file or a condition rules out; of what a range or a loop cuts off, what was drawn before."""
    is_excluded = ~context.front.eligible
    if show_dominated:
        return np.flatnonzero(is_excluded)
    whole = context.source.front
    is_drawn = ~whole.where(*context.view[keys.WHERE]).eligible
    is_drawn[whole.optimal] = True
    return np.flatnonzero(is_excluded & is_drawn)


def _note(context: Context, on_axes: int) -> str:
    front = context.front
    count = len(front.optimal)
    if count == 0:
        return front.describe_exclusions()
    sentences = []
    if context.source is not context.on_show:
        sentences.append("What if: scored again, not evolved.")
    elif front.sampled:
        sentences.append("Sampled scores.")

    within = " within the filters" if context.is_filtered else ""
    frame = context.view[keys.FRAME]
    if frame is None:
        eligible = counted(int(front.eligible.sum()), "design")
        sentences.append(f"{count:,} of {eligible}{within} are on the front.")
    else:  # a snapshot may hold the front alone
        sentences.append(f"In generation {frame:,}, the front{within} has {counted(count, 'design')}.")

    if context.is_filtered:
        sentences.append(front.describe_exclusions())
    if on_axes < count:
        sentences.append(f"{count - on_axes:,} lie beyond the axes.")
    if on_axes > MOST_POINTS:
        sentences.append("The picture is thinned; picks use all.")
    return " ".join(sentences)
