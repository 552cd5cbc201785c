"""Knees: the designs at which a front bulges furthest towards the ideal point.

With every objective scaled from 0 to 1, a design's bulge is its distance from the plane of equal
sums that touches the front's ends. A knee is a peak of the bulge, so a straight or hollow front has none.
"""

import numpy as np

from paretoscope.engine.pareto.choice import terms
from paretoscope.engine.pareto.front import Front

LEAST_BULGE = 0.05
LEAST_DIP = 0.02  # between two knees
LEAST_DISTANCE = 0.2  # likewise
MOST_CANDIDATES = 100


def knees(front: Front) -> np.ndarray:
    """The knees' row numbers, the most marked first."""
    points = terms(front, normalize=True)
    points = points[:, points.any(axis=0)]  # an objective that never changes plays no part
    if points.size == 0 or _is_flat(points):
        return np.zeros(0, dtype=int)
    sums = points.sum(axis=1)
    is_end = (points == 1).any(axis=1)
    bulge = (sums[is_end].min() - sums) / np.sqrt(points.shape[1])

    peaks = []
    is_candidate = bulge > LEAST_BULGE
    for _ in range(MOST_CANDIDATES):
        if not is_candidate.any():
            break
        highest = np.where(is_candidate, bulge, 0).argmax()
        distances = _distances(points, points[highest])
        is_candidate &= distances > LEAST_DISTANCE
        if _is_peak(highest, points, bulge, distances):
            peaks.append(highest)
    return front.optimal[peaks]


def _is_flat(points: np.ndarray) -> bool:
    """Whether one mix of weights gives every design the same sum."""
    weights = np.linalg.lstsq(points, np.ones(len(points)))[0]
    return np.allclose(points @ weights, 1, atol=0.01)


def _is_peak(row: np.intp, points: np.ndarray, bulge: np.ndarray, distances: np.ndarray) -> bool:
    """Whether the bulge dips on the way to the nearest design that bulges more."""
    is_earlier = np.arange(len(bulge)) < row  # of equals, the first counts as higher
    higher = np.flatnonzero(np.where(is_earlier, bulge >= bulge[row], bulge > bulge[row]))
    if len(higher) == 0:
        return True
    rival = higher[distances[higher].argmin()]
    halfway = _distances(points, (points[row] + points[rival]) / 2).argmin()
    return distances[rival] > LEAST_DISTANCE and bulge[halfway] < bulge[row] - LEAST_DIP


def _distances(points: np.ndarray, place: np.ndarray) -> np.ndarray:
    return np.linalg.norm(points - place, axis=1)
