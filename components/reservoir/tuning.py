"""Orientation tuning: which gratings each unit of the chosen circuit responds to."""

import numpy as np

from paretoscope.components.core import figures
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Figure
from paretoscope.components.core.panel import panel
from paretoscope.components.core.theme import Palette
from paretoscope.components.reservoir.compared import chosen_circuit
from paretoscope.components.reservoir.loops import ORIENTATIONS
from paretoscope.components.reservoir.wiring import layer_borders, layer_middles
from paretoscope.engine.reservoir.wiring import LAYERS

SILENT = 1e-12  # a unit that responds less than this stays near 0


def relative_tuning(responses: np.ndarray) -> np.ndarray:
    """Units by orientations, as a share of each unit's strongest response."""
    strongest = responses.max(axis=1, keepdims=True)
    return responses / np.maximum(strongest, SILENT)


def draw_tuning(shares: np.ndarray, palette: Palette) -> Figure:
    layer_size = len(shares) // len(LAYERS)
    cells = {
        "type": "heatmap",
        "x": ORIENTATIONS,
        "z": shares.round(3),
        "zmin": 0,
        "zmax": 1,
        "xgap": 2,
        "colorscale": palette.heat_scale,
        "colorbar": figures.colour_bar("Response"),
        "hovertemplate": "Unit %{y}, %{x}: %{z}<extra></extra>",
    }
    units = {
        "tickvals": layer_middles(layer_size),
        "ticktext": LAYERS,
        "tickangle": -90,
        "autorange": "reversed",
        "showgrid": False,
    }
    borders = [figures.rule(palette, y=border) for border in layer_borders(layer_size)]
    return figures.figure(palette, [cells], xaxis={"showgrid": False}, yaxis=units, shapes=borders)


@panel(
    "tuning",
    "Orientation tuning",
    "Each unit's response to each orientation, relative to its strongest.",
    height=21,
)
def tuning(context: Context) -> Figure:
    responses = chosen_circuit(context).responses.tuning()
    return draw_tuning(relative_tuning(responses), context.palette)
