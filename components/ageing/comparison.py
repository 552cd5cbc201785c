"""The paper's Figure 5: a column for each run, with its front, its map and its optima against λ1."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from paretoscope.components.ageing.acceptable import (
    REGENERATION_AXIS,
    AcceptableMap,
    connections_axis,
    map_traces,
)
from paretoscope.components.ageing.landscape import Optima, optima_of, optima_trace
from paretoscope.components.core import figures
from paretoscope.components.core.figures import Figure, Trace
from paretoscope.components.core.theme import Palette
from paretoscope.components.explore.axes import thinned
from paretoscope.engine.ageing.analysis import LAMBDA_1
from paretoscope.engine.ageing.settings import FIGURE_5_WEIGHTS
from paretoscope.engine.pareto.front import Front

MOST_DOTS = 700
MOST_CONNECTIONS = 100  # on the axis and in the colours
CONNECTIONS_AXIS = connections_axis(MOST_CONNECTIONS)
ERROR_WEIGHTS = LAMBDA_1[2::4]  # enough for a narrow plot, and without 0, where error plays no part


@dataclass(frozen=True)
class Column:
    title: str
    regeneration: np.ndarray  # this and the next two: of the optimal designs that are drawn
    errors: np.ndarray
    connections: np.ndarray
    acceptable: AcceptableMap
    optima: Optima


def column_of(title: str, front: Front, acceptable: AcceptableMap) -> Column:
    rows = thinned(front.optimal, MOST_DOTS)
    return Column(
        title,
        regeneration=front.table["regeneration"][rows],
        errors=front.table["error"][rows],
        connections=front.table["connections"][rows],
        acceptable=acceptable,
        optima=optima_of(front, list(FIGURE_5_WEIGHTS.values()), ERROR_WEIGHTS),
    )


def draw_columns(columns: list[Column], palette: Palette) -> Figure:
    grid = figures.Grid(3 * len(columns), len(columns), (0.16, 0.3))
    error_axis = figures.axis("Error ε", range=[-0.02, 0.55])
    for index, column in enumerate(columns):
        dots = _front_trace(column, palette, colour_bar=index == 0)
        _add(grid, [dots], REGENERATION_AXIS.layout(), error_axis, title=f"<b>{column.title}</b>")
    for column in columns:
        traces = map_traces(column.acceptable, CONNECTIONS_AXIS, palette, colour_bar=False)
        _add(grid, traces, REGENERATION_AXIS.layout(showgrid=False), CONNECTIONS_AXIS.layout(showgrid=False))
    for column in columns:
        _add(grid, [optima_trace(column.optima, palette)], figures.axis("λ₁"), error_axis)
    return grid.figure(palette)


def _front_trace(column: Column, palette: Palette, colour_bar: bool) -> Trace:
    marker = {
        "size": 3.5,
        "color": column.connections,
        "cmin": 0,
        "cmax": MOST_CONNECTIONS,
        "colorscale": palette.scale,
        "showscale": colour_bar,
        "colorbar": figures.colour_bar("Connections C", len=0.3, y=1, yanchor="top"),
    }
    return figures.dots(column.regeneration, column.errors, marker, hoverinfo="skip")


def _add(
    grid: figures.Grid, traces: list[Trace], across: dict[str, Any], up: dict[str, Any], title: str = ""
) -> None:
    """The next subplot. In each row the first labels the upright axis, and the middle one the other."""
    place = grid.count % grid.columns
    across = across | {"nticks": 4}
    if place != grid.columns // 2:
        across = across | {"title": {"text": ""}}
    if place > 0:
        up = up | {"title": {"text": ""}, "showticklabels": False}
    # A click would take a row of this run for a row of the run on show.
    unclickable = [trace | {"customdata": None} for trace in traces]
    grid.add(title, unclickable, across, up)
