"""Which strategy wins for the present weights, over damage rates δ and lifespans τ."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from paretoscope.components.ageing.chosen import CRITICAL, settings_of
from paretoscope.components.core import figures, filtering, keys, sources
from paretoscope.components.core.cache import cached
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Figure, Trace
from paretoscope.components.core.filtering import Filter
from paretoscope.components.core.panel import panel
from paretoscope.components.core.theme import PALETTES, Palette, even_scale
from paretoscope.components.core.view import cleared
from paretoscope.engine.ageing.grid import MOST_CONNECTIONS
from paretoscope.engine.ageing.model import AgeingModel
from paretoscope.engine.ageing.settings import AgeingSettings
from paretoscope.engine.errors import UserError
from paretoscope.engine.pareto import choice
from paretoscope.engine.pareto.front import Front
from paretoscope.engine.runs.job import ACTIVE
from paretoscope.engine.studies.libraries import Library

DAMAGES = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.35, 0.6, 1.0)
LIFESPANS = (2, 5, 15, 50, 150, 500, 1500, 5000)


@dataclass(frozen=True)
class Winner:
    damage: float
    lifespan: int
    error: float
    connections: int
    regeneration: float
    gives_up: bool  # its error is not acceptable

    @property
    def reliance_on_repair(self) -> float:
        """From 0, for links alone, to 1. Each counts as a share of the most that a design can have."""
        return self.regeneration / (self.regeneration + self.connections / MOST_CONNECTIONS)


@dataclass(frozen=True)
class StrategyMap:
    winners: list[list[Winner | None]]  # lifespans by damages; None where the filters leave no design
    damage: float  # on show
    lifespan: int


@cached(4)
def _fronts(library: Library, task: str, filters: tuple[Filter, ...]) -> dict[tuple[float, int], Front]:
    """The best known front of each cell, with only the objectives of its optimal designs."""
    fronts = {}
    for damage in DAMAGES:
        for lifespan in LIFESPANS:
            model = AgeingModel(AgeingSettings.parse({"task": task, "damage": damage, "lifespan": lifespan}))
            front = filtering.apply(filters, library.front_for(model)).front
            table = {measure.name: front.table[measure.name][front.optimal] for measure in front.objectives}
            fronts[damage, lifespan] = replace(front, table=table, excluded={})
    return fronts


def strategy_map_of(context: Context) -> StrategyMap:
    settings = settings_of(context)
    if context.library is None:
        raise UserError(
            "This map needs the best known designs. Best known, under What if, searches for them."
        )
    library = sources.joined(context.library, context.checkpoint)
    fronts = _fronts(library, settings.task, filtering.filters_in(context.view))
    scale = (context.weights, context.normalize, context.view[keys.RULE])
    critical = context.view[CRITICAL]

    def winner(damage: float, lifespan: int) -> Winner | None:
        front = fronts[damage, lifespan]
        if len(front) == 0:
            return None
        error, links, regeneration = front.costs[choice.pick(front, *scale)].tolist()
        return Winner(damage, lifespan, error, int(links), regeneration, gives_up=error >= critical)

    winners = [[winner(damage, lifespan) for damage in DAMAGES] for lifespan in LIFESPANS]
    return StrategyMap(winners, settings.damage, settings.lifespan)


def draw_strategy_map(record: StrategyMap, palette: Palette) -> Figure:
    links, repair, both = PALETTES["light"].series[:3]  # white figures must show on them
    balance = {
        "colorscale": even_scale((links, both, repair)),
        "colorbar": figures.colour_bar("", tickvals=[0.25, 0.5, 0.75], ticktext=["Links", "Both", "Repair"]),
        "textfont": {"color": "#ffffff", "size": 12},
    }
    grey = {
        "colorscale": even_scale((palette.faint, palette.faint)),
        "name": "Giving up",
        "showscale": False,
        "showlegend": True,
        "textfont": {"color": palette.ink, "size": 12},
    }
    traces = [_cells(record, gives_up=False) | balance, _cells(record, gives_up=True) | grey]
    here = {"x": _place(record.damage, DAMAGES), "y": _place(record.lifespan, LIFESPANS)}
    bare = {"showgrid": False, "showline": False, "fixedrange": True}
    return figures.figure(
        palette,
        traces,
        {"path": [here]},
        xaxis=figures.axis("Damage rate δ", **_ticks(DAMAGES), **bare),
        yaxis=figures.axis("Lifespan τ", **_ticks(LIFESPANS), **bare),
        showlegend=True,
        legend={"itemclick": False, "itemdoubleclick": False},
    )


def _cells(record: StrategyMap, gives_up: bool) -> Trace:
    def each_cell(part: Callable[[Winner], object], blank: object = None) -> list[list[object]]:
        return [
            [part(each) if each and each.gives_up == gives_up else blank for each in row]
            for row in record.winners
        ]

    return {
        "type": "heatmap",
        "z": each_cell(lambda winner: winner.reliance_on_repair),
        "text": each_cell(lambda winner: str(winner.connections), blank=""),
        "hovertext": each_cell(_in_words),
        "customdata": each_cell(_click),
        "zmin": 0.2,
        "zmax": 0.8,
        "texttemplate": "%{text}",
        "hovertemplate": "%{hovertext}<extra></extra>",
        "hoverongaps": False,
        "xgap": 2,
        "ygap": 2,
    }


def _in_words(winner: Winner) -> str:
    condition = f"δ {winner.damage:g}, τ {winner.lifespan:,}"
    return f"{condition}<br>ε {winner.error:.3g}, C {winner.connections}, ρ {winner.regeneration:g}"


def _click(winner: Winner) -> str:
    what_if = keys.WHAT_IF.member("damage").to(winner.damage)
    what_if |= keys.WHAT_IF.member("lifespan").to(winner.lifespan)
    return figures.on_click(set=what_if | keys.BEST_KNOWN.to(True) | cleared(keys.SELECTED, keys.FRAME))


def _place(value: float, steps: tuple[float, ...]) -> float:
    """Along an axis on which the steps stand at 0, 1, 2 and so on."""
    return float(np.interp(np.log(max(value, steps[0])), np.log(steps), np.arange(len(steps))))


def _ticks(steps: tuple[float, ...]) -> dict[str, list[object]]:
    places: list[object] = list(range(len(steps)))
    return {
        "tickvals": places,
        "ticktext": [f"{step:g}" for step in steps],
        "range": [-0.5, len(steps) - 0.5],
    }


@panel(
    "strategy",
    "Which strategy wins",
    "The best known design for these weights, with its number of links. Its colour sets ρ against C/100; "
    "it gives up if its error is not acceptable. Click a cell to go there.",
)
def strategy_map(context: Context) -> Figure:
    if context.run.status().state in ACTIVE:
        raise UserError("This map is drawn once the run has ended.")
    return draw_strategy_map(strategy_map_of(context), context.palette)
