"""This design: its objectives, its other columns, and what its model shows of it."""

from collections.abc import Iterable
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
    own = context.model_views.design or [columns]
    parts = [panel.card(context) if panel.is_plot else panel.slot(eager=True) for panel in own]
    numbers = html.Div(id="numbers", className="live")
    return html.Aside([heading, numbers, exclusion.slot(eager=True), *parts], className="rail design")


@region("exclusion")
def exclusion(context: Context) -> list[Any]:
    """A clicked design may be one that can never win."""
    reason = None if context.view[keys.SELECTED] is None else context.front.exclusion_of(context.row)
    return [html.P(f"Excluded: {reason}.", className="complaint")] if reason else []


@region("details")
def details(context: Context) -> Answer:
    """The pin button; and all of the design's numbers, for markers on axes that are not objectives."""
    try:
        front, row, pins = context.front, context.row, context.view[keys.PINS]
    except UserError:  # the cards below say why
        return Answer(children=[])
    if row in pins:
        patch = keys.PINS.to([pin for pin in pins if pin != row])
    else:
        patch = keys.PINS.to([*pins, row][-keys.MOST_PINS :])
    button = widgets.setter(
        "Unpin" if row in pins else "Pin",
        patch,
        css_class="offstage",
        title="Pinned designs are compared under Table",
    )
    return Answer(children=button, extra={"design": described(front, row, front.numeric_columns)})


def described(front: Front, row: int, columns: Iterable[str]) -> dict[str, Any]:
    """What `scope.describe` takes."""
    values = {name: float(front.table[name][row]) for name in columns}
    return {"row": row, "values": {name: value for name, value in values.items() if np.isfinite(value)}}


@region("columns")
def columns(context: Context) -> list[Any]:
    front, row = context.front, context.row
    objectives = {measure.name for measure in front.objectives}
    others = [name for name in front.columns if name not in objectives]
    values = {"Row": row + 1} | {
        front.measure(name).label: front.table[name][row] for name in others[:MOST_COLUMNS]
    }
    more = (
        widgets.hint(f"And {len(others) - MOST_COLUMNS:,} more columns; export the design to see all.")
        if len(others) > MOST_COLUMNS
        else None
    )
    return [widgets.facts(values), more]


PARTS = (exclusion, details, columns)
