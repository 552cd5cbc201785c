"""A study's results, for the views that every model shares and for its own."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from dash import html

from paretoscope.components.core import keys, widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Figure
from paretoscope.components.core.panel import Answer, Draw, region
from paretoscope.components.core.view import Key
from paretoscope.engine import catalogue
from paretoscope.engine.errors import UserError
from paretoscope.engine.model import Model
from paretoscope.engine.studies.outcome import Outcome

Kind = Literal["merged", "single"]

MARKED = Key[list[str]]("together", [])
KIND = Key[Kind]("figures", "merged")
MOST_LISTED = 200
MOST_MARKED = 1 + keys.MOST_OVERLAYS
MOST_DECIMALS = 6
MOST_NAMED = 5  # damaged runs
KINDS = {"merged": "Replicates merged", "single": "Single replicates: mean ± standard deviation"}


def outcomes_of(context: Context) -> list[Outcome]:
    if outcomes := context.study.outcomes():
        return outcomes
    raise UserError(_damage_note(context) or "Results appear here as conditions finish.")


def member_key(context: Context, outcome: Outcome) -> str:
    return run_key(context.view[keys.STUDY], outcome)


def run_key(study: str, outcome: Outcome) -> str:
    """Of the run with a condition's first seed."""
    return f"{study}/{outcome.members[0]}"


def naming_damage(draw: Callable[[Context], Figure]) -> Draw:
    """Put a line under a study's figure that names the runs it had to leave out."""
    return lambda context: Answer(figure=draw(context), note=_damage_note(context))


def _damage_note(context: Context) -> str:
    names = list(context.study.damaged())
    if not names:
        return ""
    listed = ", ".join(names[:MOST_NAMED])
    if len(names) > MOST_NAMED:
        listed += f" and {len(names) - MOST_NAMED:,} more"
    return f"Damaged, and left out: {listed}."


def mean_and_deviation(outcome: Outcome, name: str) -> str:
    """Of the single replicates or seeds. The mean has as many decimals as its deviation."""
    mean = outcome.mean(name)
    deviation = outcome.deviation(name)
    if mean is None or deviation is None:
        return widgets.shown(mean)
    if deviation == 0:
        return f"{widgets.shown(mean)} ± 0"
    places = min(_places(deviation, digits=2), MOST_DECIMALS)
    return f"{_fixed(mean, places)} ± {_fixed(deviation, places)}"


@dataclass(frozen=True)
class ResultRow:
    run: str  # its key
    condition: list[Any]
    figures: list[str]
    seeds: dict[str, str]  # the key of each seed's run, by its name in the study


@dataclass(frozen=True)
class Results:
    headings: list[str]  # of the condition's settings, and then of the figures
    rows: list[ResultRow]
    notes: list[str]


def _kind_menu(context: Context) -> list[html.Div]:
    if len(context.study.manifest().shared_settings().replicate_numbers()) == 1:
        return []
    return [widgets.choices("Figures", KIND, KINDS)]


@region("outcomes", "Conditions", "Mark two to four runs to overlay them.", controls=_kind_menu, span=6)
def table(context: Context) -> Answer:
    model = catalogue.model_class(context.study.manifest().model)
    results = results_of(outcomes_of(context), context.view[KIND], model, context.view[keys.STUDY])
    note = " ".join([_damage_note(context), *results.notes]).strip()
    return Answer(children=draw_results(results, context.view[MARKED]), note=note)


def results_of(outcomes: list[Outcome], kind: Kind, model: type[Model[Any]], study: str) -> Results:
    decimals = _decimals(outcomes)
    headings = [
        *map(model.settings_class.title_of, outcomes[0].condition),
        *map(model.summary_label, decimals),
    ]
    rows = [
        ResultRow(
            run_key(study, outcome),
            list(outcome.condition.values()),
            _figures(outcome, kind, decimals),
            seeds={member: f"{study}/{member}" for member in outcome.members},
        )
        for outcome in outcomes[:MOST_LISTED]
    ]
    notes = []
    if any(len(outcome.members) > 1 and not outcome.is_merged for outcome in outcomes):
        notes.append("Each figure is the mean ± the standard deviation over the seeds.")
    if len(outcomes) > MOST_LISTED:
        notes.append(f"The first {MOST_LISTED} of {len(outcomes):,}; `paretoscope resume` prints all.")
    return Results(headings, rows, notes)


def _figures(outcome: Outcome, kind: Kind, decimals: dict[str, int]) -> list[str]:
    is_one_run = len(outcome.singles) == 1
    if is_one_run or (outcome.is_merged and kind == "merged"):
        return [_fixed(outcome.summary.get(name), places) for name, places in decimals.items()]
    return [mean_and_deviation(outcome, name) for name in decimals]


def _decimals(outcomes: list[Outcome]) -> dict[str, int]:
    """For each figure that has values, the decimals that give the largest four digits, or none if whole."""
    names = dict.fromkeys(name for outcome in outcomes for name in outcome.summary)
    decimals = {}
    for name in names:
        values = [value for outcome in outcomes if (value := outcome.summary.get(name)) is not None]
        if values:
            are_whole = all(value == round(value) for value in values)
            decimals[name] = 0 if are_whole else _places(max(map(abs, values)), digits=4)
    return decimals


def _places(value: float, digits: int) -> int:
    """The decimals that show so many significant digits of a positive value."""
    return max(0, digits - 1 - math.floor(math.log10(value)))


def _fixed(value: float | None, places: int) -> str:
    return "–" if value is None else f"{value:,.{places}f}"


def draw_results(results: Results, marked: list[str]) -> html.Div:
    lines = []
    for row in results.rows:
        buttons = [_mark_button(row.run, marked), _opener(row)]
        lines.append(html.Tr([*widgets.cells([*row.condition, *row.figures]), html.Td(buttons)]))
    return widgets.table([*results.headings, _overlay_link(marked)], lines)


def _opener(row: ResultRow) -> html.A | html.Label:
    if len(row.seeds) == 1:
        return widgets.link("Open", keys.RUN.to(row.run), "button quiet")
    options = {"": "Open a seed…"} | {run: name for name, run in row.seeds.items()}
    return widgets.select("", keys.RUN, options, go=True, label="Open a seed")


def _mark_button(run: str, marked: list[str]) -> html.Button:
    if run in marked:
        return widgets.setter("Marked", MARKED.to([other for other in marked if other != run]))
    latest = [*marked, run][-MOST_MARKED:]
    return widgets.setter("Mark", MARKED.to(latest), quiet=True)


def _overlay_link(marked: list[str]) -> html.A | str:
    if len(marked) < 2:
        return ""
    first, *others = marked
    view = keys.RUN.to(first) | keys.OVERLAY.to(others)
    return widgets.link(f"Overlay the {len(marked)} marked runs", view, "button primary")


PARTS = (MARKED, KIND, table)
