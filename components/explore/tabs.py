"""The tabs, and which views each has as its tiles: its own, unless the user has swapped or enlarged one."""

from collections.abc import Sequence
from dataclasses import dataclass

from paretoscope.components.core import keys
from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import Panel
from paretoscope.components.core.view import Key, KeyFamily
from paretoscope.components.explore import progress, rows
from paretoscope.components.explore.density import density
from paretoscope.components.explore.parallel import parallel
from paretoscope.components.explore.phases import triangle
from paretoscope.components.explore.projections import PROJECTIONS
from paretoscope.components.explore.reach import reach
from paretoscope.components.explore.run_facts import run_facts
from paretoscope.components.explore.surface import surface
from paretoscope.engine.errors import UserError

TILE = KeyFamily[str | None]("tile_*", None)  # a panel's key, as in tile_overview_2=table
MOST_TILES = 4
FROM_ABOVE, FROM_THE_FRONT, FROM_THE_SIDE = PROJECTIONS


@dataclass(frozen=True)
class Tile:
    panel: Panel
    key: Key[str | None]  # that swaps it
    usual: Panel  # the tab's own view for this place, which gives the place its shape
    fallback: str  # the key of the view that stands here while `key` is not set


def tabs_of(context: Context) -> dict[str, list[Panel]]:
    """By their names, each with two to four views that apply to what is on show."""
    tabs: dict[str, Sequence[Panel]] = {"Overview": _overview(context), **context.model_views.tabs}
    tabs["Trade-offs"] = (parallel, FROM_ABOVE, FROM_THE_FRONT, density)
    tabs["Table"] = (rows.table, density, rows.pinned)
    tabs["Phases"] = (triangle, reach)
    tabs["Progress"] = (progress.hypervolume, run_facts, progress.measures)
    applying = {name: _applying(panels, context)[:MOST_TILES] for name, panels in tabs.items()}
    return {name: _at_least_two(panels) for name, panels in applying.items() if panels}


def _overview(context: Context) -> Sequence[Panel]:
    if context.model_views.overview:
        return (surface, *context.model_views.overview)
    if context.model_class or len(context.on_show.front.objectives) <= 3:
        return (surface, density, rows.table)
    return (parallel, surface, density)


def _applying(panels: Sequence[Panel], context: Context) -> list[Panel]:
    def applies(panel: Panel) -> bool:
        try:
            return panel.applies(context)
        except UserError:  # there are no designs to tell by yet, and the panel says so
            return True

    return list(filter(applies, panels))


def _at_least_two(panels: list[Panel]) -> list[Panel]:
    return panels if len(panels) > 1 else [*panels, density if surface in panels else surface]


def views_of(context: Context) -> dict[str, Panel]:
    """All that a tile can show, by key."""
    panels = [panel for tab in tabs_of(context).values() for panel in tab]
    panels += [panel for panel in context.model_views.design if panel.is_plot]
    panels += _applying([FROM_THE_SIDE], context)
    return {panel.key: panel for panel in panels}


def open_tab(context: Context) -> tuple[str, list[Panel]]:
    """Its name in a link, and its own views."""
    tabs = {name.lower(): panels for name, panels in tabs_of(context).items()}
    name = context.view.choice(keys.TAB, tabs)
    return name, tabs[name]


def tiles_of(context: Context) -> list[Tile]:
    """No view stands in two of them."""
    views = views_of(context)
    if enlarged := views.get(context.view.choice(keys.FOCUS, views, default="")):
        return [Tile(enlarged, keys.FOCUS, usual=enlarged, fallback="")]
    tab, usual_panels = open_tab(context)
    places = {TILE.member(f"{tab}_{number}"): usual for number, usual in enumerate(usual_panels, start=1)}
    chosen = {key: views.pop(context.view.choice(key, views, default=""), None) for key in places}
    tiles = []
    for key, usual in places.items():
        if panel := chosen[key]:
            tiles.append(Tile(panel, key, usual, fallback=usual.key))
        else:
            panel = views.pop(usual.key if usual.key in views else next(iter(views)))
            tiles.append(Tile(panel, key, usual, fallback=panel.key))
    return tiles
