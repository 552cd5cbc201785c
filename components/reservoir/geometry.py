"""The shape of the compared circuits' trajectories, in four measures."""

from dataclasses import dataclass

import numpy as np

from paretoscope.components.core import figures
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Figure, Trace
from paretoscope.components.core.panel import grid_columns, panel
from paretoscope.components.core.theme import Palette
from paretoscope.components.reservoir.compared import Circuits, compared_circuits

SHORT_PART_NAMES = {"feeding": "Feeding", "reservoir": "Whole", "readouts": "Readouts"}


@dataclass(frozen=True)
class Geometry:
    """Each array is circuits by parts."""

    circuits: list[str]
    explained: np.ndarray
    dimension: np.ndarray
    separation: np.ndarray
    volume: np.ndarray  # as a share of the largest for that part


def geometry_of(circuits: Circuits) -> Geometry:
    paths = [
        [circuit.responses.trajectory(part) for part in SHORT_PART_NAMES] for circuit in circuits.values()
    ]
    volume = np.array([[path.volume for path in row] for row in paths])
    largest = volume.max(axis=0)
    return Geometry(
        circuits=list(circuits),
        explained=np.array([[path.explained for path in row] for row in paths]),
        dimension=np.array([[path.dimension for path in row] for row in paths]),
        separation=np.array([[path.separation for path in row] for row in paths]),
        volume=volume / np.where(largest > 0, largest, 1),
    )


def draw_geometry(geometry: Geometry, palette: Palette, columns: int | None = None) -> Figure:
    measures = {
        "Variance explained": geometry.explained,
        "Dimension": geometry.dimension,
        "Separation": geometry.separation,
        "Volume": geometry.volume,
    }
    colours = {
        "Chosen": palette.accent,
        "Top": palette.series[1],
        "Random": palette.faint,
        "Bottom": palette.series[0],
    }
    fixed = {"fixedrange": True}
    grid = figures.Grid(len(measures), columns, gaps=(0.16, 0.3))
    for title, values in measures.items():
        bars = [
            _bars(name, heights, colours[name], in_legend=grid.count == 0)
            for name, heights in zip(geometry.circuits, values, strict=True)
        ]
        grid.add(title, bars, fixed, fixed)
    return grid.figure(palette, showlegend=True)


def _bars(name: str, heights: np.ndarray, colour: str, in_legend: bool) -> Trace:
    return {
        "type": "bar",
        "x": list(SHORT_PART_NAMES.values()),
        "y": heights,
        "name": name,
        "offsetgroup": name,
        "marker": {"color": colour},
        "showlegend": in_legend,
        "hovertemplate": "%{y:.3f}",
    }


@panel(
    "geometry",
    "Shape of the trajectories",
    "Separation is how well clusters match the stimuli; volume is relative to the largest of each group.",
    span=6,
    height=17,
)
def geometry(context: Context) -> Figure:
    shapes = geometry_of(compared_circuits(context))
    return draw_geometry(shapes, context.palette, grid_columns(context))
