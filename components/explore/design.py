"""This design: its objectives, its other columns, and what its model shows of it."""

from typing import Any

import numpy as np
from dash import html

from components import widgets
from components.context import Context
from components.models import views_of
from components.panel import DESIGN, Answer, region
from components.view import MOST_PINS
from engine.errors import UserError

MOST_COLUMNS = 60


def rail(context: Context) -> html.Aside:
    heading = widgets.row(
        html.H2(["This design ", html.Small(id="chosen-by", className="live offstage")]),
        details.slot(eager=True),
        look="apart",
    )
    own = views_of(context.model_name).design or [columns]
    parts = [panel.card(context) if panel.plot else panel.slot(eager=True) for panel in own]
    return html.Aside([heading, html.Div(id="numbers", className="live"), *parts], className="rail design")


@region("details", [*DESIGN, "pins"])
def details(context: Context) -> Answer:
    """The pin button; and all of the design's numbers, for markers on axes that are not objectives."""
    try:
        front, row, pins = context.front, context.row, context.view.pins
    except UserError:  # the cards below say why
        return Answer(children=[])
    values = {
        name: float(value) for name in front.numeric_columns if np.isfinite(value := front.table[name][row])
    }
    patch: dict[str, Any] = {
        "pins": [pin for pin in pins if pin != row] or None if row in pins else [*pins, row][-MOST_PINS:]
    }
    button = widgets.setter(
        "Unpin" if row in pins else "Pin",
        patch,
        look="offstage",
        title="Pinned designs are compared under Table",
    )
    return Answer(children=button, extra={"design": {"row": row, "values": values}})


@region("columns", DESIGN)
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
