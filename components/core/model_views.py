"""How a model adds its own views to the generic pages."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from paretoscope.components.core.actions import Action
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Trace
from paretoscope.components.core.panel import Panel
from paretoscope.components.core.view import Key
from paretoscope.engine.pareto.front import Front

Part = Panel | Action | Key[Any]
AxisRanges = dict[str, list[float]]  # by column, for the axes on show
BENEATH = "beneath"  # as the `meta` of an extra trace: the front would hide it, and so fades


@dataclass(frozen=True)
class Edited:
    """The chosen design as the user has changed it: a front of one row, and a few words on the change."""

    design: Front
    words: str


@dataclass(frozen=True)
class ModelViews:
    """What a model's `views` names. A model without gets the generic views alone."""

    design: Sequence[
        Panel
    ] = ()  # in the right rail: all that are not plots, and two plots that are not tiles
    overview: Sequence[Panel] = ()  # beside the surface in the first tab
    tabs: Mapping[str, Sequence[Panel]] = field(default_factory=dict)
    study: Callable[[Context], Sequence[Any]] = lambda _: ()  # the cards of a study
    colour: str = ""  # the column that colours the surface, if the front has it
    extra_traces: Callable[[Context, Sequence[str], AxisRanges], list[Trace]] = lambda *_: []  # in 3D
    layers: Mapping[Key[bool], str] = field(default_factory=dict)  # the switches for those, with their words
    edited: Callable[[Context], Edited | None] = lambda _: None  # exported in the chosen design's place
    parts: Sequence[Part] = ()  # its keys, its actions, and the panels that are not named above

    def all_parts(self) -> Iterator[Part]:
        yield from self.design
        yield from self.overview
        for panels in self.tabs.values():
            yield from panels
        yield from self.layers
        yield from self.parts
