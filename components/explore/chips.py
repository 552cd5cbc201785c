"""Under the tiles: a chip for each filter, and for each part of the view that has had to step aside."""

from dataclasses import dataclass

from dash import html

from paretoscope.components.core import filtering, keys, widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import region
from paretoscope.components.core.view import Patch, cleared
from paretoscope.components.explore.overlays import lost_overlays
from paretoscope.components.explore.tabs import tiles_of
from paretoscope.engine.errors import UserError
from paretoscope.engine.words import counted


@dataclass(frozen=True)
class Chip:
    words: str
    removal: Patch
    problem: str = ""  # why it is set aside


def chips_of(context: Context) -> list[Chip]:
    return [*_filters(context), *_lost_designs(context), *_lost_places(context)]


def _filters(context: Context) -> list[Chip]:
    filtered = context.filtered
    return [
        Chip(each.in_words(filtered.front), each.removal(context.view), filtered.set_aside.get(each, ""))
        for each in filtering.filters_in(context.view)
    ]


def _lost_designs(context: Context) -> list[Chip]:
    chips = []
    if context.view[keys.SELECTED] is not None and not context.clicked:
        chips.append(Chip("The clicked design", cleared(keys.SELECTED), "It is no longer kept."))
    found = [pin for pin in context.view[keys.PINS] if context.find(pin)]
    if lost := len(context.view[keys.PINS]) - len(found):
        chips.append(Chip(counted(lost, "pinned design"), keys.PINS.to(found), "No longer kept."))
    return chips


def _lost_places(context: Context) -> list[Chip]:
    view = context.view
    chips = []
    if view[keys.FRAME] != context.frame:
        words = f"Generation {view[keys.FRAME]:,}"
        chips.append(Chip(words, cleared(keys.FRAME), "There is no snapshot of it."))
    for run, problem in lost_overlays(context).items():
        others = [other for other in view[keys.OVERLAY] if other != run]
        chips.append(Chip(f"Overlay {run}", keys.OVERLAY.to(others), problem))
    tiles_of(context)  # notes the tab and the views that these designs do not have
    for name, value in view.set_aside.items():
        chips.append(Chip(f"The view “{value:.40}”", {name: None}, "It does not apply to these designs."))
    return chips


def draw_chip(chip: Chip) -> html.Button:
    words = f"{chip.words}: set aside" if chip.problem else chip.words
    css_class = widgets.css_classes("chip", caution=chip.problem)
    title = f"{chip.problem} Click to remove it.".strip()
    return widgets.setter(html.Span(words), chip.removal, css_class=css_class, title=title)


@region("chips")
def chips(context: Context) -> list[html.Button]:
    try:
        return [draw_chip(chip) for chip in chips_of(context)]
    except UserError:  # the tiles say why
        return []
