"""What the ageing model adds to the 3D front."""

from collections.abc import Sequence

import numpy as np

from paretoscope.components.ageing.chosen import CRITICAL
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Trace
from paretoscope.components.core.model_views import BENEATH, AxisRanges
from paretoscope.components.core.theme import Palette
from paretoscope.components.core.view import Key
from paretoscope.components.explore.axes import Axis, visible
from paretoscope.components.explore.traces import mesh_of, points
from paretoscope.engine.ageing.analysis import figure_5_path
from paretoscope.engine.pareto.front import Front

SHOW_PLANE = Key[bool]("show_plane", True)
SHOW_PATH = Key[bool]("show_path", False)
SHOW_BEST_KNOWN = Key[bool]("show_exact", False)
LAYERS = {
    SHOW_PLANE: "The plane of acceptable error",
    SHOW_PATH: "Figure 5's path of optima",
    SHOW_BEST_KNOWN: "The best known front",
}


def extra_traces(context: Context, columns: Sequence[str], ranges: AxisRanges) -> list[Trace]:
    """The layers that are switched on, and that make sense over these three columns."""
    view = context.view
    front = context.front
    palette = context.palette
    axes = [Axis(column, front.measure(column).label, False, ranges[column]) for column in columns]
    traces = []
    if view[SHOW_PLANE] and "error" in columns and len(set(columns)) == 3:
        traces += _plane_traces(view[CRITICAL], axes, palette)
    if view[SHOW_PATH] and len(front.optimal):
        traces.append(_path_trace(front, axes, palette))
    is_over_objectives = set(columns) == {measure.name for measure in front.objectives}
    if view[SHOW_BEST_KNOWN] and is_over_objectives and (best := context.best_known):
        traces += _best_known_traces(best.front, axes, palette)
    return traces


def plane_outline(critical: float, axes: list[Axis]) -> dict[str, list[float]]:
    """By column, the corners of the plane ε = ε_c within the axes, and the first corner again."""
    one, other = (axis for axis in axes if axis.column != "error")
    return {
        "error": [critical] * 5,
        one.column: [one.range[end] for end in (0, 1, 1, 0, 0)],
        other.column: [other.range[end] for end in (0, 0, 1, 1, 0)],
    }


def _plane_traces(critical: float, axes: list[Axis], palette: Palette) -> list[Trace]:
    outline = plane_outline(critical, axes)
    corners = {name: outline[axis.column] for name, axis in zip("xyz", axes, strict=True)}
    face: Trace = {
        "type": "mesh3d",
        "i": [0, 0],
        "j": [1, 2],
        "k": [2, 3],
        "color": palette.soft,
        "opacity": 0.1,
        "hoverinfo": "skip",
    }
    border: Trace = {
        "type": "scatter3d",
        "mode": "lines",
        "line": {"color": palette.soft, "width": 2},
        "name": f"Acceptable error {critical:g}",
        "hoverinfo": "skip",
    }
    return [face | corners, border | corners]


def _path_trace(front: Front, axes: list[Axis], palette: Palette) -> Trace:
    distinct_rows = np.array(list(dict.fromkeys(figure_5_path(front))))
    return points(
        front,
        distinct_rows,
        axes,
        {"color": palette.excitatory},
        1.7,
        mode="lines+markers",
        line={"color": palette.excitatory, "width": 7},
        name="Optima as λ₁ goes from 0 to 5",
        meta=BENEATH,
    )


def _best_known_traces(best: Front, axes: list[Axis], palette: Palette) -> list[Trace]:
    """A mesh, unless the designs lie in a line."""
    mesh = mesh_of(best, visible(best, best.optimal, axes), axes)
    if mesh is None:
        return []
    style = {
        "color": palette.series[1],
        "opacity": 0.5,
        "hoverinfo": "skip",
        "name": "Best known",
        "showlegend": True,
    }
    return [mesh | style]
