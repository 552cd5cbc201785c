"""Table: the designs as sortable rows, and the pinned ones side by side."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from dash import html

from paretoscope.components.core import keys, widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import region
from paretoscope.components.core.view import Key, cleared
from paretoscope.engine.pareto.front import Front

PAGE_LENGTH = 12
MOST_COLUMNS = 30
SORTED_BY = Key[str | None]("table_sort", None)
FALLING = Key[bool]("table_falling", False)
WITH_DOMINATED = Key[bool]("table_all", False)
FIRST_ROW = Key[int]("table_start", 0)


@dataclass(frozen=True)
class Column:
    name: str
    label: str
    values: np.ndarray  # of the designs on show


@dataclass(frozen=True)
class TablePage:
    rows: list[int]
    columns: list[Column]
    sorted_by: str
    falling: bool
    start: int  # the place of its first design among all that are listed
    total: int
    chosen: int
    chosen_start: int | None  # that of the chosen design's page, if it is listed


@dataclass(frozen=True)
class Comparison:
    pins: list[int]
    columns: list[Column]  # of the pins, and then of the chosen design


def _column_names(front: Front) -> list[str]:
    """The objectives first."""
    objectives = [measure.name for measure in front.objectives]
    others = [name for name in front.columns if name not in objectives]
    return [*objectives, *others][:MOST_COLUMNS]


def _columns(front: Front, rows: list[int]) -> list[Column]:
    return [Column(name, front.measure(name).label, front.table[name][rows]) for name in _column_names(front)]


def _sort_order(values: np.ndarray, falling: bool) -> np.ndarray:
    """Missing numbers come last in either direction."""
    order = np.argsort(values, kind="stable")
    if not falling:
        return order
    missing = np.count_nonzero(np.isnan(values)) if values.dtype.kind == "f" else 0
    return np.roll(order[::-1], -missing)


def _start_of_page(place: int) -> int:
    return place // PAGE_LENGTH * PAGE_LENGTH


def page_of(context: Context) -> TablePage:
    front = context.front
    view = context.view
    sorted_by = view.choice(SORTED_BY, _column_names(front))
    listed = np.flatnonzero(front.eligible) if view[WITH_DOMINATED] else front.optimal
    listed = listed[_sort_order(front.table[sorted_by][listed], view[FALLING])]

    last_start = _start_of_page(len(listed) - 1)
    start = max(0, min(view[FIRST_ROW], last_start))
    rows = listed[start : start + PAGE_LENGTH].tolist()
    chosen = context.row
    chosen_places = np.flatnonzero(listed == chosen).tolist()
    return TablePage(
        rows,
        _columns(front, rows),
        sorted_by=sorted_by,
        falling=view[FALLING],
        start=start,
        total=len(listed),
        chosen=chosen,
        chosen_start=_start_of_page(chosen_places[0]) if chosen_places else None,
    )


def draw_page(page: TablePage) -> list[Any]:
    headings = [_heading(page, column) for column in page.columns]
    lines = [_line(page, place) for place in range(len(page.rows))]
    return [widgets.table(["Row", *headings], lines), _pager(page)]


def _heading(page: TablePage, column: Column) -> html.Button:
    """A click sorts by the column, and a second one turns the order round."""
    words = column.label
    is_sorted = column.name == page.sorted_by
    if is_sorted:
        words += " ↓" if page.falling else " ↑"
    patch = SORTED_BY.to(column.name) | FALLING.to(is_sorted and not page.falling) | cleared(FIRST_ROW)
    return widgets.setter(words, patch, quiet=True)


def _line(page: TablePage, place: int) -> html.Tr:
    row = page.rows[place]
    select = keys.SELECTED.to(row)
    number = html.Td(widgets.setter(f"{row + 1:,}", select, quiet=True))
    cells = widgets.cells(column.values[place] for column in page.columns)
    css_class = widgets.css_classes(chosen=row == page.chosen)
    return html.Tr([number, *cells], className=css_class, **widgets.data_attributes(set=select))


def _pager(page: TablePage) -> html.Div:
    starts = {"Previous": page.start - PAGE_LENGTH, "Next": page.start + PAGE_LENGTH}
    if page.chosen_start is not None:
        starts["The chosen one"] = page.chosen_start
    buttons = [
        widgets.setter(words, FIRST_ROW.to(start), disabled=not 0 <= start < page.total)
        for words, start in starts.items()
    ]
    end = page.start + len(page.rows)
    count = f"{page.start + 1:,} to {end:,} of {page.total:,}" if page.rows else "No designs"
    return widgets.row(*buttons, widgets.hint(count))


def _controls(context: Context) -> list[Any]:
    return [widgets.switch("Dominated designs too", WITH_DOMINATED, also=cleared(FIRST_ROW))]


@region("table", "Designs", "Click a heading to sort, and a row to choose it.", span=4, controls=_controls)
def table(context: Context) -> list[Any]:
    return draw_page(page_of(context))


def comparison_of(context: Context) -> Comparison:
    front = context.source.front
    pins = [row for row in context.view[keys.PINS] if row < len(front)]
    return Comparison(pins, _columns(front, [*pins, context.row]))


def draw_comparison(comparison: Comparison) -> html.Div:
    headings = []
    for number, row in enumerate(comparison.pins, start=1):
        unpin = keys.PINS.to([other for other in comparison.pins if other != row])
        headings.append(widgets.setter(f"Pin {number} ✕", unpin, quiet=True, title="Unpin"))
    lines = [html.Tr(widgets.cells([column.label, *column.values])) for column in comparison.columns]
    return widgets.table(["", *headings, "This design"], lines)


@region("pinned", "Side by side", "Press Pin, beside “This design”, to keep a design here.")
def pinned(context: Context) -> html.Div:
    return draw_comparison(comparison_of(context))


PANELS = (table, pinned)
PARTS = (SORTED_BY, FALLING, WITH_DOMINATED, FIRST_ROW, *PANELS)
