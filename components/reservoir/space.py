"""The chosen circuit's units and links on their grid."""

import numpy as np

from paretoscope.components.core import figures
from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import Answer, panel
from paretoscope.components.reservoir.compared import chosen
from paretoscope.components.reservoir.wiring import LAYERS
from paretoscope.engine.reservoir.model import ReservoirModel
from paretoscope.engine.reservoir.wiring import positions

MOST_LINKS_IN_SPACE = 150


@panel(
    "space",
    "In space",
    "The chosen circuit on its grid. Long, strong links make up the wiring cost.",
    span=3,
    height=24,
)
def space(context: Context) -> Answer:
    weights, palette, places = (
        chosen(context).weights,
        context.palette,
        positions(context.model_as(ReservoirModel).settings.side),
    )
    receivers, senders = np.nonzero(weights * ~np.eye(len(weights), dtype=bool))
    order = np.argsort(-np.abs(weights[receivers, senders]))[:MOST_LINKS_IN_SPACE]
    traces = []
    for rank, third in enumerate(np.array_split(order, 3)):
        for sign, colour in ((1, palette.excitatory), (-1, palette.inhibitory)):
            links = third[sign * weights[receivers[third], senders[third]] > 0]
            ends = np.stack([places[senders[links]], places[receivers[links]]], axis=1)
            strokes = {key: figures.broken(ends[:, :, axis]) for axis, key in enumerate("xyz")}
            traces.append(
                {
                    "type": "scatter3d",
                    "mode": "lines",
                    "line": {"color": colour, "width": 5 - 1.8 * rank},
                    "opacity": 0.9 - 0.28 * rank,
                    "hoverinfo": "skip",
                    "showlegend": False,
                }
                | strokes
            )
    for index, (name, colour) in enumerate(
        zip(LAYERS, (palette.series[1], palette.series[2], palette.soft), strict=True)
    ):
        low, high = -0.3, places.max() + 0.3
        sheet = {"x": [index] * 4, "y": [low, high, high, low], "z": [low, low, high, high]}
        traces.append(
            {
                "type": "mesh3d",
                "i": [0, 0],
                "j": [1, 2],
                "k": [2, 3],
                "color": colour,
                "opacity": 0.14,
                "hoverinfo": "skip",
            }
            | sheet
        )
        members = dict(zip("xyz", places[places[:, 0] == index].T.tolist(), strict=True))
        traces.append(
            {
                "type": "scatter3d",
                "mode": "markers",
                "marker": {"size": 6, "color": colour},
                "name": f"{name} units",
                "hoverinfo": "name",
            }
            | members
        )
    scene = {
        f"{key}axis": {"visible": False, "range": [-0.4, end + 0.4]}
        for key, end in zip("xyz", places.max(axis=0).tolist(), strict=True)
    } | {
        "aspectmode": "manual",
        "aspectratio": {"x": 1.6, "y": 1, "z": 1},
        "camera": {"eye": {"x": -1.3, "y": -2.0, "z": 0.7}, "center": {"x": 0, "y": 0, "z": -0.08}},
    }
    note = (
        f"The strongest {len(order)} of {len(senders):,} links between units."
        if len(order) < len(senders)
        else ""
    )
    return Answer(
        figures.figure(
            palette,
            traces,
            scene=scene,
            showlegend=True,
            legend={"yanchor": "top"},
            margin=dict.fromkeys("lrtb", 0),
        ),
        note=note,
    )
