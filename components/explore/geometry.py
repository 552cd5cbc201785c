"""Designs as points on some axes, and the triangles or steps that join them."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import Delaunay, QhullError

from paretoscope.components.explore.axes import Axis, shares_along
from paretoscope.engine.pareto.front import Front

CROWD = 600  # a front of more designs gets smaller markers
# A triangle bridges a gap if a side is longer than both of these.
GAP_SHARE = 0.22  # of an axis
GAP_MEDIANS = 3  # times the median of the triangles' longest sides


@dataclass(frozen=True)
class Scatter:
    rows: np.ndarray
    coordinates: list[np.ndarray]  # the rows' values on each axis
    is_crowded: bool

    def __len__(self) -> int:
        return len(self.rows)


@dataclass(frozen=True)
class Mesh:
    vertices: Scatter
    triangles: np.ndarray  # (triangle, its three vertices)


@dataclass(frozen=True)
class Staircase:
    """The edge of what a front of two objectives dominates."""

    corners: Scatter  # from left to right
    vertical_first: bool  # on the way from one corner to the next


def scatter_of(front: Front, rows: np.ndarray, axes: list[Axis]) -> Scatter:
    coordinates = [front.numbers(axis.column)[rows] for axis in axes]
    return Scatter(rows, coordinates, is_crowded=len(front.optimal) > CROWD)


def triangulated(front: Front, rows: np.ndarray, axes: list[Axis]) -> Mesh | None:
    """Triangles between neighbours in the floor's plane, without the long ones that would bridge gaps."""
    floor = shares_along(front, rows, axes[:2])
    try:
        triangles = Delaunay(floor).simplices
    except (QhullError, ValueError):  # all in a line
        return None
    sides = floor[triangles] - floor[np.roll(triangles, 1, axis=1)]
    longest = np.linalg.norm(sides, axis=2).max(axis=1)
    limit = max(GAP_SHARE, GAP_MEDIANS * np.median(longest))
    return Mesh(scatter_of(front, rows, axes), triangles[longest <= limit])


def staircase_of(front: Front, rows: np.ndarray, axes: list[Axis]) -> Staircase:
    across = front.measure(axes[0].column)
    in_order = rows[np.argsort(front.table[across.name][rows])]
    return Staircase(scatter_of(front, in_order, axes), vertical_first=across.maximise)
