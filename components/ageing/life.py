"""One lifetime of the chosen network, to be played step by step."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from dash import html

from paretoscope.components.ageing.chosen import Network, chosen_network, settings_of
from paretoscope.components.ageing.diagram import Y_AXIS, Diagram, diagram_of, links, signed_links, units
from paretoscope.components.ageing.truth import PATTERNS, wanted_outputs
from paretoscope.components.core import figures, keys, widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Figure, Trace
from paretoscope.components.core.panel import panel
from paretoscope.components.core.theme import Palette
from paretoscope.engine.ageing.lifetime import history
from paretoscope.engine.ageing.settings import AgeingSettings
from paretoscope.engine.table import spread_rows

MOST_FRAMES = 600
MILLISECONDS_A_STEP = 90
ANSWER_HEIGHTS = np.linspace(0.9, -0.9, len(PATTERNS)).round(3)


@dataclass(frozen=True)
class Life:
    diagram: Diagram
    lifespan: int
    wanted: list[int]  # the task's answer to each input pattern
    steps: np.ndarray  # the age at each frame
    is_present: np.ndarray  # frames by links
    is_wrong: np.ndarray  # frames by input patterns

    @property
    def wrong_shares(self) -> np.ndarray:
        return self.is_wrong.mean(axis=1)


def _player(context: Context) -> list[html.Div]:
    steps = _frame_steps(settings_of(context)).tolist()
    slider = widgets.slider(
        "Age", keys.STEP, range(len(steps)), 0, "inline", playable=MILLISECONDS_A_STEP, labels=steps
    )
    return [widgets.row(slider, css_class="grow")]


@panel(
    "ageing",
    "Watch it age",
    "One lifetime. Links break and regrow; an answer is crossed out while it is wrong.",
    controls=_player,
    is_played=True,
    span=3,
    height=22,
)
def watch(context: Context) -> Figure:
    network = chosen_network(context).after_cuts()
    return draw_life(life_of(network, settings_of(context), seed=context.design.row or 0), context.palette)


def life_of(network: Network, settings: AgeingSettings, seed: int) -> Life:
    steps = _frame_steps(settings)
    wanted = wanted_outputs(settings)
    rng = np.random.default_rng(seed)
    sampled = history(network.wiring, network.regeneration, settings.replace(lifetimes=1), rng)
    flat_wirings = sampled["wiring"][steps].reshape(len(steps), -1)
    return Life(
        diagram_of(network),
        settings.lifespan,
        wanted,
        steps,
        is_present=flat_wirings[:, network.cells] != 0,
        is_wrong=sampled["outputs"][steps] != wanted,
    )


def _frame_steps(settings: AgeingSettings) -> np.ndarray:
    return spread_rows(settings.lifespan, MOST_FRAMES)


def draw_life(life: Life, palette: Palette) -> Figure:
    """The network and its answers, above a strip with the share of wrong answers at each age."""
    diagram = life.diagram
    shares = life.wrong_shares
    traces = [
        links(diagram, diagram.signs != 0, palette.faint, 1, "dot"),  # shows where a link is missing
        *signed_links(diagram, palette),
        _answer_marks(palette.series[2], "circle"),
        _answer_marks(palette.accent, "x"),
        _answer_labels(life.wanted),
        *units(diagram, palette),
        figures.line(
            life.steps, shares, palette.soft, 1, xaxis="x2", yaxis="y2", fill="tozeroy", hoverinfo="skip"
        ),
    ]
    path = zip(life.steps.tolist(), shares.tolist(), strict=True)
    meta = {
        "animated": [1, 2, 3, 4],  # the signed links and the marks
        "frames": _frames(life),
        "path": [{"x": step, "y": share, "axes": ["x2", "y2"]} for step, share in path],
    }
    age_axis = {
        "anchor": "y2",
        "showgrid": False,
        "fixedrange": True,
        "range": [-0.02 * life.lifespan, 1.02 * life.lifespan],
    }
    share_axis = figures.axis(
        "Wrong",
        domain=[0, 0.22],
        anchor="x2",
        range=[-0.1, max(0.6, shares.max() + 0.1)],
        tickformat=".0%",
        nticks=3,
        fixedrange=True,
    )
    return figures.figure(
        palette,
        traces,
        meta,
        xaxis=figures.hidden_axis(range=[-0.25, 4.25]),
        yaxis=Y_AXIS | {"domain": [0.27, 1]},
        xaxis2=age_axis,
        yaxis2=share_axis,
    )


def _frames(life: Life) -> list[dict[str, Any]]:
    """The heights in the animated traces at each frame. NaN hides a link or a mark."""
    ends = np.where(life.is_present[:, :, None], life.diagram.y, np.nan)
    excitatory = map(figures.broken, ends[:, life.diagram.signs > 0])
    inhibitory = map(figures.broken, ends[:, life.diagram.signs < 0])
    right = np.where(life.is_wrong, np.nan, ANSWER_HEIGHTS)
    wrong = np.where(life.is_wrong, ANSWER_HEIGHTS, np.nan)
    return [{"y": list(heights)} for heights in zip(excitatory, inhibitory, right, wrong, strict=True)]


def _answer_marks(colour: str, symbol: str) -> Trace:
    marker = {"size": 13, "color": colour, "symbol": symbol}
    return figures.dots([4.1] * len(PATTERNS), ANSWER_HEIGHTS, marker, hoverinfo="skip")


def _answer_labels(wanted: list[int]) -> Trace:
    return figures.dots(
        [3.95] * len(PATTERNS),
        ANSWER_HEIGHTS,
        {},
        mode="text",
        text=[f"{pattern} → {answer}" for pattern, answer in zip(PATTERNS, wanted, strict=True)],
        textposition="middle left",
        hoverinfo="skip",
    )
