"""The signal that a run's circuits saw: scenes in a photograph, and a patch's walk through one of them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from paretoscope.components.core import figures
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Figure, Trace
from paretoscope.components.core.panel import panel
from paretoscope.components.core.theme import Palette
from paretoscope.engine.errors import UserError
from paretoscope.engine.reservoir.model import ReservoirModel
from paretoscope.engine.reservoir.settings import ReservoirSettings
from paretoscope.engine.table import Table

MOST_SCENES = 30
GREYS = [[0, "#000000"], [1, "#ffffff"]]
UNIT_SQUARE = np.array([[0, 0], [0, 1], [1, 1], [1, 0], [0, 0]])


@dataclass(frozen=True)
class Saccades:
    """Places are (row, column) in their picture, whose first pixel is centred at (0, 0)."""

    image: np.ndarray  # a thumbnail
    scene_outlines: np.ndarray  # in the image: scenes by corners by place
    scene: np.ndarray  # the first one
    walk: np.ndarray  # in the scene: the patch's centre at each step
    patch_outline: np.ndarray  # at the end of the walk: corners by place


def saccades_of(preview: Table, settings: ReservoirSettings) -> Saccades:
    """`preview` is the signal's table of that name, which has one row."""
    shrink = preview["shrink"][0]
    scene_corners = preview["corners"][0, :MOST_SCENES]
    patch_corners = preview["walk"][0]
    return Saccades(
        image=preview["image"][0],
        scene_outlines=_outlines(scene_corners / shrink, settings.scene_size / shrink),
        scene=preview["scene"][0],
        walk=patch_corners + (settings.side - 1) / 2,
        patch_outline=_outlines(patch_corners, settings.side)[-1],
    )


def _outlines(top_left_pixels: np.ndarray, side: float) -> np.ndarray:
    return top_left_pixels[:, None] + side * UNIT_SQUARE - 0.5


def draw_saccades(saccades: Saccades, palette: Palette) -> Figure:
    in_image = [
        _picture(saccades.image),
        _squares(saccades.scene_outlines, palette.series[1], width=1),
        _squares(saccades.scene_outlines[:1], palette.accent, width=3),
    ]
    rows, columns = saccades.walk.T
    walk = figures.line(columns, rows, palette.series[1], hoverinfo="skip")
    in_scene = [
        _picture(saccades.scene),
        walk | {"mode": "lines+markers", "marker": {"size": 4}},
        _squares(saccades.patch_outline[None], palette.accent, width=3),
    ]
    grid = figures.Grid(2, gaps=(0.05, 0))
    grid.add("An image and some scenes", in_image, *_axes(saccades.image))
    grid.add("One scene and its walk", in_scene, *_axes(saccades.scene))
    return grid.figure(palette)


def _picture(pixels: np.ndarray) -> Trace:
    return {"type": "heatmap", "z": pixels, "colorscale": GREYS, "showscale": False, "hoverinfo": "skip"}


def _squares(outlines: np.ndarray, colour: str, width: float) -> Trace:
    rows = figures.broken(outlines[:, :, 0])
    columns = figures.broken(outlines[:, :, 1])
    return figures.line(columns, rows, colour, width, hoverinfo="skip")


def _axes(pixels: np.ndarray) -> tuple[dict[str, Any], dict[str, Any]]:
    height, width = pixels.shape
    across = figures.hidden_axis(constrain="domain", range=[-0.5, width - 0.5])
    down = figures.hidden_axis(constrain="domain", range=[height - 0.5, -0.5], scaleanchor="x")
    return across, down


@panel(
    "signal",
    "The signal",
    "Scenes are cut from photographs. A small patch wanders through each, like a moving eye.",
    span=6,
    height=24,
)
def signal(context: Context) -> Figure:
    model = context.stored().model  # neither a replay nor a what-if value changes the signal
    if not isinstance(model, ReservoirModel):
        raise UserError(f"This view is for runs of the model {ReservoirModel.name!r}.")
    saccades = saccades_of(model.evaluator.signals["preview"], model.settings)
    return draw_saccades(saccades, context.palette)
