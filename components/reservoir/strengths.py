"""The strengths of the compared circuits' links, by sign and by the layers that they join."""

from dataclasses import dataclass

import numpy as np

from paretoscope.components.core import figures
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Figure, Trace
from paretoscope.components.core.panel import grid_columns, panel
from paretoscope.components.core.theme import Palette
from paretoscope.components.reservoir.compared import compared_circuits, settings_of
from paretoscope.engine.reservoir import wiring


@dataclass(frozen=True)
class Strengths:
    """The magnitudes of a circuit's links, by group: each layer, "Forward" and "Backward"."""

    excitatory: dict[str, np.ndarray]
    inhibitory: dict[str, np.ndarray]


def strengths_of(weights: np.ndarray, side: int) -> Strengths:
    groups = wiring.strengths(weights, side)
    return Strengths(
        excitatory={group: links[links > 0] for group, links in groups.items()},
        inhibitory={group: -links[links < 0] for group, links in groups.items()},
    )


def draw_strengths(circuits: dict[str, Strengths], palette: Palette, columns: int | None = None) -> Figure:
    grid = figures.Grid(len(circuits), columns, gaps=(0.14, 0.3))
    for name, links in circuits.items():
        is_first = grid.count == 0
        boxes = [
            _boxes("Excitatory", links.excitatory, palette.excitatory, in_legend=is_first),
            _boxes("Inhibitory", links.inhibitory, palette.inhibitory, in_legend=is_first),
        ]
        across = {"categoryorder": "array", "categoryarray": list(links.excitatory), "showgrid": False}
        up = figures.axis("Strength" if is_first else "", rangemode="tozero")
        if not is_first:
            up["matches"] = "y"
        grid.add(name, boxes, across, up)
    return grid.figure(palette, showlegend=True, boxmode="group")


def _boxes(name: str, groups: dict[str, np.ndarray], colour: str, in_legend: bool) -> Trace:
    return {
        "type": "box",
        "x": [group for group, links in groups.items() for _ in links],
        "y": np.concatenate(list(groups.values())).round(4),
        "name": name,
        "offsetgroup": name,
        "showlegend": in_legend,
        "marker": {"color": colour, "size": 3},
        "line": {"width": 1.3},
    }


@panel(
    "strengths",
    "Link strengths",
    "Excitatory and inhibitory links within each layer, and forward and backward between layers.",
    span=6,
    height=19,
)
def strengths(context: Context) -> Figure:
    side = settings_of(context).side
    circuits = compared_circuits(context)
    links = {name: strengths_of(circuit.weights, side) for name, circuit in circuits.items()}
    return draw_strengths(links, context.palette, grid_columns(context))
