"""A map of where the designs crowd."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from paretoscope.components.core import figures, widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Figure, Trace
from paretoscope.components.core.panel import panel
from paretoscope.components.core.theme import Palette, even_scale
from paretoscope.components.core.view import Key
from paretoscope.components.explore.axes import Axis, axis_of, column_labels, default_columns, visible
from paretoscope.components.explore.traces import marks_on
from paretoscope.engine.pareto.front import Front

DENSITY_BINS = 40
TOP_QUANTILE = 0.98  # of the counts: the colour scale ends here, so that one full cell does not pale the rest
ACROSS = Key[str | None]("density_x", None)
UP = Key[str | None]("density_y", None)
FRONT_ONLY = Key[bool]("density_front", False)


@dataclass(frozen=True)
class Histogram:
    """The grids are indexed by (y, x), and hold NaN where a cell is empty."""

    axes: list[Axis]
    x_edges: np.ndarray
    y_edges: np.ndarray
    counts: np.ndarray
    best_rows: np.ndarray  # each cell's best design in the first objective, of the front if it has any there


def histogram_of(front: Front, rows: np.ndarray, axes: list[Axis]) -> Histogram:
    rows = visible(front, rows, axes)
    is_optimal = np.isin(rows, front.optimal, kind="table")
    rows = rows[np.lexsort((-front.costs[rows, 0], is_optimal))]  # a cell keeps the last that is put in
    x, y = (front.table[axis.column] for axis in axes)
    x_edges = _edges(x, axes[0])
    y_edges = _edges(y, axes[1])
    cells = (np.digitize(y[rows], y_edges[1:-1]), np.digitize(x[rows], x_edges[1:-1]))

    counts = np.zeros((len(y_edges) - 1, len(x_edges) - 1))
    np.add.at(counts, cells, 1)
    counts[counts == 0] = np.nan
    best_rows = np.full(counts.shape, np.nan)
    best_rows[cells] = rows
    return Histogram(axes, x_edges, y_edges, counts, best_rows)


def _edges(values: np.ndarray, axis: Axis) -> np.ndarray:
    """Whole numbers get cells of whole widths, or stripes would appear."""
    low, high = axis.range
    if values.dtype.kind not in "iu":
        return np.linspace(low, high, DENSITY_BINS + 1)
    width = np.ceil((high - low) / DENSITY_BINS)
    return np.arange(np.floor(low) - 0.5, high + width, width)


def density_of(context: Context) -> Histogram:
    front = context.front
    x, y, _ = default_columns(context)
    columns = [
        context.view.choice(ACROSS, front.numeric_columns, x),
        context.view.choice(UP, front.numeric_columns, y),
    ]
    dominated = not context.view[FRONT_ONLY]
    fronts = [context.source.front, front]
    axes = [axis_of(front.measure(column), fronts, dominated=dominated) for column in columns]
    rows = np.flatnonzero(front.eligible) if dominated else front.optimal
    return histogram_of(front, rows, axes)


def draw_density(histogram: Histogram, palette: Palette) -> Figure:
    across, up = histogram.axes
    return figures.figure(
        palette,
        [_heatmap(histogram, palette)],
        marks_on(histogram.axes),
        xaxis=across.layout(showgrid=False),
        yaxis=up.layout(showgrid=False),
    )


def _heatmap(histogram: Histogram, palette: Palette, scale: bool = True) -> Trace:
    counts = histogram.counts[np.isfinite(histogram.counts)]
    top = max(2, np.quantile(counts, TOP_QUANTILE)) if len(counts) else 2
    whole_ticks = {"dtick": 1} if top < 5 else {}
    return {
        "type": "heatmap",
        "x": histogram.x_edges,
        "y": histogram.y_edges,
        "z": histogram.counts,
        "customdata": histogram.best_rows,
        "hoverongaps": False,
        "hovertemplate": "%{z} designs<extra></extra>",
        "colorscale": even_scale(palette.heat[1:]),
        "zmin": 1,
        "zmax": top,
        "showscale": scale,
        "colorbar": figures.colour_bar("Designs", **whole_ticks),
    }


def density_traces(
    palette: Palette, front: Front, rows: np.ndarray, axes: list[Axis], scale: bool = True
) -> list[Trace]:
    """A map of counts. A click on a cell chooses its best design."""
    return [_heatmap(histogram_of(front, rows, axes), palette, scale)]


def _controls(context: Context) -> list[Any]:
    labels = column_labels(context.source.front)
    x, y, _ = default_columns(context)
    return [
        widgets.select("Across", ACROSS, labels, x, "inline grow"),
        widgets.select("Up", UP, labels, y, "inline grow"),
        widgets.switch("Front only", FRONT_ONLY),
    ]


@panel("density", "Density", "Where the designs crowd, over any two columns.", controls=_controls, span=4)
def density(context: Context) -> Figure:
    return draw_density(density_of(context), context.palette)


PARTS = (ACROSS, UP, FRONT_ONLY, density)
