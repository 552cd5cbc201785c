"""This design: its objectives, its other columns, and what its model shows of it."""

from typing import Any

import numpy as np
from dash import html

from paretoscope.components.core import keys, widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import Answer, region
from paretoscope.engine.errors import UserError
from paretoscope.engine.pareto.front import Front

MOST_COLUMNS = 60


def rail(context: Context) -> html.Aside:
    heading = widgets.row(
        html.H2(["This design ", html.Small(id="chosen-by", className="live offstage")]),
        details.slot(eager=True),
        css_class="apart",
    )
    panels = context.model_views.design or [columns]
    parts = [panel.card(context) if panel.is_plot else panel.slot(eager=True) for panel in panels]
    numbers = html.Div(id="numbers", className="live")
    return html.Aside([heading, numbers, exclusion.slot(eager=True), *parts], className="rail design")


@region("exclusion")
def exclusion(context: Context) -> list[html.P]:
    """A clicked design may be one that can never win."""
    if context.view[keys.SELECTED] is None:
        return []
    reason = context.front.exclusion_of(context.row)
    return [html.P(f"Excluded: {reason}.", className="complaint")] if reason else []


@region("details")
def details(context: Context) -> Answer:
    """The pin button; and all of the design's numbers, for markers on axes that are not objectives."""
    try:
        front = context.source.front
        row = context.row
        pins = context.view[keys.PINS]
    except UserError:  # the cards below say why
        return Answer(children=[])
    return Answer(children=_pin_button(row, pins), extra={"design": _numbers_of(front, row)})


def _pin_button(row: int, pins: list[int]) -> html.Button:
    if row in pins:
        words = "Unpin"
        after = [pin for pin in pins if pin != row]
    else:
        words = "Pin"
        after = [*pins, row][-keys.MOST_PINS :]  # the oldest makes room
    title = "Pinned designs are compared under Table"
    return widgets.setter(words, keys.PINS.to(after), css_class="offstage", title=title)


def _numbers_of(front: Front, row: int) -> dict[str, Any]:
    """What `scope.describe` takes."""
    values = {name: float(front.table[name][row]) for name in front.numeric_columns}
    return {"row": row, "values": {name: value for name, value in values.items() if np.isfinite(value)}}


@region("columns")
def columns(context: Context) -> list[Any]:
    """The columns that are not objectives, for a front whose model has no views of a design."""
    front = context.source.front
    row = context.row
    objectives = {measure.name for measure in front.objectives}
    others = [name for name in front.columns if name not in objectives]
    values = {front.measure(name).label: front.table[name][row] for name in others[:MOST_COLUMNS]}
    left_out = len(others) - MOST_COLUMNS
    more = widgets.hint(f"And {left_out:,} more columns; export the design to see all.")
    return [widgets.facts({"Row": row + 1} | values), more if left_out > 0 else None]


PARTS = (exclusion, details, columns)
