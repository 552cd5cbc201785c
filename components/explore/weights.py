"""What matters: the λ sliders' place in the page, and the data that `assets/weights.js` picks from."""

import base64
from typing import Any

import numpy as np
from dash import html

from paretoscope.components.core import keys, widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import Answer, region
from paretoscope.components.core.view import cleared
from paretoscope.engine.pareto.choice import terms
from paretoscope.engine.pareto.front import Measure

RULES = {"sum": "Sum", "chebyshev": "Chebyshev"}


def section(context: Context) -> html.Section:
    options = widgets.row(
        widgets.choices("How to combine the objectives", keys.RULE, RULES, also=cleared(keys.SELECTED)),
        widgets.switch(
            "Normalise",
            keys.NORMALIZE,
            context.normalizes_by_default,
            also=cleared(keys.WEIGHTS, keys.SELECTED),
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


@region("sampling")
def sampling(context: Context) -> list[Any]:
    """A switch between exact scores and the search's own, where the generation on show has both."""
    if context.what_if or not _has_two_scores(context):
        return []
    return [widgets.switch("Sampled", keys.SAMPLED, also=cleared(keys.SELECTED))]


def _has_two_scores(context: Context) -> bool:
    if not context.model_class or not context.run.version():
        return False
    context.view.watch(keys.FRAME)
    exact = context.unwatched(keys.SAMPLED.to(False)).on_show.front
    sampled = context.unwatched(keys.SAMPLED.to(True)).on_show.front
    return sampled.sampled and not exact.sampled


@region("front")
def front(context: Context) -> Answer:
    return Answer(extra={"front": front_data(context)})


def front_data(context: Context) -> dict[str, Any]:
    """Every optimal design, however few are drawn, at full precision."""
    designs, normalize, rule = context.front, context.normalize, context.view[keys.RULE]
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


PARTS = (sampling, front)
