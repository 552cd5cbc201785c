"""The front seen along each axis, where a lasso sets a filter."""

from dataclasses import dataclass

import numpy as np

from paretoscope.components.core import figures
from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import Answer, Panel
from paretoscope.components.core.theme import Palette
from paretoscope.components.explore.axes import (
    COLUMNS,
    FLAT,
    Axis,
    chosen_axes,
    chosen_columns,
    drawn_note,
    thinned,
    unconstrained,
    visible,
)
from paretoscope.components.explore.geometry import Scatter, scatter_of
from paretoscope.components.explore.traces import excluded_marker, marks_on, scatter_trace
from paretoscope.engine.errors import UserError

MOST_DOTS = 1500  # of each kind
DOT_SIZE = 0.9
TITLES = {"xy": "From above", "xz": "From the front", "yz": "From the side"}
HINT = "Blue designs are on the front; crosses are excluded. Draw a loop to keep only those inside."


@dataclass(frozen=True)
class Projection:
    axes: list[Axis]
    excluded: Scatter
    dominated: Scatter
    optimal: Scatter
    total: int  # all designs that have scores, drawn or not


def projection_of(context: Context, plane: str) -> Projection:
    """`plane` names two axes, as in "xz". They hold every design, so that a filter does not move them."""
    if not set(plane) <= chosen_columns(context).keys():
        raise UserError("This projection needs a third axis, which the front's options offer.")
    front = context.front
    whole = unconstrained(context.source.front)
    axes = chosen_axes(context, plane, [whole], dominated=True)

    def scatter(rows: np.ndarray) -> Scatter:
        return scatter_of(front, thinned(visible(front, rows, axes), MOST_DOTS), axes)

    return Projection(
        axes,
        excluded=scatter(np.flatnonzero(~front.eligible)),
        dominated=scatter(front.dominated),
        optimal=scatter(front.optimal),
        total=int(whole.eligible.sum()),
    )


def draw_projection(projection: Projection, palette: Palette) -> Answer:
    axes = projection.axes
    layers = [
        (projection.excluded, excluded_marker(palette, axes)),
        (projection.dominated, {"color": palette.faint}),
        (projection.optimal, {"color": palette.series[0]}),
    ]
    traces = [scatter_trace(scatter, axes, marker, DOT_SIZE) for scatter, marker in layers]
    lasso = {"columns": [axis.column for axis in axes], "logs": [axis.log for axis in axes]}
    meta = marks_on(axes) | {"lasso": lasso}
    across, up = axes
    figure = figures.figure(palette, traces, meta, xaxis=across.layout(), yaxis=up.layout(), dragmode="lasso")
    drawn = sum(len(scatter) for scatter, _ in layers)
    return Answer(figure, note=drawn_note(drawn, projection.total))


def _panel(plane: str) -> Panel:
    def draw(context: Context) -> Answer:
        return draw_projection(projection_of(context, plane), context.palette)

    return Panel(
        f"projection-{plane}",
        draw,
        TITLES[plane],
        HINT,
        height=17,
        applies=lambda context: _has_plane(context, plane),
    )


def _has_plane(context: Context, plane: str) -> bool:
    has_depth = len(context.on_show.front.objectives) >= 3 or bool(context.view[COLUMNS["z"]])
    return "z" not in plane or (has_depth and context.view[COLUMNS["z"]] != FLAT)


PROJECTIONS = tuple(map(_panel, TITLES))
