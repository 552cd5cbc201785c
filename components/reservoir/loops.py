"""A trajectory as loops: the activity of a circuit in three principal components, cut up by grating."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from paretoscope.components.core import figures
from paretoscope.components.core.figures import Trace
from paretoscope.components.core.theme import Palette
from paretoscope.engine.table import spread_rows

ORIENTATIONS = ("0°", "45°", "90°", "135°")
GRATINGS = [orientation + phase for orientation in ORIENTATIONS for phase in ("", " shifted")]
MOST_POINTS = 2000
CAMERA = {"eye": {"x": 1.15, "y": 1.15, "z": 0.7}, "center": {"x": 0, "y": 0, "z": -0.12}}


@dataclass(frozen=True)
class Loops:
    lines: list[np.ndarray]  # for each grating, components by points, with NaN between its showings
    bounds: np.ndarray  # the lowest and the highest corner of a box around the whole trajectory


def loops_of(points: np.ndarray, stimulus: np.ndarray) -> Loops:
    """`points` is steps by components, and `stimulus` the number of the latest grating at each step."""
    steps = spread_rows(len(points), MOST_POINTS)
    drawn = points[steps].round(4)
    gratings = stimulus[steps]
    lines = [_line(drawn, gratings == grating) for grating in range(len(GRATINGS))]
    return Loops(lines, bounds_of(points))


def _line(points: np.ndarray, is_own: np.ndarray) -> np.ndarray:
    is_drawn = is_own.copy()
    is_drawn[:-1] |= is_own[1:]  # a loop starts where the last one ended
    is_gap = np.roll(is_drawn, 1) & ~is_drawn
    line = np.where(is_gap[:, None], np.nan, points)[is_drawn | is_gap]
    return np.ascontiguousarray(line.T)  # the quick JSON encoder takes only contiguous rows


def bounds_of(points: np.ndarray) -> np.ndarray:
    return np.array([points.min(axis=0), points.max(axis=0)])


def loop_traces(loops: Loops, palette: Palette) -> list[Trace]:
    return [
        {
            "type": "scatter3d",
            "mode": "lines",
            "x": x,
            "y": y,
            "z": z,
            "line": {"color": palette.series[grating], "width": 3},
            "name": GRATINGS[grating],
            "hoverinfo": "skip",
        }
        for grating, (x, y, z) in enumerate(loops.lines)
    ]


def scene(bounds: np.ndarray, titled: bool = False) -> dict[str, Any]:
    axes = {}
    for index, name in enumerate(("xaxis", "yaxis", "zaxis")):
        title = f"PC {index + 1}" if titled else ""
        extent = figures.steady_range(bounds[:, index])
        axes[name] = figures.axis(title, range=extent, showticklabels=False, nticks=4)
    return axes | {"camera": CAMERA}
