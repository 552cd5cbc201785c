"""A map of where the designs crowd."""

from typing import Any

import numpy as np

from paretoscope.components.core import figures, widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Figure, Trace
from paretoscope.components.core.panel import panel
from paretoscope.components.core.theme import Palette, even_scale
from paretoscope.components.core.view import Key
from paretoscope.components.explore.axes import (
    Axis,
    axis_of,
    default_columns,
    visible,
)
from paretoscope.engine.pareto.front import Front

DENSITY_BINS = 40
COLUMNS = (Key[str | None]("density_x", None), Key[str | None]("density_y", None))
FRONT_ONLY = Key[bool]("density_front", False)


def _density_controls(context: Context) -> list[Any]:
    front = context.source.front
    names = {name: front.measure(name).label for name in front.numeric_columns}
    menus = [
        widgets.select(words, key, names, default)
        for words, key, default in zip(("Across", "Up"), COLUMNS, default_columns(context), strict=False)
    ]
    return [*menus, widgets.switch("Front only", FRONT_ONLY)]


@panel(
    "density",
    "Density",
    "Where the designs crowd, over any two columns.",
    controls=_density_controls,
    span=4,
)
def density(context: Context) -> Figure:
    front, view = context.front, context.view
    columns = [
        view.choice(key, front.numeric_columns, default)
        for key, default in zip(COLUMNS, default_columns(context), strict=False)
    ]
    everyone = not view[FRONT_ONLY]
    axes = [axis_of(context, column, [context.source.front, front], everyone) for column in columns]
    traces = density_traces(
        context.palette, front, np.flatnonzero(front.eligible) if everyone else front.optimal, axes
    )
    return figures.figure(
        context.palette,
        traces,
        {"marks": [dict(zip("xy", columns, strict=True))]},
        xaxis=axes[0].layout(showgrid=False),
        yaxis=axes[1].layout(showgrid=False),
    )


def density_traces(
    palette: Palette, front: Front, rows: np.ndarray, axes: list[Axis], scale: bool = True
) -> list[Trace]:
    """A map of counts. A click on a cell chooses the design in it that is best in the first objective."""
    rows = visible(front, rows, axes)
    edges = [_edges(front.table[axis.column], axis) for axis in axes]
    cells = [
        np.digitize(front.table[axis.column][rows], edge[1:-1])
        for axis, edge in zip(axes, edges, strict=True)
    ]
    counts, best = np.zeros((2, len(edges[1]) - 1, len(edges[0]) - 1))
    np.add.at(counts, (cells[1], cells[0]), 1)
    best[:] = np.nan
    order = np.argsort(-front.costs[rows, 0], kind="stable")
    best[cells[1][order], cells[0][order]] = rows[order]
    counts[counts == 0] = np.nan
    look = {
        "colorscale": even_scale(palette.heat[1:]),
        "zmin": 1,
        "zmax": max(2, np.nanquantile(counts, 0.98)) if len(rows) else 2,
        "showscale": scale,
        "colorbar": figures.colour_bar("Designs"),
    }
    return [
        {
            "type": "heatmap",
            "x": edges[0],
            "y": edges[1],
            "z": counts,
            "customdata": best,
            "hoverongaps": False,
            "hovertemplate": "%{z} designs<extra></extra>",
        }
        | look
    ]


def _edges(values: np.ndarray, axis: Axis) -> np.ndarray:
    """Whole numbers get cells of whole widths, or stripes would appear."""
    low, high = axis.range
    if values.dtype.kind not in "iu":
        return np.linspace(low, high, DENSITY_BINS + 1)
    width = np.ceil((high - low) / DENSITY_BINS)
    return np.arange(np.floor(low) - 0.5, high + width, width)


PARTS = (*COLUMNS, FRONT_ONLY, density)
