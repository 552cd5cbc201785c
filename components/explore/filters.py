"""The form for ranges and conditions, which act as constraints."""

import math
from dataclasses import dataclass

from dash import html

from paretoscope.components.core import filtering, keys, widgets
from paretoscope.components.core.actions import Reply, Values, action
from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import Answer, identity_of, region
from paretoscope.components.core.view import Key, cleared
from paretoscope.components.explore.axes import column_labels, commonest
from paretoscope.components.running.forms import typed_in
from paretoscope.engine.errors import SettingsError, UserError

MORE_COLUMNS = Key[list[str]]("filter_columns", [], "visit")
ANOTHER_COLUMN = Key[str]("filter_column", "", "visit")  # the menu's own, which is never set
FORM = "filters"
MOST_TEXTS = 100  # in a menu


@dataclass(frozen=True)
class Range:
    column: str
    label: str
    least: float | None
    most: float | None


@dataclass(frozen=True)
class TextChoice:
    column: str
    label: str
    texts: list[str]


@dataclass(frozen=True)
class FilterForm:
    """It has the objectives, the columns that have a range, and those that the user has added."""

    ranges: list[Range]
    choices: list[TextChoice]
    added: list[str]
    addable: dict[str, str]  # labels, by column
    has_filters: bool


def form_of(context: Context) -> FilterForm:
    front = context.source.front
    limits = context.view[keys.RANGES]
    added = context.view[MORE_COLUMNS]
    wanted = dict.fromkeys([*(measure.name for measure in front.objectives), *limits, *added])
    labels = column_labels(front, with_text=True)
    numeric = front.numeric_columns
    return FilterForm(
        ranges=[
            Range(name, labels[name], *limits.get(name, (None, None))) for name in wanted if name in numeric
        ],
        choices=[
            TextChoice(name, labels[name], sorted(commonest(front.table[name], MOST_TEXTS)))
            for name in wanted
            if name in labels and name not in numeric
        ],
        added=added,
        addable={name: label for name, label in labels.items() if name not in wanted},
        has_filters=bool(filtering.filters_in(context.view)),
    )


def draw_form(form: FilterForm, typed: dict[str, str]) -> html.Div:
    def box(words: str, name: str, limit: float | None, help: str) -> html.Label:
        value = typed.get(name, "" if limit is None else str(limit).removesuffix(".0"))
        return widgets.field(words, name, value, placeholder="any", help=help)

    boxes = []
    for limits in form.ranges:
        boxes.append(box(f"{limits.label}: from", f"from {limits.column}", limits.least, limits.label))
        boxes.append(box("to", f"to {limits.column}", limits.most, f"{limits.label}: to"))
    for choice in form.choices:
        name = f"is {choice.column}"
        options = {"": "any"} | {text: text for text in choice.texts}
        boxes.append(widgets.field(choice.label, name, typed.get(name, ""), options, css_class="wide"))
    example = "stress<=100, or material=steel"
    condition = typed.get("condition", "")
    boxes.append(widgets.field("A condition", "condition", condition, placeholder=example, css_class="wide"))

    clear = widgets.setter("Clear all", cleared(keys.WHERE, keys.RANGES, keys.LASSO))
    buttons = widgets.row(
        widgets.action("Apply", "filter", changes=False, primary=True),
        clear if form.has_filters else None,
        _adder(form) if form.addable else None,
    )
    return widgets.form([widgets.grid(boxes), buttons], keeps=FORM)


def _adder(form: FilterForm) -> html.Label:
    patches = {name: MORE_COLUMNS.to([*form.added, name]) | cleared(ANOTHER_COLUMN) for name in form.addable}
    options = {"": "Another column…"} | form.addable
    return widgets.select("", ANOTHER_COLUMN, options, also_by_option=patches, label="Another column")


@region("filters")
def filters(context: Context) -> Answer:
    form = form_of(context)
    identity = identity_of([str(form), context.view[keys.WHERE]])  # without what is being typed
    return Answer(children=html.Div(draw_form(form, typed_in(context, FORM)), id=identity), identity=identity)


def menu() -> html.Div:
    hint = widgets.hint("Filters are constraints: the front and the best design are found again within them.")
    return html.Div(widgets.menu("Filter", [hint, filters.slot()]), className="offstage")


@action("filter", changes=False)
def apply_filters(context: Context, values: Values) -> Reply:
    """A range that the form does not show, since it is set aside, stays."""
    ranges = dict(context.view[keys.RANGES])
    conditions = list(context.view[keys.WHERE])
    for name, value in values.items():
        kind, _, column = name.partition(" ")
        if kind == "from":
            ranges[column] = _typed_range(values, column)
        elif kind == "is" and value:
            conditions.append(_tested(f"{column} = {_quoted(value)}", name, context))
    if condition := str(values.get("condition", "")).strip():
        conditions.append(_tested(condition, "condition", context))
    patch = keys.RANGES.to({column: ends for column, ends in ranges.items() if ends != (None, None)})
    patch |= keys.WHERE.to(list(dict.fromkeys(conditions)))
    other_forms = {form: fields for form, fields in context.view[keys.TYPED].items() if form != FORM}
    return Reply(patch=patch | keys.TYPED.to(other_forms) | cleared(keys.SELECTED))


def _quoted(text: str) -> str:
    return text if text.isalnum() else f'"{text}"'


def _tested(condition: str, field: str, context: Context) -> str:
    try:
        context.source.front.where(condition)
    except UserError as error:
        raise SettingsError({field: str(error)}) from None
    return condition


def _typed_range(values: Values, column: str) -> tuple[float | None, float | None]:
    least = _typed_limit(values, f"from {column}")
    most = _typed_limit(values, f"to {column}")
    if least is not None and most is not None and least > most:
        words = f"The range of {column} is reversed: {least:g} is more than {most:g}."
        raise SettingsError({f"from {column}": words})
    return least, most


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


PARTS = (MORE_COLUMNS, ANOTHER_COLUMN, filters, apply_filters)
