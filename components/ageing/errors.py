"""The chosen network's errors: over its whole life, and at each age."""

from dataclasses import dataclass

import numpy as np
from dash import html

from paretoscope.components.ageing.chosen import CRITICAL, Network, chosen_network, settings_of
from paretoscope.components.core import figures, widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Figure
from paretoscope.components.core.model_views import Edited
from paretoscope.components.core.panel import panel, region
from paretoscope.components.core.theme import Palette
from paretoscope.engine.ageing import exact
from paretoscope.engine.ageing.model import AgeingModel
from paretoscope.engine.ageing.settings import AgeingSettings
from paretoscope.engine.table import Table
from paretoscope.engine.words import counted

CURVE_STEPS = 120


def with_cuts(context: Context) -> Edited | None:
    """The chosen design without the links that the user has cut, scored exactly; None if there are none."""
    network = chosen_network(context)
    if not network.cuts:
        return None
    model = context.model_as(AgeingModel)
    genes = {
        "wiring": network.wiring_without(network.cuts)[None],
        "units": network.units[None],
        "regeneration": np.array([network.regeneration]),
    }
    return Edited(model.front(model.rescore(genes)), f"{counted(len(network.cuts), 'link')} cut")


@dataclass(frozen=True)
class Scores:
    sampled_error: float
    exact_error: float
    feasibility: float
    lost_share: float  # of the links, in old age


@region("errors")
def errors(context: Context) -> html.Dl:
    design = context.design.alone.table
    return draw_scores(scores_of(design, context.model_as(AgeingModel)), with_cuts(context))


def scores_of(design: Table, model: AgeingModel) -> Scores:
    """For a table of one row. It is sampled now unless it has the search's own samples."""
    sampled = design if "feasibility" in design else model.score(design, np.random.default_rng(0))
    return Scores(
        sampled_error=sampled.get("sampled_error", sampled["error"])[0],
        exact_error=model.rescore(design)["error"][0],
        feasibility=sampled["feasibility"][0],
        lost_share=exact.steady_share(model.settings.damage, design["regeneration"][0]),
    )


def draw_scores(scores: Scores, edited: Edited | None) -> html.Dl:
    facts = {
        "Sampled error": f"{scores.sampled_error:.4f}",
        "Exact error": f"{scores.exact_error:.4f}",
        "Feasibility": f"{scores.feasibility:.0%}",
        "Lost in old age": f"{scores.lost_share:.1%}",
    }
    if edited:
        facts[f"With {edited.words}"] = f"{edited.design.table['error'][0]:.4f}"
    return widgets.facts(facts)


@dataclass(frozen=True)
class ErrorByAge:
    steps: np.ndarray  # closer together in youth, when the error changes fastest
    errors: np.ndarray  # expected
    critical: float


@panel("lifetime", "Error over a lifetime", "Expected, as links are lost and regrow.")
def lifetime(context: Context) -> Figure:
    network = chosen_network(context).after_cuts()
    curve = error_by_age(network, settings_of(context), context.view[CRITICAL])
    return draw_error_by_age(curve, context.palette)


def error_by_age(network: Network, settings: AgeingSettings, critical: float) -> ErrorByAge:
    steps = np.unique(np.geomspace(1, settings.lifespan, CURVE_STEPS).round()) - 1
    missing = exact.missing_share(settings.damage, network.regeneration, steps)
    polynomial = exact.curves(network.wiring[None], settings.truth_bits)[0]
    return ErrorByAge(steps, exact.error_at(polynomial, missing), critical)


def draw_error_by_age(curve: ErrorByAge, palette: Palette) -> Figure:
    trace = figures.line(
        curve.steps,
        curve.errors,
        palette.accent,
        2.5,
        fill="tozeroy",
        fillcolor=figures.translucent(palette.accent, 0.1),
        hovertemplate="Step %{x}: %{y:.4f}<extra></extra>",
    )
    top = 1.25 * max(curve.critical, curve.errors.max())
    return figures.figure(
        palette,
        [trace],
        xaxis=figures.axis("Age in steps", showgrid=False, fixedrange=True),
        yaxis={"range": [0, top], "nticks": 4, "fixedrange": True},
        shapes=[figures.rule(palette, y=curve.critical, words="acceptable")],
    )
