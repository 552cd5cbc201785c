"""Information flow: the transfer entropy from each pixel to each readout of the compared circuits."""

from dataclasses import dataclass

import numpy as np

from paretoscope.components.core import figures
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Figure
from paretoscope.components.core.panel import grid_columns, panel
from paretoscope.components.core.theme import Palette
from paretoscope.components.reservoir.compared import compared_circuits
from paretoscope.engine.reservoir.analysis import CircuitAnalysis

BARE_AXIS = {
    "showticklabels": False,
    "showgrid": False,
    "showline": False,
    "fixedrange": True,
    "constrain": "domain",
}


@dataclass(frozen=True)
class Flow:
    pairwise: np.ndarray  # bits, readouts by pixels
    te: float


def flow_of(circuit: CircuitAnalysis) -> Flow:
    pairwise, measures = circuit.audit
    return Flow(pairwise, measures["te"])


def draw_flows(flows: dict[str, Flow], palette: Palette, columns: int | None = None) -> Figure:
    """Side by side, on one colour scale."""
    most_bits = max(flow.pairwise.max() for flow in flows.values())
    grid = figures.Grid(len(flows), columns, gaps=(0.14, 0.3))
    for name, flow in flows.items():
        is_first = grid.count == 0
        cells = {
            "type": "heatmap",
            "z": flow.pairwise.round(4),
            "zmin": 0,
            "zmax": most_bits or 1,
            "colorscale": palette.heat_scale,
            "showscale": is_first,
            "colorbar": figures.colour_bar("Bits"),
            "hovertemplate": "Pixel %{x} → readout %{y}: %{z}<extra></extra>",
        }
        across = figures.axis("Pixel", **BARE_AXIS)
        down = figures.axis("Readout" if is_first else "", **BARE_AXIS, autorange="reversed", scaleanchor="x")
        grid.add(f"{name}: te {flow.te:.2f}", [cells], across, down)
    return grid.figure(palette)


@panel(
    "information",
    "Information flow",
    "Transfer entropy from each input pixel to each readout, in bits.",
    span=6,
    height=19,
)
def information(context: Context) -> Figure:
    flows = {name: flow_of(circuit) for name, circuit in compared_circuits(context).items()}
    return draw_flows(flows, context.palette, grid_columns(context))
