"""Table: the designs as sortable rows, and the pinned ones side by side."""

from typing import Any

import numpy as np
from dash import html

from paretoscope.components.core import widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import FRONT, region
from paretoscope.engine.pareto.front import Front

PAGE, MOST_COLUMNS = 12, 30


def _columns(front: Front) -> list[str]:
    return list(dict.fromkeys([*(measure.name for measure in front.objectives), *front.columns]))[
        :MOST_COLUMNS
    ]


@region(
    "table",
    [*FRONT, "row", "table_*"],
    "Designs",
    "Click a heading to sort, and a row to choose it.",
    span=4,
    controls=lambda _: [widgets.switch("Dominated designs too", "table_all", also={"table_start": None})],
)
def table(context: Context) -> list[Any]:
    front, view = context.front, context.view
    columns = _columns(front)
    column, falling = view.option("table_sort", columns[0], columns), view.option("table_falling", False)
    rows = np.flatnonzero(front.eligible) if view.option("table_all", False) else front.optimal
    rows = rows[np.argsort(front.table[column][rows], kind="stable")][:: -1 if falling else 1]
    start = max(0, min(view.option("table_start", 0), (len(rows) - 1) // PAGE * PAGE))
    chosen = context.row

    def heading(name: str) -> html.Button:
        arrow = (" ↓" if falling else " ↑") * (name == column)
        return widgets.setter(
            front.measure(name).label + arrow,
            {"table_sort": name, "table_falling": name == column and not falling, "table_start": None},
            quiet=True,
        )

    def line(row: int) -> html.Tr:
        number = html.Td(widgets.setter(f"{row + 1:,}", {"selected": row}, quiet=True))
        return html.Tr(
            [number, *widgets.cells(front.table[name][row] for name in columns)],
            className="chosen" * (row == chosen),
            **widgets.data_attributes(set={"selected": row}),
        )

    turns = {"Previous": start - PAGE, "Next": start + PAGE}
    if chosen in rows:
        turns["The chosen one"] = int(np.argmax(rows == chosen)) // PAGE * PAGE
    buttons = [
        widgets.setter(words, {"table_start": first}, disabled=not 0 <= first < len(rows))
        for words, first in turns.items()
    ]
    count = widgets.hint(f"{start + 1:,} to {min(start + PAGE, len(rows)):,} of {len(rows):,}")
    return [
        widgets.table(["Row", *map(heading, columns)], map(line, rows[start : start + PAGE].tolist())),
        widgets.row(*buttons, count),
    ]


@region(
    "pinned",
    [*FRONT, "row", "pins"],
    "Side by side",
    "Press Pin, beside “This design”, to keep a design here.",
)
def pinned(context: Context) -> Any:
    front, pins = context.front, [row for row in context.view.pins if row < len(context.front)]
    rows = [*pins, context.row]
    names = [
        widgets.setter(
            f"Pin {number + 1} ✕",
            {"pins": [other for other in pins if other != row] or None},
            quiet=True,
            title="Unpin",
        )
        for number, row in enumerate(pins)
    ]
    lines = [
        html.Tr(widgets.cells([front.measure(name).label, *front.table[name][rows]]))
        for name in _columns(front)
    ]
    return widgets.table(["", *names, "This design"], lines)


PANELS = (table, pinned)
