"""Ranges and conditions typed into a form, which act as constraints."""

import math
from dataclasses import dataclass

from dash import html

from paretoscope.components.core import keys, widgets
from paretoscope.components.core.actions import Reply, Values, action
from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import region
from paretoscope.components.core.view import Key, cleared
from paretoscope.components.explore.axes import column_labels
from paretoscope.engine.errors import SettingsError, UserError

ANOTHER_COLUMN = Key[str | None]("filter_column", None)


@dataclass(frozen=True)
class Range:
    column: str
    label: str
    least: float | None
    most: float | None


@dataclass(frozen=True)
class FilterForm:
    ranges: list[Range]  # of the objectives, of other columns that have one, and of one more if asked
    conditions: list[str]
    column_labels: dict[str, str]  # of all that could have a range
    is_filtered: bool


def form_of(context: Context) -> FilterForm:
    front = context.source.front
    limits = context.view[keys.RANGES]
    names = [*(measure.name for measure in front.objectives), *limits]
    if another := context.view.choice(ANOTHER_COLUMN, ["", *front.numeric_columns]):
        names.append(another)
    ranges = []
    for name in dict.fromkeys(names):
        least, most = limits.get(name, (None, None))
        ranges.append(Range(name, front.measure(name).label, least, most))
    return FilterForm(ranges, context.view[keys.WHERE], column_labels(front), context.is_filtered)


def draw_form(form: FilterForm) -> html.Div:
    boxes = []
    for number, limits in enumerate(form.ranges):
        least, most = _box_names(number)
        boxes.append(_limit_box(f"{limits.label}: from", least, limits.least, f"{limits.column}: least"))
        boxes.append(_limit_box("to", most, limits.most, f"{limits.column}: most"))
    example = "stress<=100, or material=steel"
    boxes.append(widgets.field("A condition", "condition", placeholder=example, css_class="wide"))

    columns = [limits.column for limits in form.ranges]
    clear = widgets.setter("Clear all", cleared(keys.WHERE, keys.RANGES, keys.LASSO))
    buttons = widgets.row(
        widgets.action("Apply", "filter", {"columns": columns}, changes=False, primary=True),
        clear if form.is_filtered else None,
        widgets.select("", ANOTHER_COLUMN, {"": "Another column…"} | form.column_labels),
    )
    parts = [widgets.grid(boxes), widgets.row(*_removers(form.conditions)), buttons]
    return widgets.form(parts, key=f"{form.ranges} {form.conditions}")  # a new key drops what was typed


def _box_names(number: int) -> tuple[str, str]:
    return f"limit-{number}-0", f"limit-{number}-1"


def _limit_box(words: str, name: str, limit: float | None, help: str) -> html.Label:
    return widgets.field(words, name, "" if limit is None else limit, placeholder="any", help=help)


def _removers(conditions: list[str]) -> list[html.Button]:
    buttons = []
    for condition in conditions:
        others = [other for other in conditions if other != condition]
        buttons.append(widgets.setter(f"{condition} ✕", keys.WHERE.to(others)))
    return buttons


@region(
    "filters",
    "Filters",
    "These act as constraints: the front and the best design are found again within them.",
)
def filters(context: Context) -> html.Div:
    return draw_form(form_of(context))


@action("filter", changes=False)
def apply_filters(context: Context, values: Values) -> Reply:
    ranges: keys.Ranges = {}
    for number, column in enumerate(values["columns"]):
        least, most = (_typed_limit(values, name) for name in _box_names(number))
        if least is not None or most is not None:
            ranges[column] = (least, most)
    conditions = context.view[keys.WHERE]
    if condition := str(values.get("condition", "")).strip():
        try:
            context.source.front.where(condition)
        except UserError as error:
            raise SettingsError({"condition": str(error)}) from None
        if condition not in conditions:
            conditions = [*conditions, condition]
    return Reply(patch=keys.RANGES.to(ranges) | keys.WHERE.to(conditions) | cleared(keys.SELECTED))


def _typed_limit(values: Values, name: str) -> float | None:
    text = str(values.get(name, "")).strip()
    if not text:
        return None
    try:
        limit = float(text)
    except ValueError:
        limit = math.nan
    if not math.isfinite(limit):
        raise SettingsError({name: f"{text!r:.40} is not a number. Write decimals with a point."})
    return limit


PARTS = (ANOTHER_COLUMN, filters, apply_filters)
