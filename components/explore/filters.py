"""Ranges typed into a form, which act as constraints."""

from typing import Any

import numpy as np

from components import widgets
from components.actions import Reply, Values, action
from components.context import Context
from components.panel import region
from engine.errors import SettingsError


@region(
    "filters",
    ["run", "ranges", "lasso", "state", "filter_column"],
    "Filters",
    "Ranges act as constraints: the front and the best design are found again within them.",
)
def filters(context: Context) -> Any:
    front, view = context.source.front, context.view
    extra = view.option("filter_column", "", ["", *front.numeric_columns])
    names = list(
        dict.fromkeys([*(measure.name for measure in front.objectives), *view.ranges, *filter(None, [extra])])
    )
    boxes = []
    for number, name in enumerate(names):
        for end, (words, limit) in enumerate(
            zip(
                (f"{front.measure(name).label}: from", "to"), view.ranges.get(name, (None, None)), strict=True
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
    others = {"": "Another column…"} | {name: front.measure(name).label for name in front.numeric_columns}
    buttons = widgets.row(
        widgets.action("Apply", "filter", {"columns": names}, changes=False, primary=True),
        widgets.setter("Clear all" + " and the loop" * bool(view.lasso), {"ranges": None, "lasso": None})
        if view.ranges or view.lasso
        else None,
        widgets.select("", "filter_column", others),
    )
    return widgets.form([widgets.grid(boxes), buttons], key=f"{names} {view.ranges}")


@action("filter", changes=False)
def apply_filters(context: Context, values: Values) -> Reply:
    ranges = {}
    for number, name in enumerate(values["columns"]):
        limits = [_limit(values, f"limit-{number}-{end}") for end in range(2)]
        if limits != [None, None]:
            ranges[name] = limits
    return Reply(patch={"ranges": ranges or None, "selected": None})


def _limit(values: Values, name: str) -> float | None:
    text = str(values.get(name, "")).strip()
    try:
        if not text or np.isfinite(float(text)):
            return float(text) if text else None
    except ValueError:
        pass
    raise SettingsError({name: f"{text!r:.40} is not a number. Write decimals with a point."})
