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
    commonest,
    steady_fronts,
    thinned,
    unconstrained,
    visible,
)
from paretoscope.components.explore.geometry import (
    CROWD,
    Mesh,
    Scatter,
    Staircase,
    scatter_of,
    staircase_of,
    triangulated,
)
from paretoscope.components.explore.overlays import overlaid_runs
from paretoscope.components.library import lookup
from paretoscope.engine.pareto.front import Front
from paretoscope.engine.pareto.knees import knees
from paretoscope.engine.words import counted

MOST_POINTS = 3000  # of a front
MOST_GREY = 2500  # of the dominated designs, and of the excluded ones
MOST_TEXTS = 7  # that get a colour of their own
OTHER_TEXTS = "All others"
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
    """In one colour: a front among overlaid ones, or those of its designs that have one text."""

    title: str
    points: Scatter


@dataclass(frozen=True)
class Pins:
    points: Scatter
    numbers: list[int]


@dataclass(frozen=True)
class Layers:
    """A layer that is switched off has no points."""

    axes: list[Axis]
    signs: list[float]  # of each axis: -1 if more is better
    front: ColouredFront | list[NamedFront]
    overlays: list[NamedFront]
    excluded: Scatter
    dominated: Scatter
    knees: Scatter | None  # None if switched off: a front without knees keeps their entry in the legend
    pins: Pins
    note: str


def layers_of(context: Context) -> Layers:
    front = context.front
    view = context.view
    columns = chosen_columns(context)
    others = {
        run: other
        for run, other in overlaid_runs(context).items()
        if all(column in other.front.table for column in columns.values())
    }
    show_dominated = view.choice(controls.SHOW_DOMINATED, (False, True), controls.dominated_by_default(front))
    show_excluded = view[controls.SHOW_EXCLUDED] and not front.eligible.all()

    steady = steady_fronts(context)
    fronts = [*steady, *(other.front for other in others.values())]
    if show_excluded:
        fronts.append(unconstrained(context.source.front))
    axes = chosen_axes(context, columns, fronts, show_dominated)
    rows = visible(front, front.optimal, axes)

    def grey(rows: np.ndarray) -> Scatter:
        return scatter_of(front, thinned(visible(front, rows, axes), MOST_GREY), axes)

    nothing = scatter_of(front, rows[:0], axes)
    if others:
        titles = lookup.titles(context.workspace, [view[keys.RUN], *others])
        own: ColouredFront | list[NamedFront] = [_named(titles[view[keys.RUN]], front, rows, axes)]
        overlays = [
            _named(titles[run], other.front, other.front.optimal, axes) for run, other in others.items()
        ]
    else:
        own = _coloured(context, rows, axes, steady)
        overlays = []
    return Layers(
        axes,
        signs=[front.measure(axis.column).sign for axis in axes],
        front=own,
        overlays=overlays,
        excluded=grey(_excluded_rows(context, show_dominated)) if show_excluded else nothing,
        dominated=grey(front.dominated) if show_dominated else nothing,
        knees=scatter_of(front, knees_of(front), axes) if view[controls.SHOW_KNEES] else None,
        pins=_pins(context, axes),
        note=_note(context, len(rows), len(overlaid_runs(context)) - len(others)),
    )


def _pins(context: Context, axes: list[Axis]) -> Pins:
    """One that is not among the designs on show has no row to click, and may lack a column."""
    placed = {
        number: design
        for number, design in enumerate(context.pinned, start=1)
        if all(axis.column in design.alone.table for axis in axes)
    }
    rows = np.array([np.nan if design.row is None else design.row for design in placed.values()])
    coordinates = [np.array([design[axis.column] for design in placed.values()]) for axis in axes]
    return Pins(Scatter(rows, coordinates, is_crowded=len(context.front.optimal) > CROWD), list(placed))


def _named(title: str, front: Front, rows: np.ndarray, axes: list[Axis]) -> NamedFront:
    return NamedFront(title, scatter_of(front, thinned(rows, MOST_POINTS), axes))


def _by_text(front: Front, column: str, rows: np.ndarray, axes: list[Axis]) -> list[NamedFront]:
    """The texts are counted over all rows, so that each keeps its colour under a filter."""
    rows = thinned(rows, MOST_POINTS)
    texts = commonest(front.table[column], MOST_TEXTS)
    own_texts = front.table[column][rows].astype(str)
    groups = [_named(text, front, rows[own_texts == text], axes) for text in texts]
    return [*groups, _named(OTHER_TEXTS, front, rows[~np.isin(own_texts, texts)], axes)]


def _coloured(
    context: Context, rows: np.ndarray, axes: list[Axis], steady: list[Front]
) -> ColouredFront | list[NamedFront]:
    front = context.front
    measure = front.measure(controls.chosen_colour(context))
    if measure.name not in front.numeric_columns:
        return _by_text(front, measure.name, rows, axes)
    style = context.view[controls.STYLE]
    boundary = None if style == "points" else _boundary(front, rows, axes)
    mesh_alone = isinstance(boundary, Mesh) and (style == "surface" or len(rows) > MOST_POINTS)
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


def _note(context: Context, on_axes: int, overlays_left_out: int) -> str:
    front = context.front
    count = len(front.optimal)
    if count == 0:
        return front.describe_exclusions()
    sentences = []
    if context.source.is_best_known:
        sentences.append("The best known designs.")
    elif context.source is not context.on_show:
        sentences.append("What if: scored again, not evolved.")
    elif front.sampled:
        sentences.append("Sampled scores.")

    within = " within the filters" if context.is_filtered else ""
    frame = context.frame
    if frame is None or context.source.is_best_known:
        eligible = counted(int(front.eligible.sum()), "design")
        sentences.append(f"{count:,} of {eligible}{within} are on the front.")
    else:  # a snapshot may hold the front alone
        sentences.append(f"In generation {frame:,}, the front{within} has {counted(count, 'design')}.")

    if overlays_left_out:
        sentences.append(f"Set aside for lack of these columns: {counted(overlays_left_out, 'overlay')}.")
    if on_axes < count:
        sentences.append(f"{count - on_axes:,} lie beyond the axes.")
    if on_axes > MOST_POINTS:
        sentences.append("The picture is thinned; picks use all.")
    return " ".join(sentences)
