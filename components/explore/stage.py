"""The middle of the screen: the row of tabs, and the open tab's tiles."""

from typing import Any

from dash import html

from paretoscope.components.core import keys, widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import Panel, region
from paretoscope.components.core.view import cleared
from paretoscope.components.explore.tabs import TILE, Tile, tabs_of, tiles_of, views_of

COLUMNS = 12  # of the grid


@region("tabs")
def tab_row(context: Context) -> html.Div:
    names = {name.lower(): name for name in tabs_of(context)}
    return widgets.choices("Views", keys.TAB, names, css_class="tabs", also=cleared(keys.FOCUS))


@region("stage")
def stage(context: Context) -> html.Div:
    """A place keeps its shape, whatever is swapped into it."""
    tiles = tiles_of(context)
    views = views_of(context)
    spans, heights = arrangement_of([tile.usual for tile in tiles])
    drawn = [_draw_tile(tile, tiles, views, span) for tile, span in zip(tiles, spans, strict=True)]
    rows = " ".join(f"minmax(0, {height}fr)" for height in heights)
    return html.Div(drawn, className="tiles", style={"gridTemplateRows": rows})


def arrangement_of(panels: list[Panel]) -> tuple[list[tuple[int, int]], list[float]]:
    """The columns and rows that each tile spans, and the rows' relative heights.

    A wide panel has a row to itself, and the others then share one. Of three, the first is the largest.
    """
    narrow = [panel for panel in panels if not panel.is_wide]
    if len(narrow) == len(panels) == 3:
        return [(7, 2), (5, 1), (5, 1)], [1, 1]
    if len(narrow) == 4:
        return [(COLUMNS // 2, 1)] * 4, [1, 1]
    spans = [(COLUMNS if panel.is_wide else COLUMNS // len(narrow), 1) for panel in panels]
    return spans, [panel.height for panel in panels if panel.is_wide or panel is narrow[0]]


def _draw_tile(tile: Tile, tiles: list[Tile], views: dict[str, Panel], span: tuple[int, int]) -> html.Section:
    panel = tile.panel
    heading = widgets.row(
        _swap_menu(tile, tiles, views),
        html.Div([_options(panel), _enlarger(tile)], className="tools"),
        css_class="apart",
    )
    player = None
    if panel.is_played and panel.controls_panel:
        player = panel.controls_panel.slot(eager=True, className="row controls")
    leads = widgets.data_attributes(leads="") if tile is tiles[0] else {}
    columns, rows = span
    return html.Section(
        [heading, player, *panel.body(**leads)],
        className="card tile",
        id=f"{panel.key}-card",
        style={"gridArea": f"span {rows} / span {columns}"},
    )


def _swap_menu(tile: Tile, tiles: list[Tile], views: dict[str, Panel]) -> html.Label:
    """The tile's title. To choose a view that is in another tile swaps the two."""
    titles = {key: panel.title for key, panel in views.items()}
    swaps = {other.panel.key: other.key.to(tile.panel.key) for other in tiles if other is not tile}
    return widgets.select("", tile.key, titles, tile.fallback, "title", also_by_option=swaps, label="View")


def _options(panel: Panel) -> html.Details:
    parts: list[Any] = [widgets.hint(panel.hint)] if panel.hint else []
    if panel.controls_panel and not panel.is_played:
        parts.append(panel.controls_panel.slot(className="stack"))
    if panel.is_plot:
        parts.append(widgets.row(html.Small("Save as"), *panel.image_buttons()))
    return widgets.menu("⋯", parts, label=f"Options: {panel.title}")


def _enlarger(tile: Tile) -> html.Button:
    if tile.key is keys.FOCUS:
        return widgets.setter("Back to the tiles", cleared(keys.FOCUS), quiet=True)
    return widgets.setter(
        "⤢", keys.FOCUS.to(tile.panel.key), quiet=True, label=f"Enlarge: {tile.panel.title}"
    )


PARTS = (TILE, tab_row, stage)
