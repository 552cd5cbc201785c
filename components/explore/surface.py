"""The front itself: a surface in three dimensions, or a staircase in two."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from paretoscope.components.core import figures
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Figure, Trace
from paretoscope.components.core.model_views import BENEATH
from paretoscope.components.core.panel import Answer, panel
from paretoscope.components.core.theme import Palette
from paretoscope.components.explore.axes import Axis
from paretoscope.components.explore.geometry import Mesh, Staircase
from paretoscope.components.explore.surface_controls import controls
from paretoscope.components.explore.surface_layers import ColouredFront, Layers, NamedFront, Pins, layers_of
from paretoscope.components.explore.traces import excluded_marker, hover, marks_on, mesh_trace, scatter_trace

LIGHTING = {"ambient": 0.85, "diffuse": 0.3, "specular": 0.03, "fresnel": 0}
BAR_HEIGHT = 32  # pixels; were the colour bar to make room for itself, the scene would be drawn twice
FADED = 0.3  # the front's opacity while a model draws something beneath it


@panel(
    "surface",
    "The Pareto front",
    "No design on it can improve in one objective without losing in another. "
    "Click a design to choose it; drag to look around.",
    controls=controls,
)
def surface(context: Context) -> Answer:
    layers = layers_of(context)
    figure = draw_layers(layers, context.palette, _model_traces(context, layers.axes))
    return Answer(figure, note=layers.note)


def _model_traces(context: Context, axes: list[Axis]) -> list[Trace]:
    if len(axes) == 2:
        return []
    ends = np.array([0, 1])
    ranges = {axis.column: axis.value(ends).tolist() for axis in axes}
    return context.model_views.extra_traces(context, [axis.column for axis in axes], ranges)


def draw_layers(layers: Layers, palette: Palette, model_traces: Sequence[Trace] = ()) -> Figure:
    traces = _traces(layers, palette)
    if any(trace.get("meta") == BENEATH for trace in model_traces):
        traces = [trace | {"opacity": FADED} for trace in traces]
    meta = marks_on(layers.axes) | {"shareCamera": True}
    return figures.figure(palette, [*traces, *model_traces], meta, showlegend=True, **_layout(layers))


def _traces(layers: Layers, palette: Palette) -> list[Trace]:
    axes = layers.axes
    if isinstance(layers.front, ColouredFront):
        traces = _coloured_front(layers.front, axes, palette)
    else:
        groups = zip(layers.front, palette.series, strict=False)
        traces = [_named_front(group, axes, colour) for group, colour in groups if group.points]
    if layers.excluded:
        traces.append(scatter_trace(layers.excluded, axes, excluded_marker(palette, axes), name="Excluded"))
    if layers.dominated:
        traces.append(scatter_trace(layers.dominated, axes, {"color": palette.faint}, name="Dominated"))
    for overlay, colour in zip(layers.overlays, palette.series[1:], strict=False):
        unclickable = {"customdata": None}  # its rows are another run's
        traces.append(_named_front(overlay, axes, colour) | unclickable)
    if layers.knees is not None:
        diamond = {"color": palette.ink, "symbol": "diamond"}
        traces.append(scatter_trace(layers.knees, axes, diamond, size=2, name="Knee points"))
    if layers.pins.points:
        traces.append(_pins(layers.pins, axes, palette))
    return traces


def _named_front(front: NamedFront, axes: list[Axis], colour: str) -> Trace:
    return scatter_trace(front.points, axes, {"color": colour}, name=figures.text(front.title, 60))


def _coloured_front(front: ColouredFront, axes: list[Axis], palette: Palette) -> list[Trace]:
    low, high = front.colour_axis.range
    scale = {
        "colorscale": palette.merit_scale(front.high_is_light),
        "cmin": low,
        "cmax": high,
        "colorbar": _colour_bar(front.colour_axis.label, is_deep=len(axes) == 3),
    }
    traces = []
    if isinstance(front.boundary, Staircase):
        traces.append(_staircase(front.boundary, axes, palette))
    elif isinstance(front.boundary, Mesh):
        traces.append(_mesh(front.boundary, axes, front.colour_values, alone=front.points is None) | scale)
    if front.points is not None:
        marker = scale | {"color": front.colour_values[front.points.rows]}
        traces.append(scatter_trace(front.points, axes, marker, showlegend=False))
    return traces


def _colour_bar(title: str, is_deep: bool) -> dict[str, Any]:
    """A scene needs all the width that it can get, so its bar lies beneath it."""
    if not is_deep:
        return figures.colour_bar(title, len=0.5)
    beneath = {"orientation": "h", "x": 0.5, "y": 0, "yanchor": "top", "ypad": 0, "len": 0.7, "thickness": 7}
    return figures.colour_bar(title, **beneath) | {"title": {"text": f"{title}\u2003", "side": "right"}}


def _staircase(staircase: Staircase, axes: list[Axis], palette: Palette) -> Trace:
    return scatter_trace(
        staircase.corners,
        axes,
        marker={},
        mode="lines",
        line={"color": palette.faint, "width": 2, "shape": "vh" if staircase.vertical_first else "hv"},
        hoverinfo="skip",
        hovertemplate=None,
        showlegend=False,
    )


def _mesh(mesh: Mesh, axes: list[Axis], colour_values: np.ndarray, alone: bool) -> Trace:
    rows = mesh.vertices.rows
    return mesh_trace(mesh) | {
        "intensity": colour_values[rows],
        "showscale": alone,
        "opacity": 1 if alone else 0.6,
        "lighting": LIGHTING,
        "customdata": rows,
        "hovertemplate": hover(axes),
    }


def _pins(pins: Pins, axes: list[Axis], palette: Palette) -> Trace:
    return scatter_trace(
        pins.points,
        axes,
        marker={"color": palette.ink, "symbol": "square"},
        size=1.6,
        name="Pinned",
        mode="markers+text",
        text=list(map(str, pins.numbers)),
        textposition="top center",
    )


def _layout(layers: Layers) -> dict[str, Any]:
    if len(layers.axes) == 2:
        across, up = layers.axes
        return {"xaxis": across.layout(), "yaxis": up.layout()}
    x, y, z = layers.axes
    scene = {
        "xaxis": x.scene_layout(),
        "yaxis": y.scene_layout(),
        "zaxis": z.scene_layout(),
        "camera": _camera(*layers.signs),
        "aspectmode": "manual",
        "aspectratio": {"x": 1.1, "y": 1.1, "z": 1},
    }
    return {"scene": scene, "margin": {"l": 0, "r": 0, "t": 0, "b": BAR_HEIGHT}, "legend": {"yanchor": "top"}}


def _camera(x_sign: float, y_sign: float, z_sign: float) -> dict[str, Any]:
    """From the side on which the surface faces up."""
    return {
        "eye": {"x": 1.5 * x_sign * z_sign, "y": 1.28 * y_sign * z_sign, "z": 0.72},
        "center": {"x": 0, "y": 0, "z": -0.17},
        "up": {"x": 0, "y": 0, "z": 1},
    }
