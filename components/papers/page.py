"""The Papers page: each result figure of both papers, our version of it, and a computed verdict."""

from dataclasses import dataclass, replace
from typing import Any

from dash import html

from paretoscope.components.ageing import landscape
from paretoscope.components.ageing import study as ageing_study
from paretoscope.components.core import keys, widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import Panel
from paretoscope.components.explore import progress
from paretoscope.components.explore.surface import surface
from paretoscope.components.reservoir import dynamics, measures, population, wiring
from paretoscope.components.reservoir import study as reservoir_study
from paretoscope.engine.gallery import findings
from paretoscope.engine.gallery.findings import Finding

PAPERS = {
    "ageing": (
        "Ageing, computation and the evolution of neural regeneration processes",
        "Ollé-Vila, Seoane and Solé, J. R. Soc. Interface 17 (2020), doi:10.1098/rsif.2020.0181",
    ),
    "reservoir": (
        "Emergence of input selective recurrent dynamics via information transfer maximization",
        "Kanemura and Kitano, Scientific Reports 14 (2024), doi:10.1038/s41598-024-64417-6",
    ),
}
DAMAGE_RUNS = {
    f"δ {damage}, τ {lifespan}": f"gallery/ageing-damage-{level}"
    for level, damage, lifespan in (("low", 0.01, 1500), ("medium", 0.1, 300), ("high", 0.7, 50))
}
BASELINE = "gallery/objectives/te+cost"


@dataclass(frozen=True)
class Exhibit:
    name: str
    panels: tuple[Panel, ...]
    openers: dict[str, dict[str, Any]]  # the words and view of each link


def _fixed(
    key: str, panel: Panel, span: int = 6, height: float | None = None, title: str = "", **view: Any
) -> Panel:
    """Another page's panel, drawn for one view, and in sampled scores as the papers have them."""

    def draw(context: Context) -> Any:
        return panel.draw(context.at(view | keys.PAGE.to("papers") | keys.SAMPLED.to(True)))

    return replace(
        panel,
        key=f"figure-{key}",
        draw=draw,
        controls=None,
        span=span,
        height=height or panel.height,
        title=title or panel.title,
        canvas=f"{panel.key}{title}",
        hint=panel.hint.partition(" Click")[0],
    )


def _across_damage(context: Context) -> Any:
    runs = {title: context.at(keys.RUN.to(key) | keys.SAMPLED.to(True)) for title, key in DAMAGE_RUNS.items()}
    return ageing_study.side_by_side(runs)


def _explore(run: str, **view: Any) -> dict[str, dict[str, Any]]:
    return {"Open in Explore": {"run": run} | view}


EXHIBITS = {
    "ageing-2b": Exhibit(
        "Figure 2b",
        (
            _fixed("2b-front", surface, 3, 22, run="gallery/ageing"),
            _fixed("2b-fit", landscape.feasibility, 3, run="gallery/ageing"),
        ),
        _explore("gallery/ageing", sampled=True),
    ),
    "ageing-3": Exhibit(
        "Figures 2c and 3",
        (
            _fixed(
                "3-mux", landscape.density_map, 3, title="Multiplexer, δ 0.04, τ 300", run="gallery/ageing"
            ),
            _fixed(
                "3-maj",
                landscape.density_map,
                3,
                title="Majority, δ 0.02, τ 1500",
                run="gallery/ageing-majority",
            ),
        ),
        {
            "Explore mux": {"run": "gallery/ageing", "focus": "map", "sampled": True},
            "Explore majority": {"run": "gallery/ageing-majority", "focus": "map", "sampled": True},
        },
    ),
    "ageing-4": Exhibit(
        "Figure 4",
        (_fixed("4", ageing_study.pressure, study="gallery/pressure"),),
        {"Open the study": {"page": "studies", "study": "gallery/pressure"}}
        | _explore("gallery/pressure/mux_0.04_300", sampled=True),
    ),
    "ageing-5": Exhibit(
        "Figure 5",
        (_fixed("5", replace(ageing_study.across_damage, draw=_across_damage)),),
        {
            f"Explore {title}": {"run": key, "show_path": True, "sampled": True}
            for title, key in DAMAGE_RUNS.items()
        },
    ),
    "reservoir-2a": Exhibit(
        "Figure 2A", (_fixed("2A", progress.measures, run=BASELINE),), _explore(BASELINE, focus="measures")
    ),
    "reservoir-2b": Exhibit(
        "Figures 2B and 2C",
        (
            _fixed("2B", population.all_circuits, height=28, run=BASELINE),
            _fixed("2C", wiring.consensus, height=20, run=BASELINE),
        ),
        _explore(BASELINE, tab="population"),
    ),
    "reservoir-3a": Exhibit(
        "Figure 3",
        (
            _fixed("3A", reservoir_study.progress, study="gallery/objectives"),
            _fixed("3B", reservoir_study.consensus, height=30, study="gallery/objectives"),
        ),
        {"Open the study": {"page": "studies", "study": "gallery/objectives"}}
        | _explore("gallery/objectives/te"),
    ),
    "reservoir-4b": Exhibit(
        "Figures 4A and 4B",
        (_fixed("4A", wiring.wirings, run=BASELINE), _fixed("4B", measures.information, run=BASELINE)),
        _explore(BASELINE, focus="information"),
    ),
    "reservoir-4c": Exhibit(
        "Figure 4C", (_fixed("4C", measures.strengths, run=BASELINE),), _explore(BASELINE, focus="strengths")
    ),
    "reservoir-5b": Exhibit(
        "Figure 5B",
        (_fixed("5B", dynamics.trajectories, run=BASELINE),),
        _explore(BASELINE, focus="trajectories"),
    ),
    "reservoir-5c": Exhibit(
        "Figure 5C", (_fixed("5C", dynamics.geometry, run=BASELINE),), _explore(BASELINE, focus="geometry")
    ),
}
PARTS = tuple(panel for exhibit in EXHIBITS.values() for panel in exhibit.panels)


def layout(context: Context) -> html.Div:
    found, parts = findings.read(context.workspace.mounts["gallery"]), list[Any]()
    for paper, (title, source) in PAPERS.items():
        own = [finding for finding in found if finding.key.startswith(paper)]
        verdicts = [finding.verdict for finding in own]
        tally = [
            html.Span(f"{verdicts.count(verdict)} {verdict}", className=f"badge {verdict.split()[0]}")
            for verdict in ("reproduced", "partly", "not reproduced")
            if verdict in verdicts
        ]
        parts.append(
            html.Div([html.H1(title), widgets.hint(source), widgets.row(*tally)], className="stack paper")
        )
        parts += [_figure(context, finding) for finding in own]
    return html.Div(
        [
            widgets.hint(
                "Each verdict is computed from the bundled runs by the tests listed with it: "
                "reproduced if all pass, partly if some do."
            ),
            *parts,
        ],
        className="sheet",
    )


def _figure(context: Context, finding: Finding) -> html.Section:
    exhibit = EXHIBITS[finding.key]
    checks = [
        html.Li(check.test, className="passed" if check.passed else "failed") for check in finding.checks
    ]
    words = [
        widgets.row(
            html.H2(exhibit.name),
            html.Span(finding.verdict.capitalize(), className=f"badge {finding.verdict.split()[0]}"),
        ),
        html.P(finding.claim),
        html.Dl(
            [
                html.Dt("Paper"),
                html.Dd(finding.paper),
                html.Dt("Ours"),
                html.Dd(finding.ours),
                html.Dt("Tests"),
                html.Dd(html.Ul(checks)),
            ],
            className="claim",
        ),
        widgets.hint(finding.caveat),
        widgets.row(*(widgets.link(words, view) for words, view in exhibit.openers.items())),
    ]
    return html.Section(
        [
            html.Div(words, className="stack"),
            html.Div([panel.card(context) for panel in exhibit.panels], className="cards"),
        ],
        className="paper-figure",
    )
