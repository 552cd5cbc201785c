"""The panels of an ageing study: pressure, maps over δ and τ, and fronts side by side."""

from dash import html

from paretoscope.components.ageing.comparison import column_of, draw_columns
from paretoscope.components.ageing.condition_map import condition_map, draw_condition_map
from paretoscope.components.ageing.landscape import map_of
from paretoscope.components.ageing.pressure_grid import draw_pressure, pressure_of
from paretoscope.components.core import keys, widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Figure
from paretoscope.components.core.model_views import Part
from paretoscope.components.core.panel import Panel, panel
from paretoscope.components.core.view import Key
from paretoscope.components.studies.results import member_key, naming_damage, outcomes_of
from paretoscope.engine.errors import UserError
from paretoscope.engine.studies.outcome import Outcome
from paretoscope.engine.table import spread_rows

TASK = Key[str | None]("task", None)
LIFESPAN = Key[int | None]("lifespan", None)
MOST_SIDE_BY_SIDE = 9


def _outcomes_of_task(context: Context) -> list[Outcome]:
    task = context.view.choice(TASK, context.study.manifest().axes["task"])
    outcomes = [outcome for outcome in outcomes_of(context) if outcome.condition["task"] == task]
    if not outcomes:
        raise UserError("No condition of this task has finished yet.")
    return outcomes


@panel(
    "pressure",
    "Evolutionary pressure Ψ",
    "Dominated designs for each non-dominated one. "
    "For single replicates, a line is their mean and a band their range.",
    span=6,
    height=34,
)
@naming_damage
def pressure(context: Context) -> Figure:
    record = pressure_of(_outcomes_of_task(context), context.view[keys.STUDY])
    return draw_pressure(record, context.palette)


def _map_panel(name: str, title: str, hint: str) -> Panel:
    @panel(f"{name}-map", title, f"{hint} Click a cell to open its run.", span=3, height=14)
    @naming_damage
    def map_panel(context: Context) -> Figure:
        axes = context.study.manifest().axes
        outcomes = _outcomes_of_task(context)
        record = condition_map(outcomes, name, axes["damage"], axes["lifespan"], context.view[keys.STUDY])
        return draw_condition_map(record, context.palette)

    return map_panel


MAPS = (
    _map_panel("hypervolume", "Hypervolume", "How good the merged front is, in exact errors."),
    _map_panel("ruggedness", "Ruggedness", "The largest jump in error along Figure 5's optima."),
)


def side_by_side(runs: dict[str, Context]) -> Figure:
    """A column for each run, by its title: its front, its map, and its optima against λ1."""
    columns = [column_of(title, run.front, map_of(run)) for title, run in runs.items()]
    first_run = next(iter(runs.values()))
    return draw_columns(columns, first_run.palette)


def _lifespan_menu(context: Context) -> list[html.Div]:
    options = {lifespan: f"τ {lifespan:,}" for lifespan in context.study.manifest().axes["lifespan"]}
    return [widgets.choices("Lifespan", LIFESPAN, options)]


@panel(
    "across-damage",
    "Across damage rates",
    "Top: the front. Middle: where acceptable designs lie. Bottom: the best design's error against λ₁.",
    controls=_lifespan_menu,
    span=6,
    height=36,
)
@naming_damage
def across_damage(context: Context) -> Figure:
    lifespan = context.view.choice(LIFESPAN, context.study.manifest().axes["lifespan"])
    runs = {}
    for outcome in spread_over_damage(_outcomes_of_task(context), lifespan):
        title = f"δ {outcome.condition['damage']:g}"
        runs[title] = context.at(keys.RUN.to(member_key(context, outcome)))
    return side_by_side(runs)


def spread_over_damage(outcomes: list[Outcome], lifespan: int) -> list[Outcome]:
    """As many of one lifespan as fit side by side, from the least damage to the most."""
    matching = [outcome for outcome in outcomes if outcome.condition["lifespan"] == lifespan]
    if not matching:
        raise UserError("No condition with this lifespan has finished yet.")
    matching.sort(key=lambda outcome: outcome.condition["damage"])
    return [matching[index] for index in spread_rows(len(matching), MOST_SIDE_BY_SIDE)]


def cards(context: Context) -> list[html.Div | html.Section]:
    manifest = context.study.manifest()
    panels = [*MAPS, across_damage]
    if manifest.settings["method"] != "exact":  # the exact search has no population to measure Ψ in
        panels = [pressure, *panels]
    sections = [panel.card(context) for panel in panels]
    tasks = manifest.axes["task"]
    if len(tasks) == 1:
        return [*sections]
    menu = widgets.choices("Task", TASK, {task: task for task in tasks})
    return [widgets.row(menu, css_class="whole"), *sections]


PARTS: tuple[Part, ...] = (TASK, LIFESPAN, pressure, *MAPS, across_damage)
