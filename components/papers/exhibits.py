"""Our version of each result figure of the papers: other pages' panels, drawn for bundled runs."""

from dataclasses import dataclass, replace
from typing import Any

from paretoscope.components.ageing import landscape
from paretoscope.components.ageing import study as ageing_study
from paretoscope.components.ageing.layers import SHOW_PATH
from paretoscope.components.core import keys
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Figure
from paretoscope.components.core.panel import Panel
from paretoscope.components.core.view import Patch
from paretoscope.components.explore import progress
from paretoscope.components.explore.surface import surface
from paretoscope.components.reservoir import study as reservoir_study
from paretoscope.components.reservoir.geometry import geometry
from paretoscope.components.reservoir.information import information
from paretoscope.components.reservoir.population import all_circuits
from paretoscope.components.reservoir.strengths import strengths
from paretoscope.components.reservoir.trajectories import trajectories
from paretoscope.components.reservoir.wiring import consensus, wirings

SAMPLED = keys.SAMPLED.to(True)  # the papers have sampled scores, not exact ones
MUX = keys.RUN.to("gallery/ageing")
MAJORITY = keys.RUN.to("gallery/ageing-majority")
DAMAGE_RUNS = {
    "δ 0.01, τ 1500": keys.RUN.to("gallery/ageing-damage-low"),
    "δ 0.1, τ 300": keys.RUN.to("gallery/ageing-damage-medium"),
    "δ 0.7, τ 50": keys.RUN.to("gallery/ageing-damage-high"),
}
PRESSURE_STUDY = keys.STUDY.to("gallery/pressure")
PRESSURE_RUN = keys.RUN.to("gallery/pressure/mux_0.04_300")
OBJECTIVES_STUDY = keys.STUDY.to("gallery/objectives")
TE_AND_COST = keys.RUN.to("gallery/objectives/te+cost")
TE_ALONE = keys.RUN.to("gallery/objectives/te")


@dataclass(frozen=True)
class Exhibit:
    name: str
    panels: tuple[Panel, ...]
    links: dict[str, Patch]  # the view that each opens, by its words


def _figure(
    number: str, panel: Panel, view: Patch, span: int = 6, height: float | None = None, title: str = ""
) -> Panel:
    """Another page's panel, without its controls and always drawn for the one view."""

    def draw(context: Context) -> Any:
        return panel.answer(context.at(view | keys.PAGE.to("papers") | SAMPLED))

    return replace(
        panel,
        key=f"figure-{number}",
        draw=draw,
        controls=None,
        span=span,
        height=height or panel.height,
        title=title or panel.title,
        canvas=f"{panel.key}{title}",  # two figures of one panel are on show together, so need two plots
        hint=panel.hint.partition(" Click")[0],  # without the invitation to click
    )


def _damage_runs_side_by_side(context: Context) -> Figure:
    runs = {title: context.at(run | SAMPLED) for title, run in DAMAGE_RUNS.items()}
    return ageing_study.side_by_side(runs)


def _enlarged(panel: Panel) -> Patch:
    return keys.FOCUS.to(panel.key)


def _explore_link(view: Patch) -> dict[str, Patch]:
    return {"Open in Explore": view}


def _study_link(study: Patch) -> dict[str, Patch]:
    return {"Open the study": keys.PAGE.to("studies") | study}


# By the key of the finding that each illustrates.
EXHIBITS = {
    "ageing-2b": Exhibit(
        "Figure 2b",
        panels=(
            _figure("2b-front", surface, MUX, span=3, height=22),
            _figure("2b-fit", landscape.feasibility, MUX, span=3),
        ),
        links=_explore_link(MUX | SAMPLED),
    ),
    "ageing-3": Exhibit(
        "Figures 2c and 3",
        panels=(
            _figure("3-mux", landscape.density_map, MUX, span=3, title="Multiplexer, δ 0.04, τ 300"),
            _figure("3-maj", landscape.density_map, MAJORITY, span=3, title="Majority, δ 0.02, τ 1500"),
        ),
        links={
            "Explore mux": MUX | _enlarged(landscape.density_map) | SAMPLED,
            "Explore majority": MAJORITY | _enlarged(landscape.density_map) | SAMPLED,
        },
    ),
    "ageing-4": Exhibit(
        "Figure 4",
        panels=(_figure("4", ageing_study.pressure, PRESSURE_STUDY),),
        links=_study_link(PRESSURE_STUDY) | _explore_link(PRESSURE_RUN | SAMPLED),
    ),
    "ageing-5": Exhibit(
        "Figure 5",
        panels=(_figure("5", replace(ageing_study.across_damage, draw=_damage_runs_side_by_side), view={}),),
        links={f"Explore {title}": run | SHOW_PATH.to(True) | SAMPLED for title, run in DAMAGE_RUNS.items()},
    ),
    "reservoir-2a": Exhibit(
        "Figure 2A",
        panels=(_figure("2A", progress.measures, TE_AND_COST),),
        links=_explore_link(TE_AND_COST | _enlarged(progress.measures)),
    ),
    "reservoir-2b": Exhibit(
        "Figures 2B and 2C",
        panels=(
            _figure("2B", all_circuits, TE_AND_COST, height=28),
            _figure("2C", consensus, TE_AND_COST, height=20),
        ),
        links=_explore_link(TE_AND_COST | keys.TAB.to("population")),
    ),
    "reservoir-3a": Exhibit(
        "Figure 3",
        panels=(
            _figure("3A", reservoir_study.progress, OBJECTIVES_STUDY),
            _figure("3B", reservoir_study.consensus, OBJECTIVES_STUDY, height=30),
        ),
        links=_study_link(OBJECTIVES_STUDY) | _explore_link(TE_ALONE),
    ),
    "reservoir-4b": Exhibit(
        "Figures 4A and 4B",
        panels=(_figure("4A", wirings, TE_AND_COST), _figure("4B", information, TE_AND_COST)),
        links=_explore_link(TE_AND_COST | _enlarged(information)),
    ),
    "reservoir-4c": Exhibit(
        "Figure 4C",
        panels=(_figure("4C", strengths, TE_AND_COST),),
        links=_explore_link(TE_AND_COST | _enlarged(strengths)),
    ),
    "reservoir-5b": Exhibit(
        "Figure 5B",
        panels=(_figure("5B", trajectories, TE_AND_COST),),
        links=_explore_link(TE_AND_COST | _enlarged(trajectories)),
    ),
    "reservoir-5c": Exhibit(
        "Figure 5C",
        panels=(_figure("5C", geometry, TE_AND_COST),),
        links=_explore_link(TE_AND_COST | _enlarged(geometry)),
    ),
}
