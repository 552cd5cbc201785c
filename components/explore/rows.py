"""Table: the designs as sortable rows, and the pinned ones side by side."""

from typing import Any

import numpy as np
from dash import html

from paretoscope.components.core import keys, widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import region
from paretoscope.components.core.view import Key, cleared
from paretoscope.engine.pareto.front import Front

PAGE, MOST_COLUMNS = 12, 30
SORTED_BY = Key[str | None]("table_sort", None)
FALLING = Key[bool]("table_falling", False)
WITH_DOMINATED = Key[bool]("table_all", False)
FIRST_ROW = Key[int]("table_start", 0)


def _columns(front: Front) -> list[str]:
    return list(dict.fromkeys([*(measure.name for measure in front.objectives), *front.columns]))[
        :MOST_COLUMNS
    ]


@region(
    "table",
    "Designs",
    "Click a heading to sort, and a row to choose it.",
    span=4,
    controls=lambda _: [widgets.switch("Dominated designs too", WITH_DOMINATED, also=cleared(FIRST_ROW))],
)
def table(context: Context) -> list[Any]:
    front, view = context.front, context.view
    columns = _columns(front)
    column, falling = view.choice(SORTED_BY, columns), view[FALLING]
    rows = np.flatnonzero(front.eligible) if view[WITH_DOMINATED] else front.optimal
    rows = rows[np.argsort(front.table[column][rows], kind="stable")][:: -1 if falling else 1]
    start = max(0, min(view[FIRST_ROW], (len(rows) - 1) // PAGE * PAGE))
    chosen = context.row

    def heading(name: str) -> html.Button:
        arrow = (" ↓" if falling else " ↑") * (name == column)
        return widgets.setter(
            front.measure(name).label + arrow,
            SORTED_BY.to(name) | FALLING.to(name == column and not falling) | cleared(FIRST_ROW),
            quiet=True,
        )

    def line(row: int) -> html.Tr:
        number = html.Td(widgets.setter(f"{row + 1:,}", keys.SELECTED.to(row), quiet=True))
        return html.Tr(
            [number, *widgets.cells(front.table[name][row] for name in columns)],
            className="chosen" * (row == chosen),
            **widgets.data_attributes(set=keys.SELECTED.to(row)),
        )

    turns = {"Previous": start - PAGE, "Next": start + PAGE}
    if chosen in rows:
        turns["The chosen one"] = int(np.argmax(rows == chosen)) // PAGE * PAGE
    buttons = [
        widgets.setter(words, FIRST_ROW.to(first), disabled=not 0 <= first < len(rows))
        for words, first in turns.items()
    ]
    count = widgets.hint(f"{start + 1:,} to {min(start + PAGE, len(rows)):,} of {len(rows):,}")
    return [
        widgets.table(["Row", *map(heading, columns)], map(line, rows[start : start + PAGE].tolist())),
        widgets.row(*buttons, count),
    ]


@region(
    "pinned",
    "Side by side",
    "Press Pin, beside “This design”, to keep a design here.",
)
def pinned(context: Context) -> Any:
    front, pins = context.front, [row for row in context.view[keys.PINS] if row < len(context.front)]
    rows = [*pins, context.row]
    names = [
        widgets.setter(
            f"Pin {number + 1} ✕",
            keys.PINS.to([other for other in pins if other != row]),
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
PARTS = (SORTED_BY, FALLING, WITH_DOMINATED, FIRST_ROW, *PANELS)
