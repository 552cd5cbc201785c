"""How a model plugs its own views into the generic pages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Trace
from paretoscope.components.core.panel import Panel
from paretoscope.engine.pareto.front import Front

Ranges = dict[str, list[float]]  # by column, for the axes on show
BENEATH = "beneath"  # as the `meta` of a scenery trace: the front would hide it, and so fades


@dataclass(frozen=True)
class Edited:
    """The chosen design as the user has changed it: a front of one row, and a few words on the change."""

    design: Front
    words: str


@dataclass(frozen=True)
class ModelViews:
    """`components/<model>/views.py` may define one as VIEWS. A model without gets the generic views."""

    design: Sequence[Panel] = ()  # beside the surface
    edited: Callable[[Context], Edited | None] = lambda _: None  # exported in the chosen design's place
    tabs: dict[str, Sequence[Panel]] = field(default_factory=dict)
    study: Callable[[Context], Sequence[Any]] = lambda _: ()  # the cards of a study
    colour: str = ""  # the column that colours the surface, if the front has it
    scenery: Callable[[Context, Sequence[str], Ranges], list[Trace]] = lambda *_: []  # more 3D traces
    switches: dict[str, tuple[str, bool]] = field(default_factory=dict)  # for them: key → words, default


def views_of(model: str) -> ModelViews:
    return (
        import_module(f"paretoscope.components.{model}.views").VIEWS
        if model and find_spec(f"paretoscope.components.{model}")
        else ModelViews()
    )
