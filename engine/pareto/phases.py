"""The phase diagram: which design the weighted sum picks, for every mix of three weights.

Over the triangle of mixes each design's Ω is a plane. The winners form the planes' lower
envelope, so the regions are exact polygons: the faces of an intersection of half-spaces.
"""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import HalfspaceIntersection

LEAST_AREA = 1e-12
GRID_STEPS = 40  # along a side of the triangle
ROWS_AT_ONCE = 2000


@dataclass(frozen=True)
class Phases:
    """Places are mixes: three shares that sum to 1. Designs are rows of the terms."""

    regions: dict[int, np.ndarray]  # each winner's corners, in order around it
    borders: np.ndarray  # (border, its two ends, share)
    neighbours: np.ndarray  # the two winners at each border


def phases(terms: np.ndarray) -> Phases:
    """`terms` has a row for each design: what the three shares multiply."""
    points, rows = np.unique(terms, axis=0, return_index=True)  # of twins, the first wins
    corners, corner, face = _lower_envelope(points)
    corner, face = _anticlockwise(corners, corner, face)

    # An edge runs from each corner of a face to the following one, and from its last to its first.
    faces, starts = np.unique(face, return_index=True)
    lasts = np.append(starts[1:], len(face)) - 1
    following = np.roll(corner, -1)
    following[lasts] = corner[starts]
    here, there = corners[corner], corners[following]

    areas = np.add.reduceat(here[:, 0] * there[:, 1] - here[:, 1] * there[:, 0], starts) / 2
    polygons = np.split(here, starts[1:])
    regions = {
        int(rows[index]): polygon
        for index, polygon, area in zip(faces, polygons, areas, strict=True)
        if area > LEAST_AREA
    }

    edges = np.minimum(corner, following) * len(corners) + np.maximum(corner, following)
    order = np.argsort(edges, kind="stable")
    twice = np.flatnonzero(np.diff(edges[order]) == 0)  # an edge of two faces is a border
    one, other = order[twice], order[twice + 1]
    borders = np.stack([here[one], there[one]], axis=1)
    neighbours = np.column_stack([rows[face[one]], rows[face[other]]])
    return Phases(regions, borders, neighbours)


def coarse_phases(terms: np.ndarray) -> Phases:
    """Among the winners of a grid of mixes, which take over the smaller regions between them."""
    steps = [(i, j, GRID_STEPS - i - j) for i in range(GRID_STEPS + 1) for j in range(GRID_STEPS + 1 - i)]
    mixes = np.array(steps) / GRID_STEPS
    least = np.full(len(mixes), np.inf)
    winners = np.zeros(len(mixes), dtype=int)
    for start in range(0, len(terms), ROWS_AT_ONCE):
        totals = mixes @ terms[start : start + ROWS_AT_ONCE].T
        best = totals.argmin(axis=1)
        lows = totals[np.arange(len(mixes)), best]
        winners = np.where(lows < least, start + best, winners)
        least = np.minimum(lows, least)
    rows = np.unique(winners)
    found = phases(terms[rows])
    regions = {int(rows[index]): corners for index, corners in found.regions.items()}
    return Phases(regions, found.borders, rows[found.neighbours])


def _lower_envelope(points: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Its corners as mixes; then, in pairs, the number of a corner and of a point whose face has it."""
    # Shifting each term and scaling all alike keeps the winners, and puts the planes between 0 and 1.
    centred = points - points.min(axis=0)
    heights = centred / (centred.max() or 1.0)
    # In coordinates (share 1, share 2, Ω), a half-space (a, b) is a · x + b ≤ 0.
    planes = np.column_stack([heights[:, 2:] - heights[:, :2], np.ones(len(points)), -heights[:, 2]])
    walls = np.array([[-1, 0, 0, 0], [0, -1, 0, 0], [1, 1, 0, -1], [0, 0, -1, -1]])
    interior = np.array([1 / 3, 1 / 3, -0.5])
    solid = HalfspaceIntersection(np.vstack([planes, walls]), interior, qhull_options="Q12")

    two_shares = solid.intersections[:, :2]
    corners = np.column_stack([two_shares, 1 - two_shares.sum(axis=1)]).clip(0, 1)
    corner = np.repeat(np.arange(len(corners)), [len(faces) for faces in solid.dual_facets])
    face = np.concatenate(solid.dual_facets)
    is_plane = face < len(points)
    return corners, corner[is_plane], face[is_plane]


def _anticlockwise(
    corners: np.ndarray, corner: np.ndarray, face: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The pairs sorted by face, and then by their angle around its centre."""
    places = corners[corner, :2]
    sums = np.column_stack([np.bincount(face, coordinate) for coordinate in places.T])
    centres = sums[face] / np.bincount(face)[face, None]
    offsets = places - centres
    order = np.lexsort((np.arctan2(offsets[:, 1], offsets[:, 0]), face))
    return corner[order], face[order]
