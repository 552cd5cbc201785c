"""Designs as points on some axes, and the triangles or steps that join them."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import Delaunay, QhullError

from paretoscope.components.explore.axes import Axis, shares_along, thinned
from paretoscope.engine.pareto.front import Front

CROWD = 600  # a front of more designs gets smaller markers
MOST_CANDIDATES = 50_000
MOST_VERTICES = 2500
LEAST_SPACING = 0.004  # between vertices, as a share of an axis
# Two directions at right angles to (1, 1, 1), and to each other.
FACING_PLANE = np.array([[1, -1, 0] / np.sqrt(2), [1, 1, -2] / np.sqrt(6)]).T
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
    """Triangles between neighbours, without the long ones that would bridge gaps.

    The neighbours are found as seen from the ideal corner. From there no part of a front hides another,
    whereas from above a steep part is squeezed into a line.
    """
    signs = [front.measure(axis.column).sign for axis in axes]
    rows = thinned(rows, MOST_CANDIDATES)
    places = shares_along(front, rows, axes) * signs
    kept = _spaced_out(places @ FACING_PLANE)
    places = places[kept]
    try:
        triangles = Delaunay(places @ FACING_PLANE).simplices
    except (QhullError, ValueError):  # all in a line
        return None
    sides = places[triangles] - places[np.roll(triangles, 1, axis=1)]
    longest = np.linalg.norm(sides, axis=2).max(axis=1)
    limit = max(GAP_SHARE, GAP_MEDIANS * np.median(longest))
    return Mesh(scatter_of(front, rows[kept], axes), triangles[longest <= limit])


def _spaced_out(places: np.ndarray) -> np.ndarray:
    """The numbers of at most `MOST_VERTICES` places, one for each cell of a grid, so that none crowd."""
    kept = np.flatnonzero(np.isfinite(places).all(axis=1))
    spacing = LEAST_SPACING
    while len(kept) > MOST_VERTICES:
        cells = np.floor(places[kept] / spacing)
        _, firsts = np.unique(cells[:, 0] + cells[:, 1] * 1j, return_index=True)
        kept = kept[np.sort(firsts)]
        spacing *= 1.4
    return kept


def staircase_of(front: Front, rows: np.ndarray, axes: list[Axis]) -> Staircase:
    across = front.measure(axes[0].column)
    in_order = thinned(rows, MOST_VERTICES)
    in_order = in_order[np.argsort(front.table[across.name][in_order])]
    return Staircase(scatter_of(front, in_order, axes), vertical_first=across.maximise)
