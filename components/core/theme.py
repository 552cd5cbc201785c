"""The figures' colours, light and dark. `assets/base.css` has the same ones for the page."""

from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Palette:
    paper: str
    wash: str
    line: str
    faint: str
    soft: str
    ink: str
    accent: str
    excitatory: str
    inhibitory: str
    series: tuple[str, ...]  # after Okabe and Ito, for colour-blind viewers
    ramp: tuple[str, ...]  # viridis, without the end that would vanish in the paper
    heat: tuple[str, ...]  # from the paper's colour up

    @property
    def scale(self) -> list[list[Any]]:
        return even_scale(self.ramp)

    @property
    def heat_scale(self) -> list[list[Any]]:
        return even_scale(self.heat)

    @property
    def signed_scale(self) -> list[list[Any]]:
        return even_scale((self.inhibitory, self.wash, self.excitatory))

    def merit_scale(self, maximise: bool) -> list[list[Any]]:
        """`scale`, turned so that light is good."""
        return even_scale(self.ramp if maximise else self.ramp[::-1])

    def shade(self, share: float) -> str:
        """The colour of `scale` at a share from 0 to 1."""
        stops = np.linspace(0, 1, len(self.ramp))
        channels = np.array([list(bytes.fromhex(colour[1:])) for colour in self.ramp]).T
        mixed = [round(np.interp(share, stops, channel)) for channel in channels]
        return f"#{bytes(mixed).hex()}"


PALETTES = {
    "light": Palette(
        paper="#ffffff",
        wash="#f5f6f8",
        line="#e1e4ea",
        faint="#c3c9d4",
        soft="#5b6478",
        ink="#1b2130",
        accent="#e0247f",
        excitatory="#d1382b",
        inhibitory="#2166c4",
        series=("#0072b2", "#e69f00", "#009e73", "#8b5fbf", "#56b4e9", "#d55e00", "#8a8f2a", "#555e70"),
        ramp=("#46277a", "#3b528b", "#2a788e", "#1fa088", "#4ac16d", "#b5d827"),
        heat=("#f5f6f8", "#b5e0d0", "#3eafa6", "#2a6f9b", "#372a72"),
    ),
    "dark": Palette(
        paper="#12161f",
        wash="#1a202c",
        line="#2c3444",
        faint="#4a5468",
        soft="#9ea8bc",
        ink="#e9ecf3",
        accent="#ff5ca8",
        excitatory="#ff7361",
        inhibitory="#5aa2ff",
        series=("#4aa8e8", "#f0b02f", "#2fc79b", "#b48ce8", "#a5dcf7", "#f57f3d", "#d6d95a", "#b9c1d1"),
        ramp=("#6248b5", "#4670b8", "#2d9bb0", "#28b78f", "#7ad151", "#f4e526"),
        heat=("#1a202c", "#2b4a7a", "#25909a", "#5ec962", "#f4e526"),
    ),
}


def even_scale(colours: tuple[str, ...]) -> list[list[Any]]:
    """A Plotly colour scale, with the colours equally far apart."""
    return [[index / (len(colours) - 1), colour] for index, colour in enumerate(colours)]
