"""The Papers page: each result figure of both papers, our version of it, and a computed verdict."""

from dataclasses import dataclass

from dash import html

from paretoscope.components.core import widgets
from paretoscope.components.core.context import Context
from paretoscope.components.papers.exhibits import EXHIBITS
from paretoscope.engine.gallery import verdicts
from paretoscope.engine.gallery.verdicts import Finding

BADGE_CLASSES = {"reproduced": "reproduced", "partly": "partly", "not reproduced": "not"}  # by verdict


@dataclass(frozen=True)
class Paper:
    key: str  # the keys of its findings begin with this
    title: str
    citation: str


PAPERS = (
    Paper(
        "ageing",
        "Ageing, computation and the evolution of neural regeneration processes",
        "Ollé-Vila, Seoane and Solé, J. R. Soc. Interface 17 (2020), doi:10.1098/rsif.2020.0181",
    ),
    Paper(
        "reservoir",
        "Emergence of input selective recurrent dynamics via information transfer maximization",
        "Kanemura and Kitano, Scientific Reports 14 (2024), doi:10.1038/s41598-024-64417-6",
    ),
)


@dataclass(frozen=True)
class Replication:
    paper: Paper
    findings: list[Finding]
    tally: dict[str, int]  # of the verdicts that occur, the best first


def replication_of(paper: Paper, all_findings: list[Finding]) -> Replication:
    own = [finding for finding in all_findings if finding.key.startswith(paper.key)]
    verdicts = [finding.verdict for finding in own]
    tally = {verdict: verdicts.count(verdict) for verdict in BADGE_CLASSES if verdict in verdicts}
    return Replication(paper, own, tally)


def layout(context: Context) -> html.Div:
    all_findings = verdicts.read(context.workspace.mounts["gallery"])
    introduction = widgets.hint(
        "Each verdict is computed from the bundled runs by the tests listed with it: "
        "reproduced if all pass, partly if some do."
    )
    parts: list[html.P | html.Div | html.Section] = [introduction]
    for paper in PAPERS:
        replication = replication_of(paper, all_findings)
        parts.append(_heading(replication))
        parts += [_section(context, finding) for finding in replication.findings]
    return html.Div(parts, className="sheet")


def _heading(replication: Replication) -> html.Div:
    paper = replication.paper
    badges = [_badge(f"{count} {verdict}", verdict) for verdict, count in replication.tally.items()]
    lines = [html.H1(paper.title), widgets.hint(paper.citation), widgets.row(*badges)]
    return html.Div(lines, className="stack paper")


def _badge(words: str, verdict: str) -> html.Span:
    return html.Span(words, className=f"badge {BADGE_CLASSES[verdict]}")


def _section(context: Context, finding: Finding) -> html.Section:
    exhibit = EXHIBITS[finding.key]
    links = [widgets.link(words, view) for words, view in exhibit.links.items()]
    text = [
        widgets.row(html.H2(exhibit.name), _badge(finding.verdict.capitalize(), finding.verdict)),
        html.P(finding.claim),
        _evidence(finding),
        widgets.hint(finding.caveat),
        widgets.row(*links),
    ]
    cards = [panel.card(context) for panel in exhibit.panels]
    columns = [html.Div(text, className="stack"), html.Div(cards, className="cards")]
    return html.Section(columns, className="paper-figure")


def _evidence(finding: Finding) -> html.Dl:
    checks = [
        html.Li(check.test, className="passed" if check.passed else "failed") for check in finding.checks
    ]
    entries = [
        html.Dt("Paper"),
        html.Dd(finding.paper),
        html.Dt("Ours"),
        html.Dd(finding.ours),
        html.Dt("Tests"),
        html.Dd(html.Ul(checks)),
    ]
    return html.Dl(entries, className="claim")


PARTS = tuple(panel for exhibit in EXHIBITS.values() for panel in exhibit.panels)
