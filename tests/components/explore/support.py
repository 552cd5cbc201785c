"""A front that is small enough to check by eye, and ways to look into what is drawn."""

import json

import numpy as np
from dash.development.base_component import Component

from paretoscope.components.core.theme import PALETTES
from paretoscope.engine.pareto.front import Front, Measure

LIGHT = PALETTES["light"]
AGEING = "gallery/ageing"
RESERVOIR = "gallery/reservoir"


def front_of(objectives, maximise=(), **columns):
    table = {name: np.array(values) for name, values in columns.items()}
    return Front(table, tuple(Measure(name, maximise=name in maximise) for name in objectives))


def beams():
    """Less mass and more gain. Rows 3, 1, 4 and 2 are the front, 0 is dominated, and 5 is excluded."""
    front = front_of(
        ["mass", "gain"],
        maximise=["gain"],
        mass=[4.0, 2.0, 5.0, 1.0, 3.0, 0.5],
        gain=[20.0, 30.0, 50.0, 10.0, 45.0, 60.0],
        stress=[7.0, 9.0, np.nan, 8.0, 6.0, 5.0],
        material=["oak", "ash", "elm", "fir", "yew", "box"],
    )
    return front.excluding("it broke", np.arange(6) == 5)


def bowl():
    """Row 0 is dominated. Rows 1 to 3 are each best in one objective, 4 is a knee, and 5 is in a hollow."""
    return front_of(
        "abc",
        a=[2.0, 0.0, 1.0, 1.0, 0.3, 0.25],
        b=[20.0, 10.0, 0.0, 10.0, 4.0, 9.5],
        c=[200.0, 100.0, 100.0, 0.0, 50.0, 95.0],
    )


def line_of(count):
    """So many designs, all on the front."""
    return front_of("ab", a=np.arange(count, dtype=float), b=-np.arange(count, dtype=float))


def find(tree, kind):
    """The components of a kind, in the page's order."""
    if isinstance(tree, list | tuple):
        return [found for child in tree for found in find(child, kind)]
    if not isinstance(tree, Component):
        return []
    below = find(getattr(tree, "children", None), kind)
    return [tree, *below] if isinstance(tree, kind) else below


def data_of(component, name):
    return json.loads(getattr(component, f"data-{name}"))


def named(figure, name):
    (trace,) = [trace for trace in figure["data"] if trace.get("name") == name]
    return trace


def titles(layout, names="xy"):
    return [layout[f"{name}axis"]["title"]["text"] for name in names]


def lightness(colour):
    return np.dot(list(bytes.fromhex(colour[1:])), [0.2126, 0.7152, 0.0722])
