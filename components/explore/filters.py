"""Ranges and conditions typed into a form, which act as constraints."""

from typing import Any

import numpy as np

from paretoscope.components.core import keys, widgets
from paretoscope.components.core.actions import Reply, Values, action
from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import region
from paretoscope.components.core.view import Key, cleared
from paretoscope.engine.errors import SettingsError, UserError

ANOTHER_COLUMN = Key[str | None]("filter_column", None)


@region(
    "filters",
    "Filters",
    "These act as constraints: the front and the best design are found again within them.",
)
def filters(context: Context) -> Any:
    front, view = context.source.front, context.view
    extra = view.choice(ANOTHER_COLUMN, ["", *front.numeric_columns])
    names = list(
        dict.fromkeys(
            [*(measure.name for measure in front.objectives), *view[keys.RANGES], *filter(None, [extra])]
        )
    )
    boxes = []
    for number, name in enumerate(names):
        for end, (words, limit) in enumerate(
            zip(
                (f"{front.measure(name).label}: from", "to"),
                view[keys.RANGES].get(name, (None, None)),
                strict=True,
            )
        ):
            boxes.append(
                widgets.field(
                    words,
                    f"limit-{number}-{end}",
                    "" if limit is None else limit,
                    placeholder="any",
                    help=f"{name}: {('least', 'most')[end]}",
                )
            )
    boxes.append(
        widgets.field(
            "A condition", "condition", placeholder="stress<=100, or material=steel", css_class="wide"
        )
    )
    others = {"": "Another column…"} | {name: front.measure(name).label for name in front.numeric_columns}
    clear = widgets.setter("Clear all", cleared(keys.WHERE, keys.RANGES, keys.LASSO))
    buttons = widgets.row(
        widgets.action("Apply", "filter", {"columns": names}, changes=False, primary=True),
        clear if context.is_filtered else None,
        widgets.select("", ANOTHER_COLUMN, others),
    )
    parts = [widgets.grid(boxes), widgets.row(*_removers(view[keys.WHERE])), buttons]
    return widgets.form(parts, key=f"{names} {view[keys.RANGES]} {view[keys.WHERE]}")


def _removers(conditions: list[str]) -> list[Any]:
    return [
        widgets.setter(f"{condition} ✕", keys.WHERE.to([other for other in conditions if other != condition]))
        for condition in conditions
    ]


@action("filter", changes=False)
def apply_filters(context: Context, values: Values) -> Reply:
    ranges = {}
    for number, name in enumerate(values["columns"]):
        limits = [_limit(values, f"limit-{number}-{end}") for end in range(2)]
        if limits != [None, None]:
            ranges[name] = limits
    conditions = context.view[keys.WHERE]
    if condition := str(values.get("condition", "")).strip():
        try:
            context.source.front.where(condition)
        except UserError as error:
            raise SettingsError({"condition": str(error)}) from None
        conditions = list(dict.fromkeys([*conditions, condition]))
    return Reply(patch={"ranges": ranges or None, "where": conditions or None, "selected": None})


def _limit(values: Values, name: str) -> float | None:
    text = str(values.get(name, "")).strip()
    try:
        if not text or np.isfinite(float(text)):
            return float(text) if text else None
    except ValueError:
        pass
    raise SettingsError({name: f"{text!r:.40} is not a number. Write decimals with a point."})


PARTS = (ANOTHER_COLUMN, filters, apply_filters)
