"""Watch the chosen network age, and cut its links."""

from typing import Any

import numpy as np

from paretoscope.components.ageing import diagram
from paretoscope.components.ageing.design import PATTERNS
from paretoscope.components.ageing.diagram import Network
from paretoscope.components.core import figures, keys, widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Figure
from paretoscope.components.core.panel import Answer, panel
from paretoscope.engine.ageing.exact import errors
from paretoscope.engine.ageing.lifetime import history
from paretoscope.engine.ageing.model import AgeingModel
from paretoscope.engine.errors import UserError
from paretoscope.engine.table import spread_rows

MOST_FRAMES, MILLISECONDS_A_STEP = 600, 90
MOST_SHADED_LINKS, SHADES = 150, 6


def _steps(context: Context) -> np.ndarray:
    return spread_rows(context.model_as(AgeingModel).settings.lifespan, MOST_FRAMES)


def _player(context: Context) -> list[Any]:
    steps = _steps(context).tolist()
    slider = widgets.slider(
        "Age", keys.STEP, range(len(steps)), 0, "inline", playable=MILLISECONDS_A_STEP, labels=steps
    )
    return [widgets.row(slider, css_class="grow")]


@panel(
    "ageing",
    "Watch it age",
    "One lifetime. Links break and regrow; an answer is crossed out while it is wrong.",
    controls=_player,
    span=3,
    height=22,
)
def watch(context: Context) -> Figure:
    network, settings, palette = (
        Network.as_cut(context),
        context.model_as(AgeingModel).settings,
        context.palette,
    )
    steps = _steps(context)
    life = history(
        network.wiring,
        network.regeneration,
        settings.replace(lifetimes=1),
        np.random.default_rng(context.row),
    )
    present = life["wiring"][steps].reshape(len(steps), -1)[:, network.cells] != 0
    wrong = life["outputs"][steps] != np.array(list(settings.truth_table), int)
    up, answers = network.strokes()[1], np.linspace(0.9, -0.9, 8).round(3)

    def frame(present: np.ndarray, wrong: np.ndarray) -> dict[str, Any]:
        links = [
            figures.broken(np.where(present[:, None], up, np.nan)[network.signs == sign]) for sign in (1, -1)
        ]
        return {"y": [*links, np.where(wrong, np.nan, answers), np.where(wrong, answers, np.nan)]}

    grey = diagram.links(network, network.signs != 0, palette.faint, 1, "dot")
    marks = [
        figures.dots([4.1] * 8, answers, {"size": 13, "color": colour, "symbol": symbol}, hoverinfo="skip")
        for colour, symbol in ((palette.series[2], "circle"), (palette.accent, "x"))
    ]
    names = figures.dots(
        [3.95] * 8,
        answers,
        {},
        mode="text",
        text=[f"{name} → {wanted}" for name, wanted in zip(PATTERNS, settings.truth_table, strict=True)],
        textposition="middle left",
        hoverinfo="skip",
    )
    share = wrong.mean(axis=1)
    strip = figures.line(
        steps, share, palette.soft, 1, xaxis="x2", yaxis="y2", fill="tozeroy", hoverinfo="skip"
    )
    meta = {
        "frames": list(map(frame, present, wrong)),
        "animated": [1, 2, 3, 4],
        "path": [
            {"x": x, "y": y, "axes": ["x2", "y2"]}
            for x, y in zip(steps.tolist(), share.tolist(), strict=True)
        ],
    }
    return figures.figure(
        palette,
        [
            grey,
            *diagram.signed_links(network, palette),
            *marks,
            names,
            *diagram.units(network, palette),
            strip,
        ],
        meta,
        xaxis=figures.hidden_axis(range=[-0.25, 4.25]),
        yaxis=diagram.Y_AXIS | {"domain": [0.27, 1]},
        xaxis2={
            "anchor": "y2",
            "showgrid": False,
            "fixedrange": True,
            "range": [-0.02 * settings.lifespan, 1.02 * settings.lifespan],
        },
        yaxis2=figures.axis(
            "Wrong",
            domain=[0, 0.22],
            anchor="x2",
            range=[-0.1, max(0.6, share.max() + 0.1)],
            tickformat=".0%",
            nticks=3,
            fixedrange=True,
        ),
    )


@panel(
    "cuts",
    "Cut a link",
    "The thicker a link, the more its loss costs. Click a link to cut it, and again to mend it.",
    span=3,
    height=22,
)
def cut(context: Context) -> Answer:
    network, palette = Network.chosen(context), context.palette
    cells, cuts = network.cells.tolist(), network.cuts(context)
    if len(cells) > MOST_SHADED_LINKS:
        raise UserError(
            f"This network has {len(cells)} links; cutting is shown for up to {MOST_SHADED_LINKS}."
        )
    toggled = [sorted(set(cuts) ^ {cell}) for cell in cells]
    wirings = np.array([network.without(missing) for missing in ([], cuts, *toggled)])
    intact, now, *after = errors(
        wirings, np.full(len(wirings), network.regeneration), context.model_as(AgeingModel).settings
    )
    change, is_cut = np.array(after) - now, np.isin(cells, cuts)
    shades = (np.clip(change, 0, None) / max(change.max(initial=0), 1e-9) * (SHADES - 1)).round()
    traces = [diagram.links(network, is_cut, palette.soft, 1.5, "dot")]
    for sign, colour in ((1, palette.excitatory), (-1, palette.inhibitory)):
        traces += [
            diagram.links(
                network,
                ~is_cut & (network.signs == sign) & (shades == shade),
                figures.translucent(colour, 0.3 + 0.14 * shade),
                1.2 + 1.1 * shade,
            )
            for shade in range(SHADES)
        ]
    along = np.linspace(0.15, 0.85, 9)  # Plotly takes clicks on points, not on lines
    across, up = ((ends @ np.array([1 - along, along])).ravel().round(3) for ends in network.strokes())
    words = [
        f"{'Mend' if missing else 'Cut'}: error {step:+.4f}"
        for missing, step in zip(is_cut, change, strict=True)
    ]
    patches = [
        figures.on_click(set=diagram.CUTS.to([context.row, *missing] if missing else []))
        for missing in toggled
    ]
    handles = figures.dots(
        across,
        up,
        {"opacity": 0},
        text=np.repeat(words, len(along)).tolist(),
        hoverinfo="text",
        customdata=np.repeat(patches, len(along)).tolist(),
    )
    result = f"Exact error <b>{intact:.4f}</b>" + (
        f" intact, <b>{now:.4f}</b> with {len(cuts)} cut" if cuts else ""
    )
    caption = {"text": result, "xref": "paper", "yref": "paper", "x": 0.5, "y": 0, "yanchor": "top"}
    return Answer(
        figures.figure(
            palette,
            [*traces, *diagram.units(network, palette), handles],
            xaxis=diagram.X_AXIS,
            yaxis=diagram.Y_AXIS,
            annotations=[caption],
            margin={"l": 4, "r": 4, "t": 4, "b": 26},
        )
    )
