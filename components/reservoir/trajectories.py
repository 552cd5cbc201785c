"""Responses to gratings as PCA trajectories: of the chosen circuit, and beside those it is compared with."""

import math
from dataclasses import replace
from typing import Literal

import numpy as np
from dash import html

from paretoscope.components.core import figures, widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Figure
from paretoscope.components.core.panel import grid_columns, panel
from paretoscope.components.core.theme import Palette
from paretoscope.components.core.view import Key
from paretoscope.components.reservoir.compared import chosen_circuit, compared_circuits
from paretoscope.components.reservoir.loops import Loops, bounds_of, loop_traces, loops_of, scene
from paretoscope.engine.reservoir.analysis import CircuitAnalysis

PART = Key[Literal["feeding", "reservoir", "readouts"]]("part", "feeding")  # whose activity is analysed
OWN_SCALE = Key[bool]("own_scale", False)
PART_NAMES = {"feeding": "Feeding units", "reservoir": "Whole reservoir", "readouts": "Readouts"}
NO_MARGIN = {"l": 0, "r": 0, "t": 0, "b": 0}
DISTANT_CAMERA = {"eye": {"x": 1.25, "y": 1.25, "z": 0.75}}


def loops_in(circuit: CircuitAnalysis, part: str) -> Loops:
    path = circuit.responses.trajectory(part)
    return loops_of(path.points, path.stimulus)


def on_one_scale(circuits: dict[str, Loops]) -> dict[str, Loops]:
    corners = np.concatenate([loops.bounds for loops in circuits.values()])
    bounds = bounds_of(corners)
    return {name: replace(loops, bounds=bounds) for name, loops in circuits.items()}


def draw_trajectory(loops: Loops, palette: Palette) -> Figure:
    return figures.figure(palette, loop_traces(loops, palette), scene=scene(loops.bounds), margin=NO_MARGIN)


def draw_trajectories(circuits: dict[str, Loops], palette: Palette, columns: int | None = None) -> Figure:
    """A 3D scene for each circuit, in a row or in so many columns."""
    columns = columns or len(circuits)
    rows = math.ceil(len(circuits) / columns)
    traces = []
    scenes = {}
    titles = []
    for index, (name, loops) in enumerate(circuits.items()):
        scene_name = f"scene{index + 1}" if index else "scene"
        placed = {"scene": scene_name, "showlegend": index == 0}
        traces += [trace | placed for trace in loop_traces(loops, palette)]
        row, column = divmod(index, columns)
        top = 1 - row / rows
        domain = {"x": [column / columns, (column + 1) / columns], "y": [1 - (row + 1) / rows, top]}
        scenes[scene_name] = scene(loops.bounds) | {"domain": domain, "camera": DISTANT_CAMERA}
        place = {"x": (column + 0.5) / columns, "y": top, "xanchor": "center", "yanchor": "top"}
        titles.append({"text": name, "xref": "paper", "yref": "paper", **place})
    legend = {"y": 0, "yanchor": "top", "x": 0.5, "xanchor": "center"}
    return figures.figure(
        palette, traces, annotations=titles, showlegend=True, legend=legend, margin=NO_MARGIN, **scenes
    )


@panel(
    "trajectory",
    "PCA trajectories",
    "One loop of activity for each of eight gratings.",
)
def trajectory(context: Context) -> Figure:
    loops = loops_in(chosen_circuit(context), context.view[PART])
    return draw_trajectory(loops, context.palette)


def _controls(_: Context) -> list[html.Div | html.Button]:
    return [widgets.choices("Units", PART, PART_NAMES), widgets.switch("Each on its own scale", OWN_SCALE)]


@panel(
    "trajectories",
    "PCA trajectories, compared",
    "Activity in its three main components, coloured by stimulus. "
    "Separate loops mean that the circuit tells the stimuli apart.",
    controls=_controls,
    span=6,
    height=21,
)
def trajectories(context: Context) -> Figure:
    part = context.view[PART]
    circuits = {name: loops_in(circuit, part) for name, circuit in compared_circuits(context).items()}
    if not context.view[OWN_SCALE]:
        circuits = on_one_scale(circuits)
    return draw_trajectories(circuits, context.palette, grid_columns(context))
