"""A study's results, for the views that every model shares and for its own."""

from pathlib import Path
from typing import Any

from dash import html

from components import widgets
from components.context import Context, remembered
from components.panel import region
from components.view import MOST_OVERLAYS
from engine.errors import UserError
from engine.studies.folder import Outcome, Study

STUDY = ("study", "version")
MOST_LISTED = 200


def study_of(context: Context) -> Study:
    return Study(context.workspace.path(context.view.study or ""))


@remembered(4)
def _outcomes(path: Path, version: int) -> list[Outcome]:
    return Study(path).outcomes()


def outcomes_of(context: Context) -> list[Outcome]:
    study = study_of(context)
    if outcomes := _outcomes(study.path, study.version()):
        return outcomes
    raise UserError("Results appear here as conditions finish.")


def member_key(context: Context, outcome: Outcome) -> str:
    return f"{context.view.study}/{outcome.members[0]}"


@region(
    "outcomes",
    [*STUDY, "together"],
    "Conditions",
    "± is the standard deviation over single replicates or seeds. Mark two to four runs to overlay them.",
    span=6,
)
def table(context: Context) -> list[Any]:
    outcomes = outcomes_of(context)
    marked = [str(key) for key in context.view.option("together", list[str]())]
    names = [
        name for name in outcomes[0].summary if any(outcome.summary[name] is not None for outcome in outcomes)
    ]
    lines = []
    for outcome in outcomes[:MOST_LISTED]:
        key, row = member_key(context, outcome), outcome.row()
        values = [
            f"{widgets.shown(row[name])}"
            + (f" ± {row[f'{name}_sd']:.2g}" if row[f"{name}_sd"] is not None else "")
            for name in names
        ]
        together = (
            [other for other in marked if other != key]
            if key in marked
            else [*marked, key][-MOST_OVERLAYS - 1 :]
        )
        buttons = [
            widgets.setter(
                "Marked" if key in marked else "Mark", {"together": together or None}, quiet=key not in marked
            ),
            widgets.link("Open", "button quiet", run=key),
        ]
        lines.append(html.Tr([*widgets.cells([*outcome.condition.values(), *values]), html.Td(buttons)]))
    headings = [
        name.replace("_", " ").capitalize().replace("Psi", "Ψ") for name in (*outcomes[0].condition, *names)
    ]
    overlay = (
        widgets.link(
            f"Overlay the {len(marked)} marked runs", "button primary", run=marked[0], overlay=marked[1:]
        )
        if len(marked) > 1
        else ""
    )
    more = (
        widgets.hint(f"The first {MOST_LISTED} of {len(outcomes):,}; `paretoscope resume` prints all.")
        if len(outcomes) > MOST_LISTED
        else None
    )
    return [widgets.table([*headings, overlay], lines), more]
