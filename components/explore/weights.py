"""What matters: the λ sliders' place in the page, and the data that `assets/weights.js` picks from."""

import base64
from typing import Any

import numpy as np
from dash import html

from paretoscope.components.core import widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import WEIGHTED, Answer, region
from paretoscope.engine.pareto.choice import terms
from paretoscope.engine.pareto.front import Measure

RULES = {"sum": "Sum", "chebyshev": "Chebyshev"}


def section(context: Context) -> html.Section:
    options = widgets.row(
        widgets.choices("How to combine the objectives", "rule", RULES, also={"selected": None}),
        widgets.switch(
            "Normalise", "normalize", context.normalizes_by_default, also={"weights": None, "selected": None}
        ),
        css_class="apart offstage",
    )
    live = [
        html.Div(id="weights", className="live"),
        html.P(id="formula", className="live"),
        html.P(id="scaling", className="hint live"),
    ]
    heading = widgets.row(
        html.H2("What matters"), sampling.slot(eager=True, className="offstage"), css_class="apart"
    )
    return html.Section([heading, *live, options, front.slot(eager=True, hidden=True)])


@region("sampling", ["run", "state", "frame", "if_*"])
def sampling(context: Context) -> list[Any]:
    """A switch between exact scores and the search's own, where the generation on show has both."""
    if context.view.what_if or not context.has_two_scores:
        return []
    return [widgets.switch("Sampled", "sampled", also={"selected": None})]


@region("front", WEIGHTED)
def front(context: Context) -> Answer:
    return Answer(extra={"front": front_data(context)})


def front_data(context: Context) -> dict[str, Any]:
    """Every optimal design, however few are drawn, at full precision."""
    designs, normalize, rule = context.front, context.normalize, context.view.rule
    from_best = normalize or rule == "chebyshev"
    objectives = [
        {
            "name": measure.name,
            "label": measure.label,
            "most": most,
            "term": _term(measure, normalize, from_best),
            "negative": measure.maximise and not from_best,
        }
        for measure, most in zip(designs.objectives, context.weight_limits, strict=True)
    ]
    scaling = (
        "A prime (′) runs from 0, the best on the front, to 1, the worst."
        if normalize
        else "Δ is the distance from the best on the front."
        if from_best
        else ""
    )
    return {
        "objectives": objectives,
        "weights": context.opening_weights,
        "rule": rule,
        "scaling": scaling,
        "rows": _packed(designs.optimal),
        "terms": [_packed(column) for column in terms(designs, normalize, rule).T],
        "values": [_packed(designs.table[measure.name][designs.optimal]) for measure in designs.objectives],
    }


def _term(measure: Measure, normalize: bool, from_best: bool) -> str:
    name = measure.symbol or (f"c{measure.name}" if measure.name.isdecimal() else measure.name)
    return f"{name}′" if normalize else f"Δ{name}" if from_best else name


def _packed(values: np.ndarray) -> str:
    return base64.b64encode(values.astype("<f8").tobytes()).decode()
