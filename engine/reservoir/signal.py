"""The saccade signal: patches along random walks through scenes of photographs."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from paretoscope.engine.reservoir.images import photographs
from paretoscope.engine.reservoir.settings import ReservoirSettings
from paretoscope.engine.table import State, Table

WHITE = 2**16 - 1  # pixels are kept as 16-bit integers
PREVIEW_SIDE = 256
# The settings that the signal depends on.
SETTINGS = (
    "seed",
    "side",
    "training_images",
    "validation_images",
    "scenes",
    "scene_size",
    "patches",
    "stride",
)
SIGNAL_STREAM = 1_000_001  # apart from the streams of the search


def saccades(settings: ReservoirSettings) -> State:
    """The "training", "validation" and "fresh" signals, and a "preview" of the first image.

    The fresh signal takes other walks through the validation images.
    """
    rng = np.random.default_rng([settings.seed, SIGNAL_STREAM])
    split = settings.training_images
    images = photographs(settings.images, split + settings.validation_images, settings.scene_size)
    groups = {"training": images[:split], "validation": images[split:], "fresh": images[split:]}
    signals: State = {}
    for name, group in groups.items():
        walks = [_walks(image, settings, rng) for image in group]
        patches = [_patches(image, *walk, settings.side) for image, walk in zip(group, walks, strict=True)]
        signals[name] = {"pixels": (np.concatenate(patches) * WHITE).round().astype(np.uint16)}
        signals.setdefault("preview", _preview(group[0], *walks[0], settings.scene_size))
    return signals


def _walks(
    image: np.ndarray, settings: ReservoirSettings, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Each scene's corner in the image, and each patch's corner in its scene."""
    room = settings.scene_size - settings.side
    corners = rng.integers(np.array(image.shape) - settings.scene_size + 1, size=(settings.scenes, 2))
    walks = np.empty((settings.scenes, settings.patches, 2), int)
    walks[:, 0] = rng.integers(room + 1, size=(settings.scenes, 2))
    for step in range(1, settings.patches):
        moves = rng.integers(-settings.stride, settings.stride + 1, (settings.scenes, 2))
        walks[:, step] = (walks[:, step - 1] + moves).clip(0, room)
    return corners, walks


def _patches(image: np.ndarray, corners: np.ndarray, walks: np.ndarray, side: int) -> np.ndarray:
    rows, columns = (corners[:, None] + walks).reshape(-1, 2).T
    return sliding_window_view(image, (side, side))[rows, columns].reshape(len(rows), -1)


def _preview(image: np.ndarray, corners: np.ndarray, walks: np.ndarray, size: int) -> Table:
    """One row: a thumbnail and how much it is shrunk, its scenes, and the first scene with its walk."""
    shrink = math.ceil(max(image.shape) / PREVIEW_SIDE)
    top, left = corners[0]
    parts = {
        "image": (255 * image[::shrink, ::shrink]).astype(np.uint8),
        "shrink": np.array(shrink),
        "corners": corners,
        "scene": (255 * image[top : top + size, left : left + size]).astype(np.uint8),
        "walk": walks[0],
    }
    return {name: part[None] for name, part in parts.items()}
