"""A network as a drawing: units in four columns, and the links between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from paretoscope.components.core import figures
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Trace
from paretoscope.components.core.theme import Palette
from paretoscope.components.core.view import Key
from paretoscope.engine.ageing.network import INPUTS, OUTPUT_ROW, live_parts

CUTS = Key[list[int]]("cuts", [], "population")  # a design's row, and then its links that are cut
X_AXIS = figures.hidden_axis(range=[-0.25, 3.25])
Y_AXIS = figures.hidden_axis(range=[-1.15, 1.15])


@dataclass(frozen=True)
class Network:
    """The live part of a design. Links are named by their cell in the flattened wiring."""

    wiring: np.ndarray
    units: np.ndarray
    regeneration: float

    @classmethod
    def chosen(cls, context: Context) -> "Network":
        table, row = context.front.table, context.row
        live = live_parts(table["wiring"][[row]])
        return cls(live["wiring"][0], live["units"][0], float(table["regeneration"][row]))

    @classmethod
    def as_cut(cls, context: Context) -> "Network":
        """The chosen network without the links that the user has cut."""
        whole = cls.chosen(context)
        live = live_parts(whole.without(whole.cuts(context))[None])
        return cls(live["wiring"][0], live["units"][0], whole.regeneration)

    @property
    def cells(self) -> np.ndarray:
        return np.flatnonzero(self.wiring)

    @property
    def signs(self) -> np.ndarray:
        return self.wiring.ravel()[self.cells]

    @property
    def heights(self) -> list[np.ndarray]:
        """Of the units of each of the four layers."""
        return [
            -(np.arange(size) - (size - 1) / 2) * min(0.7, 2 / max(size - 1, 1))
            for size in (3, *self.units, 1)
        ]

    def strokes(self) -> tuple[np.ndarray, np.ndarray]:
        """Each link's two ends, across and up."""
        heights, across, up = self.heights, [], []
        for row, column in zip(*self.wiring.nonzero(), strict=True):
            layer, sender, receiver = (
                (0, row, column)
                if row < INPUTS
                else (1, row - INPUTS, column)
                if row < OUTPUT_ROW
                else (2, column, 0)
            )
            across.append((layer, layer + 1))
            up.append((heights[layer][sender], heights[layer + 1][receiver]))
        return np.reshape(across, (-1, 2)), np.reshape(up, (-1, 2)).round(3)

    def cuts(self, context: Context) -> list[int]:
        """The view holds the design's row and then its cut links, so that cuts lapse with another design."""
        row, *cells = context.view[CUTS] or [-1]
        return [cell for cell in self.cells.tolist() if cell in cells] if row == context.row else []

    def without(self, cells: list[int]) -> np.ndarray:
        wiring = self.wiring.copy()
        wiring.flat[cells] = 0
        return wiring


def links(
    network: Network,
    which: np.ndarray,
    colour: str,
    width: float | None = None,
    dash: str = "solid",
    **options: Any,
) -> Trace:
    across, up = network.strokes()
    width = width or float(np.interp(len(across), (10, 100), (2.6, 0.9)))
    return figures.line(
        figures.broken(across[which]),
        figures.broken(up[which]),
        colour,
        width,
        dash,
        hoverinfo="skip",
        **options,
    )


def signed_links(network: Network, palette: Palette, cuts: Sequence[int] = ()) -> list[Trace]:
    is_whole = ~np.isin(network.cells, cuts)
    return [
        links(network, is_whole & (network.signs > 0), palette.excitatory),
        links(network, is_whole & (network.signs < 0), palette.inhibitory),
    ]


def units(network: Network, palette: Palette) -> list[Trace]:
    inputs, first, second, output = network.heights
    ring = {
        "color": palette.paper,
        "line": {"color": palette.ink, "width": 1.5},
        "size": float(np.interp(max(network.units), (4, 15), (16, 8))),
    }
    hidden = figures.dots([1] * len(first) + [2] * len(second), [*first, *second], ring, hoverinfo="skip")
    named = {
        "mode": "markers+text",
        "text": ["i₁", "i₂", "i₃", "o"],
        "textfont": {"color": palette.paper},
        "hoverinfo": "skip",
    }
    return [
        hidden,
        figures.dots([0, 0, 0, 3], [*inputs, *output], {"color": palette.ink, "size": 25}) | named,
    ]
