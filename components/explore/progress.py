"""Progress: a run's statistics by generation, with its steering marked, and its settings."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from paretoscope.components.core import figures, keys, widgets
from paretoscope.components.core.actions import Reply, Values, action
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Figure, Trace
from paretoscope.components.core.panel import Answer, grid_columns, panel, region
from paretoscope.components.explore.evolve import can_start, start
from paretoscope.components.explore.steering import change_in_words, changes_in_words
from paretoscope.components.running import forms
from paretoscope.engine.errors import UserError
from paretoscope.engine.pareto.front import Measure
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.runs.rerun import rerun_warning
from paretoscope.engine.table import Table, length, spread_rows, take
from paretoscope.engine.words import duration

MOST_STEPS = 400


def curve(progress: Table, name: str, colour: str, **options: Any) -> list[Trace]:
    """A statistic, and the band from its least to its greatest value if those are kept."""
    rows = take(progress, spread_rows(length(progress), MOST_STEPS))
    generations = rows["generation"]
    spread = (
        [figures.band(generations, rows[f"{name}_min"], rows[f"{name}_max"], colour)]
        if f"{name}_min" in rows
        else []
    )
    return [
        *spread,
        figures.line(
            generations,
            rows[name],
            colour,
            hovertemplate="Generation %{x:,}: %{y:.4~g}<extra></extra>",
            **options,
        ),
    ]


def _marks(context: Context, worded: bool = True) -> list[dict[str, Any]]:
    """A line at each steering change, and at the generation being replayed."""
    settings = context.run.settings()
    palette = context.palette
    marks = [
        figures.rule(
            palette, x=change.generation, words=f" {change_in_words(settings, change)}" if worded else ""
        )
        for change in settings.changes
    ]
    if context.view[keys.FRAME] is not None:
        marks.append(
            figures.rule(palette, x=context.view[keys.FRAME])
            | {"line": {"color": palette.accent, "width": 2}}
        )
    return marks


@panel(
    "hypervolume",
    "Hypervolume",
    "The share of a box that the front dominates, by the search's own scores. "
    "With replicates: their mean and range.",
    span=4,
    height=17,
)
def hypervolume(context: Context) -> Answer:
    source = context.stored()
    if "hypervolume" not in source.state["progress"]:
        raise UserError("This model records no hypervolume.")
    traces = curve(source.state["progress"], "hypervolume", context.palette.series[0])
    figure = figures.figure(
        context.palette,
        traces,
        xaxis=figures.axis("Generation"),
        yaxis=figures.axis("Hypervolume"),
        shapes=_marks(context),
    )
    return Answer(figure, note=_box_in_words(source.front.objectives))


def _box_in_words(objectives: Sequence[Measure]) -> str:
    sides = []
    for measure in objectives:
        if measure.span:
            low, high = map(widgets.shown, sorted(measure.span))
            sides.append(f"{measure.symbol or measure.name} {low} to {high}")
    return f"The box: {', '.join(sides)}."


@panel(
    "measures",
    "Measures by generation",
    "The mean over the population; a band, where there is one, runs from the least to the greatest.",
    span=6,
    height=16,
)
def measures(context: Context) -> Figure:
    progress = context.stored().state["progress"]
    model = context.model
    known = {measure.name: measure for measure in (*model.objectives, *model.measures)}
    names = [name for name in progress if name not in ("generation", "hypervolume")]
    shown = [known.get(name, Measure(name)) for name in names if not name.endswith(("_min", "_max"))]
    if not shown:
        raise UserError("This model records no statistics.")
    grid = figures.Grid(len(shown), grid_columns(context, "measures"), (0.2, 0.38))
    for measure in shown:
        grid.add(
            figures.label(measure),
            curve(progress, measure.name, context.palette.series[0]),
            figures.axis("Generation"),
            {},
            _marks(context, worded=False),
        )
    return grid.figure(context.palette)


@region("settings", "This run")
def settings(context: Context) -> list[Any]:
    """The settings of the generation on show, and the steering that led to them."""
    run = context.run
    manifest = run.manifest()
    generation = context.view[keys.FRAME] or manifest.generation
    own = run.settings().at(generation)
    model = run.model_class()
    defaults = model.settings_class.parse({})
    always = (*model.basic, *model.sizes, "seed")
    names = [
        name
        for name in model.setting_names()
        if name in always or getattr(own, name) != getattr(defaults, name)
    ]
    hidden = [] if context.may_change else own.folder_settings()
    facts = {own.title_of(name): forms.as_text(getattr(own, name)) for name in names if name not in hidden}
    facts["Search time"] = duration(manifest.seconds)
    summary, _ = run.summaries()
    results = {model.summary_label(name): value for name, value in summary.items() if value is not None}
    parts: list[Any] = [widgets.facts(facts | results)]
    parts += map(widgets.hint, [*_steering_so_far(run, generation), *own.remarks()])
    if can_start(model):
        parts.append(
            widgets.row(widgets.action("Run it again", "rerun", title="From the start, steering included"))
        )
    return parts


def _steering_so_far(run: Run, generation: int) -> list[str]:
    settings = run.settings()
    changes = [change for change in settings.changes if change.generation <= generation]
    if not changes:
        return []
    first = ", ".join(
        f"{settings.short_title_of(name)} {forms.as_text(getattr(settings, name))}"
        for name in run.model_class().steerable
    )
    return [f"It began with {first}, and was steered: {changes_in_words(settings, changes)}."]


@action("rerun")
def rerun(context: Context, values: Values) -> Reply:
    run = context.run
    warning = rerun_warning(run)
    reply = start(context, run.settings(), run.inputs)
    return replace(reply, notice=warning or reply.notice)


PANELS = (hypervolume, settings, measures)
PARTS = (*PANELS, rerun)
