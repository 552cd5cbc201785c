"""The chosen network's wiring, as a circuit and as matrices."""

from typing import Any

import numpy as np

from paretoscope.components.ageing.chosen import Network, chosen_network
from paretoscope.components.ageing.diagram import (
    X_AXIS,
    Y_AXIS,
    Diagram,
    cut_links,
    diagram_of,
    signed_links,
    units,
)
from paretoscope.components.core import figures
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Figure, Trace
from paretoscope.components.core.panel import panel
from paretoscope.components.core.theme import Palette
from paretoscope.engine.ageing.network import matrices as weight_matrices

MATRIX_TITLES = ("Inputs → first", "First → second", "→ Output")


@panel("circuit", "Circuit", "Red links excite, blue ones inhibit.", is_ready=True)
def circuit(context: Context) -> Figure:
    return draw_circuit(diagram_of(chosen_network(context)), context.palette)


def draw_circuit(diagram: Diagram, palette: Palette) -> Figure:
    traces = [*signed_links(diagram, palette), cut_links(diagram, palette), *units(diagram, palette)]
    return figures.figure(palette, traces, xaxis=X_AXIS, yaxis=Y_AXIS, margin=dict.fromkeys("lrtb", 4))


@panel("matrices", "Wiring matrices", "Senders down, receivers across; live units only.", span=4, height=15)
def matrices(context: Context) -> Figure:
    return draw_matrices(matrices_of(chosen_network(context)), context.palette)


def matrices_of(network: Network) -> list[np.ndarray]:
    """The three weight matrices, sender by receiver, with the cut links at 0."""
    return weight_matrices(network.wiring_without(network.cuts), network.units)


def draw_matrices(weights: list[np.ndarray], palette: Palette) -> Figure:
    end = max(max(matrix.shape) for matrix in weights) + 0.5  # of every axis, so that cells have one size
    grid = figures.Grid(len(weights))
    for title, matrix in zip(MATRIX_TITLES, weights, strict=True):
        senders, receivers = matrix.shape
        across = _unit_axis(receivers, range=[0.5, end])
        down = _unit_axis(senders, range=[end, 0.5], scaleanchor="x")
        grid.add(title, [_cells(matrix, palette)], across, down)
    for heading in grid.layout["annotations"]:
        heading.update(x=0, xanchor="left")
    return grid.figure(palette)


def _cells(matrix: np.ndarray, palette: Palette) -> Trace:
    return {
        "type": "heatmap",
        "z": matrix.tolist(),
        "x0": 1,
        "y0": 1,
        "xgap": 2,
        "ygap": 2,
        "zmin": -1,
        "zmax": 1,
        "colorscale": palette.signed_scale,
        "showscale": False,
        "hovertemplate": "%{y} → %{x}: %{z}<extra></extra>",
    }


def _unit_axis(count: int, **options: Any) -> dict[str, Any]:
    return {
        "tickvals": list(range(1, count + 1)),
        "tickangle": 0,
        "showgrid": False,
        "showline": False,
        "fixedrange": True,
        "constrain": "domain",
    } | options
