"""Designs as points and as a mesh, for any view of a front."""

from typing import Any

import numpy as np
from scipy.spatial import Delaunay, QhullError

from paretoscope.components.core.figures import Trace
from paretoscope.components.core.theme import Palette
from paretoscope.components.explore.axes import Axis, hover
from paretoscope.engine.pareto.front import Front

MOST_VERTICES = 8000


def points(
    front: Front, rows: np.ndarray, axes: list[Axis], marker: dict[str, Any], size: float = 1, **options: Any
) -> Trace:
    """Designs that can be clicked."""
    deep = len(axes) == 3
    base = (2.6 if len(front.optimal) > 600 else 4) if deep else (5 if len(front.optimal) > 600 else 8)
    places = {key: front.numbers(axis.column)[rows] for key, axis in zip("xyz", axes, strict=False)}
    return (
        {
            "type": "scatter3d" if deep else "scatter",
            "mode": "markers",
            "marker": {"size": base * size} | marker,
            "customdata": rows,
            "hovertemplate": hover(axes),
        }
        | places
        | options
    )


def excluded_marker(palette: Palette, axes: list[Axis]) -> dict[str, Any]:
    """Grey, and unlike a dominated design's dot."""
    if len(axes) == 3:
        return {"color": palette.soft, "symbol": "circle-open", "opacity": 0.55}
    return {"symbol": "x-thin", "line": {"color": palette.soft, "width": 1}, "opacity": 0.6}


def mesh_of(front: Front, rows: np.ndarray, axes: list[Axis]) -> Trace | None:
    """Triangles between neighbours in the floor's plane, without the long ones that would bridge gaps."""
    floor = np.column_stack([axis.share(front.table[axis.column][rows]) for axis in axes[:2]])
    try:
        triangles = Delaunay(floor).simplices
    except (QhullError, ValueError):  # all in a line
        return None
    longest = np.linalg.norm(floor[triangles] - floor[np.roll(triangles, 1, axis=1)], axis=2).max(axis=1)
    corners = np.ascontiguousarray(triangles[longest <= max(0.22, 3 * np.median(longest))].T)
    places = {key: front.table[axis.column][rows] for key, axis in zip("xyz", axes, strict=True)}
    return {"type": "mesh3d"} | places | dict(zip("ijk", corners, strict=True))
