"""The best known front: the switch to it, the building of its library, and a design's distance from it."""

from dataclasses import dataclass
from typing import Any

from paretoscope.components.core import filtering, keys, widgets
from paretoscope.components.core.actions import Reply, Values, action
from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import Answer, region
from paretoscope.components.core.view import cleared
from paretoscope.components.library.lookup import await_release
from paretoscope.components.running.progress import gauge, poll_interval, stop_or_resume
from paretoscope.engine.errors import UserError
from paretoscope.engine.pareto.choice import omega
from paretoscope.engine.runs.job import ACTIVE
from paretoscope.engine.studies import libraries
from paretoscope.engine.studies.folder import Study

NAMES = {False: "This run", True: "Best known"}
NEGLIGIBLE = 5e-4  # of Ω


@region("library-switch")
def switch(context: Context) -> Answer:
    """Tells the other panels, through the view, when a library has been built or deleted."""
    model = context.run.model()
    key = libraries.study_key(model)
    study = Study(context.workspace.root / key)
    manifest = study.status() if Study.is_at(study.path) else None  # first, or its end could go unnoticed
    both = widgets.choices("Designs", keys.BEST_KNOWN, NAMES, also=cleared(keys.SELECTED, keys.FRAME))
    if libraries.library_of(model, context.workspace):
        return Answer(children=[both], patch=keys.LIBRARY.to("finished"))
    if manifest is None:
        return Answer(children=_offer(), patch=cleared(keys.LIBRARY))
    children = [
        both,
        widgets.hint("This run is shown until the search has ended. It is kept as a study."),
        *gauge(context, manifest, manifest.done, manifest.total, "Search"),
        widgets.row(stop_or_resume(context, key, manifest.state)),
    ]
    return Answer(children=children, patch=cleared(keys.LIBRARY), again=poll_interval(manifest.state))


def _offer() -> list[Any]:
    title = "This searches for a minute or two, once for this task"
    pressed: dict[str, Any] = {"aria-pressed": "true"}
    this_run = widgets.button(NAMES[False], **pressed)
    return [
        widgets.row(this_run, widgets.action(NAMES[True], "build-library", title=title), css_class="choices")
    ]


@action("build-library")
def build_library(context: Context, values: Values) -> Reply:
    study = libraries.study_for(context.run.model(), context.workspace)
    await_release(study)
    job = None if study.status().state == "finished" else study.path.name
    return Reply(job=job, patch=keys.BEST_KNOWN.to(True) | cleared(keys.SELECTED, keys.FRAME))


@dataclass(frozen=True)
class Gap:
    """Both on the scale of the front on show."""

    own: float  # Ω of the chosen design
    least: float  # of the best known ones, within the same filters


def gap_of(context: Context) -> Gap | None:
    """None where there is nothing to compare."""
    if context.source.is_best_known or context.run.status().state in ACTIVE:
        return None
    best = context.best_known
    if best is None:
        return None
    rivals = filtering.filtered(filtering.filters_in(context.view), best.front)
    if len(rivals.front.optimal) == 0 or rivals.set_aside.keys() != context.filtered.set_aside.keys():
        return None
    design = context.design.alone
    if design.sampled:
        design = context.model.front(context.model.rescore(design.table))
    scale = (context.weights, context.normalize, context.view[keys.RULE])
    (own,) = omega(context.front, design.costs, *scale)
    return Gap(own, omega(context.front, rivals.front.costs[rivals.front.optimal], *scale).min())


def gap_in_words(gap: Gap) -> str:
    excess = gap.own - gap.least
    if excess <= NEGLIGIBLE * abs(gap.least):
        return "As good as the best known, for these weights."
    if gap.least <= 0:
        return f"Its Ω is {excess:.3g} above the best known."
    return f"Its Ω is {excess / gap.least:,.1%} above the best known, {gap.least:.3g}."


@region("gap")
def gap(context: Context) -> Answer:
    try:
        found = gap_of(context)
    except UserError:  # the tiles say why
        found = None
    return Answer(note=gap_in_words(found) if found else "")


PARTS = (switch, build_library, gap)
