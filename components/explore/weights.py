"""What matters: the λ sliders' place in the page, and the data that `assets/weights.js` picks from."""

import base64
from dataclasses import dataclass
from typing import Any

import numpy as np
from dash import html

from paretoscope.components.core import keys, widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import Answer, region
from paretoscope.components.core.view import cleared
from paretoscope.engine.pareto.choice import Rule, terms
from paretoscope.engine.pareto.front import Measure

RULES = {"sum": "Sum", "chebyshev": "Chebyshev"}


@dataclass(frozen=True)
class Scaling:
    """How the formula under the sliders writes what a weight multiplies."""

    term: str  # {} stands for the objective's symbol
    explanation: str


RAW = Scaling("{}", "")
FROM_BEST = Scaling("Δ{}", "Δ is the distance from the best on the front.")
NORMALISED = Scaling("{}′", "A prime (′) runs from 0, the best on the front, to 1, the worst.")


def section(context: Context) -> html.Section:
    rule = widgets.choices("How to combine the objectives", keys.RULE, RULES, also=cleared(keys.SELECTED))
    start_afresh = cleared(keys.WEIGHTS, keys.SELECTED)
    normalise = widgets.switch("Normalise", keys.NORMALIZE, context.normalizes_by_default, also=start_afresh)
    options = widgets.row(rule, normalise, css_class="apart offstage")
    live = [
        html.Div(id="weights", className="live"),
        html.P(id="formula", className="live"),
        html.P(id="scaling", className="hint live"),
    ]
    sampling_slot = sampling.slot(eager=True, className="offstage")
    heading = widgets.row(html.H2("What matters"), sampling_slot, css_class="apart")
    return html.Section([heading, *live, options, front.slot(eager=True, hidden=True)])


@region("sampling")
def sampling(context: Context) -> list[html.Button]:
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
    designs = context.front
    normalize = context.normalize
    rule = context.view[keys.RULE]
    scaling = _scaling(normalize, rule)
    objectives = [
        {
            "name": measure.name,
            "label": measure.label,
            "most": limit,
            "term": scaling.term.format(_symbol(measure)),
            "negative": measure.maximise and scaling is RAW,
        }
        for measure, limit in zip(designs.objectives, context.weight_limits, strict=True)
    ]
    return {
        "objectives": objectives,
        "weights": context.opening_weights,
        "rule": rule,
        "scaling": scaling.explanation,
        "rows": _packed(designs.optimal),
        "terms": [_packed(column) for column in terms(designs, normalize, rule).T],
        "values": [_packed(designs.table[measure.name][designs.optimal]) for measure in designs.objectives],
    }


def _scaling(normalize: bool, rule: Rule) -> Scaling:
    if normalize:
        return NORMALISED
    return FROM_BEST if rule == "chebyshev" else RAW


def _symbol(measure: Measure) -> str:
    """A numbered column gets a letter, or it would read as a factor."""
    if measure.symbol:
        return measure.symbol
    return f"c{measure.name}" if measure.name.isdecimal() else measure.name


def _packed(values: np.ndarray) -> str:
    return base64.b64encode(values.astype("<f8").tobytes()).decode()


PARTS = (sampling, front)
