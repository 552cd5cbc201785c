"""A study's results, for the views that every model shares and for its own."""

import math
from collections.abc import Callable
from typing import Any, Literal

from dash import html

from paretoscope.components.core import keys, widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Figure
from paretoscope.components.core.panel import Answer, Draw, region
from paretoscope.components.core.view import Key
from paretoscope.engine import catalogue
from paretoscope.engine.errors import UserError
from paretoscope.engine.studies.outcome import Outcome

MARKED = Key[list[str]]("together", [])
KIND = Key[Literal["merged", "single"]]("figures", "merged")
MOST_LISTED = 200
MOST_DECIMALS = 6
MOST_NAMED = 5  # damaged runs
KINDS = {"merged": "Replicates merged", "single": "Single replicates: mean ± standard deviation"}


def outcomes_of(context: Context) -> list[Outcome]:
    if outcomes := context.study.outcomes():
        return outcomes
    raise UserError(_damage_note(context) or "Results appear here as conditions finish.")


def member_key(context: Context, outcome: Outcome) -> str:
    return f"{context.view[keys.STUDY]}/{outcome.members[0]}"


def naming_damage(draw: Callable[[Context], Figure]) -> Draw:
    """Put a line under a study's figure that names the runs it had to leave out."""
    return lambda context: Answer(figure=draw(context), note=_damage_note(context))


def _damage_note(context: Context) -> str:
    names = list(context.study.damaged())
    if not names:
        return ""
    rest = f" and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else ""
    return f"Damaged, and left out: {', '.join(names[:MOST_NAMED])}{rest}."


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


def _kind_menu(context: Context) -> list[Any]:
    if len(context.study.manifest().shared_settings().replicate_numbers()) == 1:
        return []
    return [widgets.choices("Figures", KIND, KINDS)]


@region(
    "outcomes",
    "Conditions",
    "Mark two to four runs to overlay them.",
    controls=_kind_menu,
    span=6,
)
def table(context: Context) -> Answer:
    outcomes = outcomes_of(context)
    marked = context.view[MARKED]
    kind = context.view[KIND]
    decimals = _decimals(outcomes)
    lines = []
    for outcome in outcomes[:MOST_LISTED]:
        if len(outcome.singles) == 1 or (outcome.is_merged and kind == "merged"):
            values = [_fixed(outcome.summary.get(name), places) for name, places in decimals.items()]
        else:
            values = [mean_and_deviation(outcome, name) for name in decimals]
        buttons = _buttons(member_key(context, outcome), marked)
        lines.append(html.Tr([*widgets.cells([*outcome.condition.values(), *values]), html.Td(buttons)]))
    model = catalogue.model_class(context.study.manifest().model)
    headings = [
        *map(model.settings_class.title_of, outcomes[0].condition),
        *map(model.summary_label, decimals),
    ]
    notes = [_damage_note(context)]
    if any(len(outcome.members) > 1 and not outcome.is_merged for outcome in outcomes):
        notes.append("Each figure is the mean ± the standard deviation over the seeds.")
    if len(outcomes) > MOST_LISTED:
        notes.append(f"The first {MOST_LISTED} of {len(outcomes):,}; `paretoscope resume` prints all.")
    children = widgets.table([*headings, _overlay_link(marked)], lines)
    return Answer(children=children, note=" ".join(notes).strip())


def _decimals(outcomes: list[Outcome]) -> dict[str, int]:
    """For each figure that has values, the decimals that give the largest four digits, or none if whole."""
    decimals = {}
    for name in dict.fromkeys(name for outcome in outcomes for name in outcome.summary):
        values = [value for outcome in outcomes if (value := outcome.summary.get(name)) is not None]
        if values:
            whole = all(value == round(value) for value in values)
            decimals[name] = 0 if whole else _places(max(map(abs, values)), digits=4)
    return decimals


def _places(value: float, digits: int) -> int:
    """The decimals that show so many significant digits of a positive value."""
    return max(0, digits - 1 - math.floor(math.log10(value)))


def _fixed(value: float | None, places: int) -> str:
    return "–" if value is None else f"{value:,.{places}f}"


def _buttons(key: str, marked: list[str]) -> list[Any]:
    if key in marked:
        mark = widgets.setter("Marked", MARKED.to([other for other in marked if other != key]))
    else:
        mark = widgets.setter("Mark", MARKED.to([*marked, key][-keys.MOST_OVERLAYS - 1 :]), quiet=True)
    return [mark, widgets.link("Open", keys.RUN.to(key), "button quiet")]


def _overlay_link(marked: list[str]) -> Any:
    if len(marked) < 2:
        return ""
    words = f"Overlay the {len(marked)} marked runs"
    return widgets.link(words, keys.RUN.to(marked[0]) | keys.OVERLAY.to(marked[1:]), "button primary")


PARTS = (MARKED, KIND, table)
