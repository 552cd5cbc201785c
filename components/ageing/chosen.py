"""What the ageing model's views read from a context: the settings, the chosen network and its cuts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from paretoscope.components.core import keys
from paretoscope.components.core.context import Context
from paretoscope.components.core.view import Key, Patch, cleared
from paretoscope.engine.ageing.model import AgeingModel
from paretoscope.engine.ageing.network import live_parts
from paretoscope.engine.ageing.settings import ACCEPTABLE_ERROR, AgeingSettings

CRITICAL = Key[keys.Number]("critical", ACCEPTABLE_ERROR)  # errors below it are acceptable
# A design's name and then its cut links, so that the cuts rest while another design is chosen.
CUTS = Key[list[keys.Ref]]("cuts", [])


@dataclass(frozen=True)
class Network:
    """The live part of a design. A link is named by its cell in the flattened wiring."""

    wiring: np.ndarray  # with the cut links still in it
    units: np.ndarray  # the sizes of the two hidden layers
    regeneration: float
    cuts: tuple[int, ...] = ()

    @property
    def cells(self) -> np.ndarray:
        return np.flatnonzero(self.wiring)

    def wiring_without(self, cells: Sequence[int]) -> np.ndarray:
        wiring = self.wiring.copy()
        wiring.flat[list(cells)] = 0
        return wiring

    def after_cuts(self) -> "Network":
        """Without the cut links, and without the units that they leave dead."""
        return live_network(self.wiring_without(self.cuts), self.regeneration)


def live_network(wiring: np.ndarray, regeneration: float) -> Network:
    live = live_parts(wiring[None])
    return Network(live["wiring"][0], live["units"][0], regeneration)


def chosen_network(context: Context) -> Network:
    design = context.design
    network = live_network(design["wiring"], float(design["regeneration"]))
    cuts = context.view[CUTS]
    cut_design = context.find(cuts[0]) if cuts else None
    if not (cut_design and cut_design.is_same_as(design)):
        return network
    links = set(network.cells.tolist())
    return replace(network, cuts=tuple(sorted(links.intersection(cuts[1:]))))


def cuts_patch(ref: int | str, cells: Sequence[int]) -> Patch:
    return CUTS.to([ref, *cells]) if cells else cleared(CUTS)


def settings_of(context: Context) -> AgeingSettings:
    """Under any what-if values."""
    return context.model_as(AgeingModel).settings
