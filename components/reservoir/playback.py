"""The chosen circuit's response, played step by step beside the stimulus. The browser has every frame."""

from dataclasses import dataclass

import numpy as np
from dash import html

from paretoscope.components.core import figures, keys, widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Figure
from paretoscope.components.core.panel import panel, region
from paretoscope.components.core.theme import Palette
from paretoscope.components.reservoir.compared import chosen_circuit, reference_circuit, settings_of
from paretoscope.components.reservoir.loops import GRATINGS, Loops, loop_traces, scene
from paretoscope.components.reservoir.signal import GREYS
from paretoscope.components.reservoir.trajectories import NO_MARGIN, PART, loops_in
from paretoscope.engine.reservoir.analysis import CircuitAnalysis
from paretoscope.engine.reservoir.settings import ReservoirSettings
from paretoscope.engine.table import spread_rows

MOST_FRAMES = 1000
MILLISECONDS_A_FRAME = 50
BRIGHTEST = 1.1  # a white stripe with the most noise


@dataclass(frozen=True)
class Playback:
    loops: Loops
    states: np.ndarray  # frames by components


def frame_steps(settings: ReservoirSettings) -> np.ndarray:
    """The step that each frame shows. A blank as long as the grating follows each showing."""
    showings = len(GRATINGS) * settings.stimulus_repeats
    return spread_rows(showings * 2 * settings.stimulus_steps, MOST_FRAMES)


def playback_of(circuit: CircuitAnalysis, part: str, settings: ReservoirSettings) -> Playback:
    points = circuit.responses.trajectory(part).points
    return Playback(loops_in(circuit, part), points[frame_steps(settings)])


def stimulus_pictures(circuit: CircuitAnalysis, settings: ReservoirSettings) -> np.ndarray:
    """Frames by rows by columns."""
    pixels = circuit.responses.pixels[frame_steps(settings)]
    return pixels.reshape(-1, settings.side, settings.side)


def draw_playback(playback: Playback, palette: Palette) -> Figure:
    path = [{"x": x, "y": y, "z": z} for x, y, z in playback.states.round(4).tolist()]
    traces = loop_traces(playback.loops, palette)
    axes = scene(playback.loops.bounds, titled=True)
    return figures.figure(palette, traces, {"path": path}, scene=axes, margin=NO_MARGIN)


def draw_stimulus(pictures: np.ndarray, palette: Palette) -> Figure:
    pictures = pictures.round(2)
    cells = {
        "type": "heatmap",
        "z": pictures[0],
        "zmin": 0,
        "zmax": BRIGHTEST,
        "colorscale": GREYS,
        "showscale": False,
        "hoverinfo": "skip",
    }
    across = {
        "showticklabels": False,
        "showgrid": False,
        "showline": True,
        "mirror": True,
        "fixedrange": True,
        "constrain": "domain",
    }
    down = across | {"scaleanchor": "x", "autorange": "reversed"}
    meta = {"frames": [{"z": [picture]} for picture in pictures], "animated": [0]}
    return figures.figure(palette, [cells], meta, xaxis=across, yaxis=down)


@region("time-player")
def time_player(context: Context) -> html.Div:
    steps = frame_steps(settings_of(context)).tolist()
    frames = range(len(steps))
    return widgets.slider("Step", keys.STEP, frames, 0, "inline", playable=MILLISECONDS_A_FRAME, labels=steps)


@panel("stimulus")
def stimulus(context: Context) -> Figure:
    # All circuits see the same stimuli, so these frames need not be sent again for another choice.
    circuit = reference_circuit(context, "Top")
    return draw_stimulus(stimulus_pictures(circuit, settings_of(context)), context.palette)


def _controls(_: Context) -> list[html.Div]:
    return [
        time_player.slot(className="row grow"),
        stimulus.slot(className="holder inset", title="The stimulus"),
    ]


@panel(
    "in-time",
    "In time",
    "The chosen circuit's state, as the stimuli, in the small picture, come and go.",
    controls=_controls,
    is_played=True,
    span=4,
    height=21,
)
def in_time(context: Context) -> Figure:
    playback = playback_of(chosen_circuit(context), context.view[PART], settings_of(context))
    return draw_playback(playback, context.palette)
