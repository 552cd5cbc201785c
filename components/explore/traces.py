"""Designs as Plotly's points and meshes, for any view of a front."""

from typing import Any

import numpy as np

from paretoscope.components.core.figures import Trace
from paretoscope.components.core.theme import Palette
from paretoscope.components.explore.axes import Axis
from paretoscope.components.explore.geometry import Mesh, Scatter, scatter_of, triangulated
from paretoscope.engine.pareto.front import Front

MARKER_SIZES = {2: 8, 3: 4}  # in pixels, by the number of axes
CROWDED_MARKER_SIZES = {2: 5, 3: 2.6}


def scatter_trace(
    scatter: Scatter, axes: list[Axis], marker: dict[str, Any], size: float = 1, **options: Any
) -> Trace:
    """Designs that can be clicked. `size` multiplies the usual size of a marker."""
    sizes = CROWDED_MARKER_SIZES if scatter.is_crowded else MARKER_SIZES
    trace = {
        "type": "scatter3d" if len(axes) == 3 else "scatter",
        "mode": "markers",
        "marker": {"size": sizes[len(axes)] * size} | marker,
        "customdata": scatter.rows,
        "hovertemplate": hover(axes),
    }
    return trace | _by_axis(scatter.coordinates) | options


def mesh_trace(mesh: Mesh) -> Trace:
    i, j, k = np.ascontiguousarray(mesh.triangles.T)
    return {"type": "mesh3d", "i": i, "j": j, "k": k} | _by_axis(mesh.vertices.coordinates)


def points(
    front: Front, rows: np.ndarray, axes: list[Axis], marker: dict[str, Any], size: float = 1, **options: Any
) -> Trace:
    """`scatter_trace`, straight from a front."""
    return scatter_trace(scatter_of(front, rows, axes), axes, marker, size, **options)


def mesh_of(front: Front, rows: np.ndarray, axes: list[Axis]) -> Trace | None:
    """`mesh_trace`, straight from a front. None if the designs lie in a line."""
    mesh = triangulated(front, rows, axes)
    return mesh_trace(mesh) if mesh else None


def excluded_marker(palette: Palette, axes: list[Axis]) -> dict[str, Any]:
    """Grey, and unlike a dominated design's dot."""
    if len(axes) == 3:
        return {"color": palette.soft, "symbol": "circle-open", "opacity": 0.55}
    return {"symbol": "x-thin", "line": {"color": palette.soft, "width": 1}, "opacity": 0.6}


def hover(axes: list[Axis]) -> str:
    lines = [f"{axis.label}: %{{{name}:,.{axis.digits}~g}}" for name, axis in _by_axis(axes).items()]
    return "<br>".join(lines) + "<extra></extra>"


def marks_on(axes: list[Axis]) -> dict[str, Any]:
    """The `meta` that has the browser mark the chosen design."""
    return {"marks": [_by_axis([axis.column for axis in axes])]}


def _by_axis(values: list[Any]) -> dict[str, Any]:
    return dict(zip("xyz", values, strict=False))
