"""What matters: the λ sliders' place in the page, and the data that `assets/weights.js` picks from."""

import base64
from dataclasses import dataclass
from typing import Any

import numpy as np
from dash import html

from paretoscope.components.core import keys, weighting, widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.legible import digits_of, unmistakable
from paretoscope.components.core.panel import Answer, region
from paretoscope.components.core.view import cleared
from paretoscope.engine.pareto.choice import Rule
from paretoscope.engine.pareto.front import Measure

MOST_SENT = 800_000  # numbers, which take 8.5 MB
LETTERS_IN_SIGHT = 14  # of a label beside a slider
MOST_FORMULA_LETTERS = 48
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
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
    options = widgets.row(rule, normalise, css_class="rules offstage")
    live = [
        html.Div(id="weights", className="live"),
        html.P(id="formula", className="live"),
        html.P(id="scaling", className="hint live"),
    ]
    sampling_slot = sampling.slot(eager=True, className="offstage")
    heading = widgets.row(html.H2("What matters"), sampling_slot, css_class="apart")
    return html.Section(
        [heading, *live, options, front.slot(eager=True, hidden=True, **widgets.data_attributes(leads=""))]
    )


@region("sampling")
def sampling(context: Context) -> list[html.Button]:
    """A switch between exact scores and the search's own, where the generation on show has both."""
    is_exact = bool(context.what_if) or context.view[keys.BEST_KNOWN]
    if is_exact or not _has_two_scores(context):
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
    """Of a front that is too large to send, the browser gets the winner alone, anew for each drag."""
    designs = context.front
    is_too_large = len(designs.optimal) * (1 + 2 * len(designs.objectives)) > MOST_SENT
    return Answer(extra={"front": front_data(context, only_winner=is_too_large)})


def front_data(context: Context, only_winner: bool = False) -> dict[str, Any]:
    """The optimal designs, however few are drawn, at full precision."""
    designs = context.front
    normalize = context.normalize
    rule = context.view[keys.RULE]
    scaling = _scaling(normalize, rule)
    places: slice | list[int] = slice(None)
    if only_winner:
        winner = weighting.winner(designs, tuple(context.weights), normalize, rule)
        places = [int(np.searchsorted(designs.optimal, winner))]
    rows = designs.optimal[places]
    measures = designs.objectives
    labels = unmistakable([measure.label for measure in measures], LETTERS_IN_SIGHT)
    objectives = [
        {
            "name": measure.name,
            "label": measure.label,
            "short": label,
            "digits": digits_of(designs.table[measure.name]),
            "most": limit,
            "term": scaling.term.format(symbol),
            "negative": measure.maximise and scaling is RAW,
        }
        for measure, label, symbol, limit in zip(
            measures, labels, _symbols(measures), context.weight_limits, strict=True
        )
    ]
    population = context.source.population
    return {
        "objectives": objectives,
        "weights": context.opening_weights,
        "rule": rule,
        "scaling": scaling.explanation,
        "population": population and str(population),
        "rows": _packed(rows),
        "terms": [_packed(column) for column in weighting.terms(designs, normalize, rule)[places].T],
        "values": [_packed(designs.table[measure.name][rows]) for measure in designs.objectives],
    }


def _scaling(normalize: bool, rule: Rule) -> Scaling:
    if normalize:
        return NORMALISED
    return FROM_BEST if rule == "chebyshev" else RAW


def _symbols(measures: tuple[Measure, ...]) -> list[str]:
    """Names that are long, or would read as factors, give way to the numbers of their sliders."""
    names = [measure.symbol or measure.name for measure in measures]
    if sum(map(len, names)) <= MOST_FORMULA_LETTERS and not any(map(str.isdecimal, names)):
        return names
    return [f"f{number}".translate(SUBSCRIPTS) for number in range(1, len(names) + 1)]


def _packed(values: np.ndarray) -> str:
    return base64.b64encode(values.astype("<f8").tobytes()).decode()


PARTS = (sampling, front)
