"""This design: its objectives, how it stands among the others, and what its model shows of it."""

from typing import Any

import numpy as np
from dash import html

from paretoscope.components.core import keys, widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.designs import Design, whereabouts
from paretoscope.components.core.legible import digits_of
from paretoscope.components.core.panel import Answer, Panel, region
from paretoscope.components.explore import best_known
from paretoscope.components.explore.tabs import tiles_of
from paretoscope.engine.errors import UserError

MOST_COLUMNS = 60
MOST_PLOTS = 2


def rail(context: Context) -> html.Aside:
    heading = widgets.row(
        html.H2(["This design ", html.Small(id="chosen-by", className="live offstage")]),
        details.slot(eager=True),
        css_class="apart",
    )
    parts = [heading, html.Div(id="numbers", className="live"), standing.slot(eager=True)]
    if context.model_class and context.model_class.has_library:
        parts.append(html.Div(best_known.gap.body(eager=True), id="gap-line"))
    return html.Aside([*parts, views.filled_slot(context)], className="rail design")


def panels_in_rail(context: Context) -> list[Panel]:
    """A plot that is among the tiles makes room for the next."""
    on_stage = [tile.panel for tile in tiles_of(context)]
    panels = [panel for panel in context.model_views.design or [columns] if panel not in on_stage]
    surplus = [panel for panel in panels if panel.is_plot][MOST_PLOTS:]
    return [panel for panel in panels if panel not in surplus]


@region("design-views")
def views(context: Context) -> list[Any]:
    panels = panels_in_rail(context)
    return [panel.card(context) if panel.is_plot else panel.slot(eager=True) for panel in panels]


def standing_of(context: Context) -> str:
    """Why a clicked design cannot win, if it cannot."""
    design = context.clicked
    if design is None:
        return ""
    if design.row is None:
        return f"From {whereabouts(design)}: it is not among the designs on show."
    if reason := context.front.exclusion_of(design.row):
        return f"Excluded: {reason}."
    if design.row not in context.front.optimal:
        return "Dominated: another design is better in one objective, and worse in none."
    return ""


@region("standing")
def standing(context: Context) -> list[html.P]:
    try:
        words = standing_of(context)
    except UserError:  # the tiles say why
        return []
    return [html.P(words, className="remark")] if words else []


@region("details")
def details(context: Context) -> Answer:
    """The pin button; and all of the design's numbers, for markers on axes that are not objectives."""
    try:
        design = context.design
        button = _pin_button(design, context.pinned)
    except UserError:  # the tiles say why
        return Answer(children=[])
    return Answer(children=button, extra={"design": description_of(design, context)})


def _pin_button(design: Design, pinned: list[Design]) -> html.Button:
    others = [pin.ref for pin in pinned if not pin.is_same_as(design)]
    if len(others) < len(pinned):
        words = "Unpin"
        after = others
    else:
        words = "Pin"
        after = [*others, design.ref][-keys.MOST_PINS :]  # the oldest makes room
    title = "Pinned designs are compared under Table"
    return widgets.setter(words, keys.PINS.to(after), css_class="offstage", title=title)


def description_of(design: Design, context: Context) -> dict[str, Any]:
    """What `scope.describe` takes."""
    values = {name: float(design[name]) for name in design.alone.numeric_columns}
    population = context.source.population
    return {
        "selected": context.view[keys.SELECTED],
        "isClicked": bool(context.clicked),
        "population": population and str(population),
        "row": design.row,
        "values": {name: value for name, value in values.items() if np.isfinite(value)},
    }


@region("columns")
def columns(context: Context) -> list[Any]:
    """The columns that are not objectives, for a front whose model has no views of a design."""
    front = context.source.front
    design = context.design
    objectives = {measure.name for measure in front.objectives}
    others = [name for name in design.alone.columns if name not in objectives and name in front.table]
    values = {
        front.measure(name).label: widgets.shown(design[name], digits_of(front.table[name]))
        for name in others[:MOST_COLUMNS]
    }
    row = None if design.row is None else design.row + 1
    left_out = len(others) - MOST_COLUMNS
    more = widgets.hint(f"And {left_out:,} more columns; export the design to see all.")
    return [widgets.facts({"Row": row} | values), more if left_out > 0 else None]


PARTS = (views, standing, details, columns)
