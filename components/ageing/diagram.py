"""A network as a drawing: units in four columns, and the links between them."""

from dataclasses import dataclass

import numpy as np

from paretoscope.components.ageing.chosen import Network
from paretoscope.components.core import figures
from paretoscope.components.core.figures import Trace
from paretoscope.components.core.theme import Palette
from paretoscope.engine.ageing.network import INPUTS, OUTPUT_ROW

X_AXIS = figures.hidden_axis(range=[-0.25, 3.25])
Y_AXIS = figures.hidden_axis(range=[-1.15, 1.15])
WIDEST_GAP = 0.7  # between the units of a layer


@dataclass(frozen=True)
class Diagram:
    """Layer k stands at x = k. The arrays have a row for each link, in the order of the network's cells."""

    heights: list[np.ndarray]  # of the units of each of the four layers
    x: np.ndarray  # of a link's sender and receiver
    y: np.ndarray
    signs: np.ndarray
    is_cut: np.ndarray


def diagram_of(network: Network) -> Diagram:
    heights = [_heights(size) for size in (INPUTS, *network.units, 1)]
    x = []
    y = []
    for row, column in zip(*network.wiring.nonzero(), strict=True):
        layer, sender, receiver = _link_at(row, column)
        x.append((layer, layer + 1))
        y.append((heights[layer][sender], heights[layer + 1][receiver]))
    return Diagram(
        heights,
        x=np.reshape(x, (-1, 2)),
        y=np.reshape(y, (-1, 2)).round(3),
        signs=network.wiring.flat[network.cells],
        is_cut=np.isin(network.cells, network.cuts),
    )


def _heights(size: int) -> np.ndarray:
    """From the top down, centred, and between 1 and −1."""
    gap = min(WIDEST_GAP, 2 / max(size - 1, 1))
    return ((size - 1) / 2 - np.arange(size)) * gap


def _link_at(row: int, column: int) -> tuple[int, int, int]:
    """The sender's layer, the sender and the receiver, for a cell of the wiring."""
    if row < INPUTS:
        return 0, row, column
    if row < OUTPUT_ROW:
        return 1, row - INPUTS, column
    return 2, column, 0


def links(
    diagram: Diagram, which: np.ndarray, colour: str, width: float | None = None, dash: str = "solid"
) -> Trace:
    """The links of a mask. Without a `width`, they are the thinner the more the network has."""
    if width is None:
        width = float(np.interp(len(diagram.signs), (10, 100), (2.6, 0.9)))
    x = figures.broken(diagram.x[which])
    y = figures.broken(diagram.y[which])
    return figures.line(x, y, colour, width, dash, hoverinfo="skip")


def signed_links(diagram: Diagram, palette: Palette) -> list[Trace]:
    """The excitatory links that are not cut, and then the inhibitory ones."""
    return [
        links(diagram, ~diagram.is_cut & (diagram.signs > 0), palette.excitatory),
        links(diagram, ~diagram.is_cut & (diagram.signs < 0), palette.inhibitory),
    ]


def cut_links(diagram: Diagram, palette: Palette) -> Trace:
    return links(diagram, diagram.is_cut, palette.soft, 1.5, "dot")


def units(diagram: Diagram, palette: Palette) -> list[Trace]:
    """The hidden units as rings, and then the inputs and the output with their names."""
    inputs, first, second, output = diagram.heights
    ring = {
        "color": palette.paper,
        "line": {"color": palette.ink, "width": 1.5},
        "size": float(np.interp(max(len(first), len(second)), (4, 15), (16, 8))),
    }
    hidden = figures.dots([1] * len(first) + [2] * len(second), [*first, *second], ring, hoverinfo="skip")
    named = figures.dots(
        [0, 0, 0, 3],
        [*inputs, *output],
        {"color": palette.ink, "size": 25},
        mode="markers+text",
        text=["i₁", "i₂", "i₃", "o"],
        textfont={"color": palette.paper},
        hoverinfo="skip",
    )
    return [hidden, named]
