"""Which points lie in a polygon, such as a loop drawn by hand."""

import numpy as np


def in_polygon(points: np.ndarray, corners: np.ndarray) -> np.ndarray:
    """Mask of the rows (x, y) that lie inside, by the even-odd rule, or on the outline.

    A point is inside if a ray from it to the right crosses an odd number of edges.
    Corners that are not finite, as 0 is on a log axis, are left out.
    """
    mask = np.zeros(len(points), dtype=bool)
    corners = corners[np.isfinite(corners).all(axis=1)]
    if len(corners) == 0:
        return mask
    in_box = (points >= corners.min(axis=0)) & (points <= corners.max(axis=0))
    rows = np.flatnonzero(in_box[:, 0] & in_box[:, 1])
    x, y = points[rows, 0], points[rows, 1]

    is_odd = np.zeros(len(rows), dtype=bool)
    on_outline = np.zeros(len(rows), dtype=bool)
    for one, other in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        lower, upper = sorted((one, other), key=lambda corner: corner[1])
        level = np.flatnonzero((y >= lower[1]) & (y <= upper[1]))
        crosses, touches = _meet_edge(x[level], y[level], lower, upper)
        is_odd[level] ^= crosses
        on_outline[level] |= touches
    mask[rows] = is_odd | on_outline
    return mask


def _meet_edge(
    x: np.ndarray, y: np.ndarray, lower: np.ndarray, upper: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Of points level with an edge: whose rays cross it, and which lie on it."""
    x0, y0 = lower
    x1, y1 = upper
    leftward = (x1 - x0) * (y - y0) - (y1 - y0) * (x - x0)  # 0 on the edge's line
    crosses = (leftward > 0) & (y < y1)  # a corner counts only for the edges that rise from it
    touches = (leftward == 0) & (x >= min(x0, x1)) & (x <= max(x0, x1))
    return crosses, touches
