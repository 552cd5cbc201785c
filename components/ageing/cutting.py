"""What each link of the chosen network is worth, and cutting it with a click."""

from dataclasses import dataclass

import numpy as np

from paretoscope.components.ageing.chosen import Network, chosen_network, cuts_patch, settings_of
from paretoscope.components.ageing.diagram import X_AXIS, Y_AXIS, Diagram, cut_links, diagram_of, links, units
from paretoscope.components.core import figures
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Figure, Trace
from paretoscope.components.core.panel import Answer, panel
from paretoscope.components.core.theme import Palette
from paretoscope.engine.ageing import exact
from paretoscope.engine.ageing.settings import AgeingSettings
from paretoscope.engine.errors import UserError

MOST_LINKS = 150
SHADES = 6
HANDLE_PLACES = np.linspace(0.15, 0.85, 9)  # along a link: Plotly takes clicks on points, not on lines


@dataclass(frozen=True)
class LinkCosts:
    """Exact errors. A click toggles a link: it cuts a whole one, and mends a cut one."""

    diagram: Diagram
    ref: int | str  # of the design
    intact_error: float
    error: float  # with the present cuts
    changes: np.ndarray  # of the error, if each link were toggled
    cuts_after: list[list[int]]  # the cut cells, if each link were toggled


@panel(
    "cuts",
    "Cut a link",
    "The thicker a link, the more its loss costs. Click a link to cut it, and again to mend it.",
    span=3,
    height=22,
)
def cut(context: Context) -> Answer:
    costs = link_costs(chosen_network(context), settings_of(context), context.design.ref)
    return Answer(draw_link_costs(costs, context.palette))


def link_costs(network: Network, settings: AgeingSettings, ref: int | str) -> LinkCosts:
    cells = network.cells.tolist()
    if len(cells) > MOST_LINKS:
        raise UserError(f"This network has {len(cells)} links; cutting is shown for up to {MOST_LINKS}.")
    cuts_after = [sorted(set(network.cuts) ^ {cell}) for cell in cells]
    wirings = np.array([network.wiring_without(cuts) for cuts in ([], network.cuts, *cuts_after)])
    rates = np.full(len(wirings), network.regeneration)
    intact_error, error, *errors_after = exact.errors(wirings, rates, settings)
    changes = np.array(errors_after) - error
    return LinkCosts(diagram_of(network), ref, intact_error, error, changes, cuts_after)


def draw_link_costs(costs: LinkCosts, palette: Palette) -> Figure:
    traces = [
        cut_links(costs.diagram, palette),
        *_shaded_links(costs, palette),
        *units(costs.diagram, palette),
        _handles(costs),
    ]
    caption = {"text": _caption(costs), "xref": "paper", "yref": "paper", "x": 0.5, "y": 0, "yanchor": "top"}
    margin = {"l": 4, "r": 4, "t": 4, "b": 26}
    return figures.figure(palette, traces, xaxis=X_AXIS, yaxis=Y_AXIS, annotations=[caption], margin=margin)


def _shaded_links(costs: LinkCosts, palette: Palette) -> list[Trace]:
    """A trace for each sign and shade. The whole link whose loss costs most has the last shade."""
    diagram = costs.diagram
    is_whole = ~diagram.is_cut
    harm = np.where(is_whole, costs.changes.clip(min=0), 0)
    shades = (harm / harm.max(initial=1e-9) * (SHADES - 1)).round()
    traces = []
    for sign, colour in ((1, palette.excitatory), (-1, palette.inhibitory)):
        for shade in range(SHADES):
            which = is_whole & (diagram.signs == sign) & (shades == shade)
            tint = figures.translucent(colour, 0.3 + 0.14 * shade)
            traces.append(links(diagram, which, tint, width=1.2 + 1.1 * shade))
    return traces


def _handles(costs: LinkCosts) -> Trace:
    """Invisible points along each link, to hover over and to click."""
    diagram = costs.diagram
    blend = np.array([1 - HANDLE_PLACES, HANDLE_PLACES])
    verbs = np.where(diagram.is_cut, "Mend", "Cut")
    words = [f"{verb}: error {change:+.4f}" for verb, change in zip(verbs, costs.changes, strict=True)]
    clicks = [figures.on_click(set=cuts_patch(costs.ref, cuts)) for cuts in costs.cuts_after]
    return figures.dots(
        (diagram.x @ blend).ravel().round(3),
        (diagram.y @ blend).ravel().round(3),
        {"opacity": 0},
        text=np.repeat(words, len(HANDLE_PLACES)).tolist(),
        hoverinfo="text",
        customdata=np.repeat(clicks, len(HANDLE_PLACES)).tolist(),
    )


def _caption(costs: LinkCosts) -> str:
    intact = f"Exact error <b>{costs.intact_error:.4f}</b>"
    count = costs.diagram.is_cut.sum()
    return f"{intact} intact, <b>{costs.error:.4f}</b> with {count} cut" if count else intact
