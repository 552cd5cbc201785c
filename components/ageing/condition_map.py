"""One figure of a study's runs, over damage rates δ and lifespans τ."""

from collections.abc import Callable
from dataclasses import dataclass

from paretoscope.components.core import figures, keys, widgets
from paretoscope.components.core.figures import Figure
from paretoscope.components.core.theme import Palette
from paretoscope.components.studies.results import mean_and_deviation, run_key
from paretoscope.engine.studies.outcome import Outcome


@dataclass(frozen=True)
class Cell:
    value: float | None
    run: str  # its key
    remarks: list[str]  # the merged figure and the single ones, where they differ


@dataclass(frozen=True)
class ConditionMap:
    damages: list[float]
    lifespans: list[int]
    cells: list[list[Cell | None]]  # lifespans by damages; None until a condition has finished


def condition_map(
    outcomes: list[Outcome], name: str, damages: list[float], lifespans: list[int], study: str
) -> ConditionMap:
    """Of the figure called `name`."""
    finished = {}
    for outcome in outcomes:
        place = (outcome.condition["damage"], outcome.condition["lifespan"])
        finished[place] = Cell(outcome.summary.get(name), run_key(study, outcome), _remarks(outcome, name))
    damages = sorted(damages)
    lifespans = sorted(lifespans)
    cells = [[finished.get((damage, lifespan)) for damage in damages] for lifespan in lifespans]
    return ConditionMap(damages, lifespans, cells)


def _remarks(outcome: Outcome, name: str) -> list[str]:
    remarks = []
    if outcome.is_merged:
        remarks.append(f"Replicates merged: {widgets.shown(outcome.summary.get(name))}")
    if len(outcome.singles) > 1:
        remarks.append(f"Single replicates: {mean_and_deviation(outcome, name)}")
    return remarks


def draw_condition_map(record: ConditionMap, palette: Palette) -> Figure:
    def each_cell(part: Callable[[Cell], object]) -> list[list[object]]:
        return [[None if cell is None else part(cell) for cell in row] for row in record.cells]

    trace = {
        "type": "heatmap",
        "x": [f"{damage:g}" for damage in record.damages],
        "y": [str(lifespan) for lifespan in record.lifespans],
        "z": each_cell(lambda cell: cell.value),
        "customdata": each_cell(lambda cell: figures.on_click(go=keys.RUN.to(cell.run))),
        "text": each_cell(lambda cell: "<br>".join([*cell.remarks, "Click to open"])),
        "texttemplate": "%{z:.2f}",
        "hovertemplate": "%{text}<extra></extra>",
        "hoverongaps": False,
        "xgap": 3,
        "ygap": 3,
        "colorscale": palette.scale,
        "showscale": False,
    }
    categories = {"type": "category", "showgrid": False, "showline": False, "fixedrange": True}
    return figures.figure(
        palette,
        [trace],
        xaxis=figures.axis("Damage rate δ", **categories),
        yaxis=figures.axis("Lifespan τ", **categories),
    )
