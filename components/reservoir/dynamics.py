"""Dynamics: responses to gratings as PCA trajectories, their measures, and orientation tuning."""

from typing import Any, Literal

import numpy as np

from paretoscope.components.core import figures, keys, widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Figure, Trace
from paretoscope.components.core.panel import grid_columns, panel, region
from paretoscope.components.core.theme import Palette
from paretoscope.components.core.view import Key
from paretoscope.components.reservoir.compared import chosen, compared_circuits
from paretoscope.engine.reservoir.model import ReservoirModel
from paretoscope.engine.reservoir.responses import Trajectory
from paretoscope.engine.table import spread_rows

PART = Key[Literal["feeding", "reservoir", "readouts"]]("part", "feeding")
OWN_SCALE = Key[bool]("own_scale", False)
PARTS = {"feeding": "Feeding units", "reservoir": "Whole reservoir", "readouts": "Readouts"}
GRATINGS = [f"{angle}°{phase}" for angle in (0, 45, 90, 135) for phase in ("", " shifted")]
MOST_POINTS, MOST_FRAMES, MILLISECONDS_A_FRAME = 2000, 1000, 50
CAMERA = {"eye": {"x": 1.15, "y": 1.15, "z": 0.7}, "center": {"x": 0, "y": 0, "z": -0.12}}


def _part(context: Context) -> str:
    return context.view[PART]


def _part_menu(context: Context) -> list[Any]:
    return [widgets.choices("Units", PART, PARTS)]


def _loops(palette: Palette, trajectory: "Trajectory", width: float = 3, **options: Any) -> list[Trace]:
    """A line for each grating, broken between its showings."""
    steps = spread_rows(len(trajectory.points), MOST_POINTS)
    points, stimulus, traces = trajectory.points[steps].round(4), trajectory.stimulus[steps], []
    for grating, name in enumerate(GRATINGS):
        own = stimulus == grating
        own[:-1] |= own[1:]  # start where the last loop ended
        kept = own | np.roll(own, 1)
        strokes = np.ascontiguousarray(np.where(own[:, None], points, np.nan)[kept].T)
        traces.append(
            {
                "type": "scatter3d",
                "mode": "lines",
                "line": {"color": palette.series[grating], "width": width},
                "name": name,
                "hoverinfo": "skip",
            }
            | dict(zip("xyz", strokes, strict=True))
            | options
        )
    return traces


def _scene(points: np.ndarray, titles: bool = True) -> dict[str, Any]:
    ends = np.array([points.min(axis=0), points.max(axis=0)]).T
    axes = {
        f"{key}axis": figures.axis(
            f"PC {index + 1}" * titles,
            range=figures.steady_range(ends[index]),
            showticklabels=False,
            nticks=4,
        )
        for index, key in enumerate("xyz")
    }
    return axes | {"camera": CAMERA}


@panel("trajectory", "Response to gratings", "One loop of activity for each of eight stimuli.")
def trajectory(context: Context) -> Figure:
    own = chosen(context).responses.trajectory(_part(context))
    return figures.figure(
        context.palette,
        _loops(context.palette, own),
        scene=_scene(own.points, titles=False),
        margin=dict.fromkeys("lrtb", 0),
    )


@panel(
    "trajectories",
    "PCA trajectories",
    "Activity in its three main components, coloured by stimulus. "
    "Separate loops mean that the circuit tells the stimuli apart.",
    controls=lambda context: [*_part_menu(context), widgets.switch("Each on its own scale", OWN_SCALE)],
    span=6,
    height=21,
)
def trajectories(context: Context) -> Figure:
    paths = {
        name: specimen.responses.trajectory(_part(context))
        for name, specimen in compared_circuits(context).items()
    }
    everything, own_scale = (
        np.concatenate([path.points for path in paths.values()]),
        context.view[OWN_SCALE],
    )
    traces, layout, titles = [], {}, []
    for index, (name, path) in enumerate(paths.items()):
        key, across = f"scene{index + 1 if index else ''}", [index / len(paths), (index + 1) / len(paths)]
        traces += _loops(context.palette, path, scene=key, showlegend=index == 0)
        layout[key] = _scene(path.points if own_scale else everything, titles=False) | {
            "domain": {"x": across, "y": [0, 0.94]},
            "camera": {"eye": {"x": 1.25, "y": 1.25, "z": 0.75}},
        }
        titles.append(
            {
                "text": name,
                "xref": "paper",
                "yref": "paper",
                "x": sum(across) / 2,
                "y": 1,
                "xanchor": "center",
            }
        )
    return figures.figure(
        context.palette,
        traces,
        annotations=titles,
        showlegend=True,
        legend={"y": 0, "yanchor": "top", "x": 0.5, "xanchor": "center"},
        margin=dict.fromkeys("lrtb", 0),
        **layout,
    )


def _frames(context: Context) -> np.ndarray:
    settings = context.model_as(ReservoirModel).settings
    return spread_rows(2 * len(GRATINGS) * settings.stimulus_steps * settings.stimulus_repeats, MOST_FRAMES)


@region("time-player")
def time_player(context: Context) -> Any:
    steps = _frames(context).tolist()
    return widgets.slider(
        "Step", keys.STEP, range(len(steps)), 0, "inline", playable=MILLISECONDS_A_FRAME, labels=steps
    )


@panel("stimulus")
def stimulus(context: Context) -> Figure:
    side = context.model_as(ReservoirModel).settings.side
    pictures = chosen(context).responses.pixels[_frames(context)].reshape(-1, side, side).round(2)
    cells = {
        "type": "heatmap",
        "z": pictures[0],
        "zmin": 0,
        "zmax": 1.1,
        "colorscale": [[0, "#000000"], [1, "#ffffff"]],
        "showscale": False,
        "hoverinfo": "skip",
    }
    frame = {
        "showticklabels": False,
        "showgrid": False,
        "showline": True,
        "mirror": True,
        "fixedrange": True,
        "constrain": "domain",
    }
    meta = {"frames": [{"z": [picture]} for picture in pictures], "animated": [0]}
    return figures.figure(
        context.palette,
        [cells],
        meta,
        xaxis=frame,
        yaxis=frame | {"scaleanchor": "x", "autorange": "reversed"},
    )


@panel(
    "in-time",
    "In time",
    "The chosen circuit's state, as the stimuli, in the small picture, come and go.",
    controls=lambda _: [
        time_player.slot(className="row grow"),
        stimulus.slot(className="holder inset", title="The stimulus"),
    ],
    span=4,
    height=21,
)
def in_time(context: Context) -> Figure:
    own = chosen(context).responses.trajectory(_part(context))
    path = [dict(zip("xyz", point, strict=True)) for point in own.points[_frames(context)].round(4).tolist()]
    return figures.figure(
        context.palette,
        _loops(context.palette, own),
        {"path": path},
        scene=_scene(own.points),
        margin=dict.fromkeys("lrtb", 0),
    )


@panel(
    "tuning",
    "Orientation tuning",
    "Each unit's response to each orientation, relative to its strongest.",
    height=21,
)
def tuning(context: Context) -> Figure:
    responses, layer = chosen(context).responses.tuning(), context.model_as(ReservoirModel).settings.layer
    relative = responses / np.maximum(responses.max(axis=1, keepdims=True), 1e-12)
    cells = {
        "type": "heatmap",
        "x": GRATINGS[::2],
        "z": relative.round(3),
        "zmin": 0,
        "zmax": 1,
        "xgap": 2,
        "colorscale": context.palette.heat_scale,
        "colorbar": figures.colour_bar("Response"),
        "hovertemplate": "Unit %{y}, %{x}: %{z}<extra></extra>",
    }
    up = {
        "tickvals": [layer * (index + 0.5) for index in range(3)],
        "ticktext": ["Input", "Hidden", "Feeding"],
        "tickangle": -90,
        "autorange": "reversed",
        "showgrid": False,
    }
    return figures.figure(
        context.palette,
        [cells],
        xaxis={"showgrid": False},
        yaxis=up,
        shapes=[figures.rule(context.palette, y=layer * index - 0.5) for index in (1, 2)],
    )


@panel(
    "geometry",
    "Shape of the trajectories",
    "Separation is how well clusters match the stimuli; volume is relative to the largest of each group.",
    span=6,
    height=17,
)
def geometry(context: Context) -> Figure:
    specimens, palette, grid = (
        compared_circuits(context),
        context.palette,
        figures.Grid(4, grid_columns(context, "geometry"), (0.16, 0.3)),
    )
    colours = {
        "Chosen": palette.accent,
        "Top": palette.series[1],
        "Random": palette.faint,
        "Bottom": palette.series[0],
    }
    for title, measure in (
        ("Variance explained", "explained"),
        ("Dimension", "dimension"),
        ("Separation", "separation"),
        ("Volume", "volume"),
    ):
        values = np.array(
            [
                [getattr(specimen.responses.trajectory(part), measure) for part in PARTS]
                for specimen in specimens.values()
            ]
        )
        values = values / np.maximum(values.max(axis=0), 1e-300) if measure == "volume" else values
        bars = [
            {
                "type": "bar",
                "x": ["Feeding", "Whole", "Readouts"],
                "y": row,
                "name": name,
                "offsetgroup": name,
                "marker": {"color": colours[name]},
                "showlegend": grid.count == 0,
                "hovertemplate": "%{y:.3f}",
            }
            for name, row in zip(specimens, values, strict=True)
        ]
        grid.add(title, bars, {"fixedrange": True}, {"fixedrange": True})
    return grid.figure(palette, showlegend=True)
