"""The chosen circuit's units and links on their grid. A place is (layer, row, column), drawn as x, y, z."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from paretoscope.components.core import figures
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Figure, Trace
from paretoscope.components.core.panel import Answer, panel
from paretoscope.components.core.theme import Palette
from paretoscope.components.reservoir.compared import chosen_circuit, settings_of
from paretoscope.components.reservoir.trajectories import NO_MARGIN
from paretoscope.engine.reservoir.wiring import LAYERS, positions

MOST_LINKS = 150
# A trace has one width, so the links are drawn in thirds, the strongest first.
LINK_STYLES = ((5.0, 0.9), (3.2, 0.62), (1.4, 0.34))  # width and opacity
PLANE_RIM = 0.3
SCENE_RIM = 0.4
CAMERA = {"eye": {"x": -1.3, "y": -2.0, "z": 0.7}, "center": {"x": 0, "y": 0, "z": -0.08}}


@dataclass(frozen=True)
class SpatialCircuit:
    """It holds only the strongest links, in falling order, and none from a unit to itself."""

    places: np.ndarray  # of each unit
    ends: np.ndarray  # for each link, the places of its sender and its receiver
    weights: np.ndarray  # of each link
    link_count: int  # with the weaker ones


def spatial_circuit(weights: np.ndarray, side: int) -> SpatialCircuit:
    places = positions(side)
    is_between_units = ~np.eye(len(weights), dtype=bool)
    receivers, senders = np.nonzero(weights * is_between_units)
    links = weights[receivers, senders]
    strongest = np.argsort(-np.abs(links))[:MOST_LINKS]
    ends = np.stack([places[senders[strongest]], places[receivers[strongest]]], axis=1)
    return SpatialCircuit(places, ends, links[strongest], link_count=len(links))


def draw_spatial_circuit(circuit: SpatialCircuit, palette: Palette) -> Figure:
    traces = []
    thirds = np.array_split(np.arange(len(circuit.weights)), len(LINK_STYLES))
    for third, (width, opacity) in zip(thirds, LINK_STYLES, strict=True):
        ends = circuit.ends[third]
        excites = circuit.weights[third] > 0
        traces.append(_links(ends[excites], palette.excitatory, width, opacity))
        traces.append(_links(ends[~excites], palette.inhibitory, width, opacity))
    for layer, colour in enumerate((palette.series[1], palette.series[2], palette.soft)):
        places = circuit.places[circuit.places[:, 0] == layer]
        traces.append(_plane(layer, places, colour))
        traces.append(_units(layer, places, colour))
    scene = _scene(circuit.places)
    legend = {"yanchor": "top"}
    return figures.figure(palette, traces, scene=scene, showlegend=True, legend=legend, margin=NO_MARGIN)


def _links(ends: np.ndarray, colour: str, width: float, opacity: float) -> Trace:
    return {
        "type": "scatter3d",
        "mode": "lines",
        "x": figures.broken(ends[:, :, 0]),
        "y": figures.broken(ends[:, :, 1]),
        "z": figures.broken(ends[:, :, 2]),
        "line": {"color": colour, "width": width},
        "opacity": opacity,
        "hoverinfo": "skip",
        "showlegend": False,
    }


def _plane(layer: int, places: np.ndarray, colour: str) -> Trace:
    """A square behind a layer's units, made of two triangles."""
    low = -PLANE_RIM
    high = places[:, 1:].max() + PLANE_RIM
    return {
        "type": "mesh3d",
        "x": [layer] * 4,
        "y": [low, high, high, low],
        "z": [low, low, high, high],
        "i": [0, 0],
        "j": [1, 2],
        "k": [2, 3],
        "color": colour,
        "opacity": 0.14,
        "hoverinfo": "skip",
    }


def _units(layer: int, places: np.ndarray, colour: str) -> Trace:
    x, y, z = places.T.tolist()
    return {
        "type": "scatter3d",
        "mode": "markers",
        "x": x,
        "y": y,
        "z": z,
        "marker": {"size": 6, "color": colour},
        "name": f"{LAYERS[layer]} units",
        "hoverinfo": "name",
    }


def _scene(places: np.ndarray) -> dict[str, Any]:
    scene = {"aspectmode": "manual", "aspectratio": {"x": 1.6, "y": 1, "z": 1}, "camera": CAMERA}
    for name, last in zip(("xaxis", "yaxis", "zaxis"), places.max(axis=0).tolist(), strict=True):
        scene[name] = {"visible": False, "range": [-SCENE_RIM, last + SCENE_RIM]}
    return scene


@panel(
    "space",
    "In space",
    "The chosen circuit on its grid. Long, strong links make up the wiring cost.",
    span=3,
    height=24,
)
def space(context: Context) -> Answer:
    circuit = spatial_circuit(chosen_circuit(context).weights, settings_of(context).side)
    drawn = len(circuit.weights)
    note = ""
    if drawn < circuit.link_count:
        note = f"The strongest {drawn} of {circuit.link_count:,} links between units."
    return Answer(draw_spatial_circuit(circuit, context.palette), note=note)
