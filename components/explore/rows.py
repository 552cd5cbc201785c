"""Table: the designs as sortable rows, and the pinned ones side by side."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from dash import html

from paretoscope.components.core import keys, widgets
from paretoscope.components.core.cache import cached
from paretoscope.components.core.context import Context
from paretoscope.components.core.designs import Design, at_row
from paretoscope.components.core.legible import digits_of, short_labels
from paretoscope.components.core.panel import Answer, region
from paretoscope.components.core.view import Key, cleared
from paretoscope.components.explore.surface_controls import dominated_by_default
from paretoscope.engine.pareto.front import Front

PAGE_LENGTH = 20
MOST_COLUMNS = 30
MOST_LETTERS = 20
SORTED_BY = Key[str | None]("table_sort", None)
FALLING = Key[bool]("table_falling", False)
WITH_DOMINATED = Key[bool | None]("table_all", None)
FIRST_ROW = Key[int | None]("table_start", None)  # else the page follows the chosen design


@dataclass(frozen=True)
class Column:
    name: str
    label: str
    values: list[Any]  # of the designs on show; None where one lacks the column
    digits: int


@dataclass(frozen=True)
class TablePage:
    designs: list[Design]  # the chosen one is always there: in its place, or else first
    columns: list[Column]
    sorted_by: str
    falling: bool
    start: int  # the place of its first design among all that are listed
    count: int  # of those on this page
    total: int
    chosen: Design
    chosen_start: int | None  # that of the chosen design's page, if it is listed


@dataclass(frozen=True)
class Comparison:
    pins: list[Design]
    columns: list[Column]  # of the pins, and then of the chosen design


def _column_names(front: Front) -> list[str]:
    """The objectives first."""
    objectives = [measure.name for measure in front.objectives]
    others = [name for name in front.columns if name not in objectives]
    return [*objectives, *others][:MOST_COLUMNS]


def _columns(front: Front, designs: list[Design]) -> list[Column]:
    columns = []
    for name, label in short_labels(front, _column_names(front), MOST_LETTERS).items():
        values = [design[name] if name in design.alone.table else None for design in designs]
        columns.append(Column(name, label, values, digits_of(front.table[name])))
    return columns


@cached(4)
def _listed(front: Front, with_dominated: bool, sorted_by: str, falling: bool) -> np.ndarray:
    rows = np.flatnonzero(front.eligible) if with_dominated else front.optimal
    return rows[_sort_order(front.table[sorted_by][rows], falling)]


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
    with_dominated = view.choice(WITH_DOMINATED, (False, True), dominated_by_default(front))
    listed = _listed(front, with_dominated, sorted_by, view[FALLING])
    chosen = context.design
    chosen_start = next(map(_start_of_page, np.flatnonzero(listed == chosen.row).tolist()), None)

    wanted_start = view[FIRST_ROW]
    if wanted_start is None:
        wanted_start = chosen_start or 0
    start = max(0, min(wanted_start, _start_of_page(len(listed) - 1)))
    rows = listed[start : start + PAGE_LENGTH].tolist()
    designs = [at_row(context.source, row) for row in rows]
    if chosen.row not in rows:
        designs.insert(0, chosen)
    return TablePage(
        designs,
        _columns(front, designs),
        sorted_by=sorted_by,
        falling=view[FALLING],
        start=start,
        count=len(rows),
        total=len(listed),
        chosen=chosen,
        chosen_start=chosen_start,
    )


def draw_page(page: TablePage) -> list[Any]:
    headings = [_heading(page, column) for column in page.columns]
    lines = [_line(page, place) for place in range(len(page.designs))]
    return [widgets.table(["Row", *headings], lines), _pager(page)]


def _heading(page: TablePage, column: Column) -> html.Button:
    """A click sorts by the column, and a second one turns the order round."""
    words = column.label
    is_sorted = column.name == page.sorted_by
    if is_sorted:
        words += " ↓" if page.falling else " ↑"
    patch = SORTED_BY.to(column.name) | FALLING.to(is_sorted and not page.falling) | FIRST_ROW.to(0)
    return widgets.setter(words, patch, quiet=True, title=column.name)


def _line(page: TablePage, place: int) -> html.Tr:
    design = page.designs[place]
    select = keys.SELECTED.to(design.ref)
    number = html.Td(widgets.setter("–" if design.row is None else f"{design.row + 1:,}", select, quiet=True))
    cells = widgets.cells(widgets.shown(column.values[place], column.digits) for column in page.columns)
    css_class = widgets.css_classes(chosen=design.is_same_as(page.chosen))
    return html.Tr([number, *cells], className=css_class, **widgets.data_attributes(set=select))


def _pager(page: TablePage) -> html.Div:
    starts = {"Previous": page.start - PAGE_LENGTH, "Next": page.start + PAGE_LENGTH}
    buttons = [
        widgets.setter(words, FIRST_ROW.to(start), disabled=not 0 <= start < page.total)
        for words, start in starts.items()
    ]
    if page.chosen_start not in (None, page.start):
        buttons.append(widgets.setter("The chosen one", cleared(FIRST_ROW)))
    count = f"{page.start + 1:,} to {page.start + page.count:,} of {page.total:,}"
    return widgets.row(*buttons, widgets.hint(count if page.count else "No designs"))


def _controls(context: Context) -> list[Any]:
    by_default = dominated_by_default(context.source.front)
    return [widgets.switch("Dominated designs too", WITH_DOMINATED, by_default, also=cleared(FIRST_ROW))]


@region(
    "table",
    "Table of designs",
    "Click a heading to sort, and a row to choose it.",
    span=4,
    controls=_controls,
)
def table(context: Context) -> list[Any]:
    return draw_page(page_of(context))


def comparison_of(context: Context) -> Comparison:
    pins = context.pinned
    return Comparison(pins, _columns(context.source.front, [*pins, context.design]))


def draw_comparison(comparison: Comparison) -> html.Div:
    headings = []
    for number, pin in enumerate(comparison.pins, start=1):
        unpin = keys.PINS.to([other.ref for other in comparison.pins if other is not pin])
        headings.append(widgets.setter(f"Pin {number} ✕", unpin, quiet=True, title="Unpin"))
    lines = []
    for column in comparison.columns:
        values = [widgets.shown(value, column.digits) for value in column.values]
        lines.append(html.Tr(widgets.cells([column.label, *values])))
    return widgets.table(["", *headings, "This design"], lines)


@region("pinned", "Side by side", "Press Pin, beside “This design”, to keep a design here.")
def pinned(context: Context) -> Answer:
    comparison = comparison_of(context)
    note = "" if comparison.pins else "Press Pin to keep a design here."
    return Answer(children=draw_comparison(comparison), note=note)


PARTS = (SORTED_BY, FALLING, WITH_DOMINATED, FIRST_ROW, table, pinned)
