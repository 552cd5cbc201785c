"""A small network and a small population whose figures can be worked out by eye, and slow twins."""

import itertools
import json

import numpy as np

from paretoscope.components.core.theme import PALETTES
from paretoscope.engine.ageing.settings import AgeingSettings
from paretoscope.engine.studies.outcome import Outcome

LIGHT = PALETTES["light"]
SETTINGS = AgeingSettings.parse({"task": "mux", "damage": 0.2, "lifespan": 12})
MUX = [0, 0, 0, 1, 1, 0, 1, 1]

# It computes (i1 and not i3) or i2, which is the multiplexer but for the input 010.
WEIGHTS = [[[1, 0], [0, 1], [-1, 0]], [[1, 0, -1], [0, 1, 1]], [[1], [1], [1]]]
CELLS = [0, 16, 30, 45, 47, 61, 62, 270, 271, 272]
SIGNS = [1, 1, -1, 1, -1, 1, 1, 1, 1, 1]
ENDS = [  # of each link: x and y of its sender, and of its receiver
    (0, 0.7, 1, 0.35),
    (0, 0, 1, -0.35),
    (0, -0.7, 1, 0.35),
    (1, 0.35, 2, 0.7),
    (1, 0.35, 2, -0.7),
    (1, -0.35, 2, 0),
    (1, -0.35, 2, -0.7),
    (2, 0.7, 3, 0),
    (2, 0, 3, 0),
    (2, -0.7, 3, 0),
]
ROW = 2  # of the population, where that network is
RATE = 0.5

# Rows 5 and 6 are dominated. The scores are made up, and are not those of the wirings.
POPULATION = {
    "exact_error": np.array([0.10, 0.05, 0.15, 0.30, 0.45, 0.18, 0.20]),
    "error": np.array([0.11, 0.06, 0.16, 0.31, 0.46, 0.19, 0.21]),
    "connections": np.array([10, 30, 20, 5, 3, 25, 28], np.int16),
    "regeneration": np.array([0.9, 0.95, RATE, 0.2, 0.05, 0.6, 0.7]),
    "feasibility": np.array([0.95, 1, 0.8, 0.3, 0.05, 0.7, 0.6]),
}


def best_row(error_weight, link_weight, rate_weight):
    costs = error_weight * POPULATION["exact_error"] + link_weight * POPULATION["connections"]
    return (costs + rate_weight * POPULATION["regeneration"]).argmin()


def answers(present):
    """The network's 8 answers. The last axis of `present` says which links are there."""
    links = np.moveaxis(np.asarray(present) * SIGNS, -1, 0)[..., None]
    i1, i2, i3 = np.array(list(itertools.product((0, 1), repeat=3))).T
    first = [links[0] * i1 + links[2] * i3 > 0, links[1] * i2 > 0]
    second = [links[3] * first[0] > 0, links[5] * first[1] > 0, links[4] * first[0] + links[6] * first[1] > 0]
    return links[7] * second[0] + links[8] * second[1] + links[9] * second[2] > 0


def wrong_chances(cuts=(), damage=SETTINGS.damage, lifespan=SETTINGS.lifespan):
    """Steps by inputs: the chance of a wrong answer, summed over every set of missing links."""
    present = np.array(list(itertools.product((0, 1), repeat=len(CELLS))))
    is_wrong = answers(present * ~np.isin(CELLS, cuts)) != MUX
    chances = []
    missing = 0.0
    for _ in range(lifespan):
        chances.append(np.where(present, 1 - missing, missing).prod(axis=1) @ is_wrong)
        missing = (missing + (1 - missing) * damage) * (1 - RATE)
    return np.array(chances)


def ends_of(trace):
    """The links in a trace, written as in `ENDS`."""
    x = np.reshape(trace["x"], (-1, 3))
    y = np.reshape(trace["y"], (-1, 3))
    return [tuple(link) for link in np.column_stack([x[:, 0], y[:, 0], x[:, 1], y[:, 1]]).tolist()]


def table_text(table):
    """The headings and the rows of a `widgets.table`."""
    head, body = table.children.children
    rows = [[cell.children for cell in row.children] for row in body.children]
    return [heading.children for heading in head.children.children], rows


def titles(figure, subplot=""):
    return tuple(figure["layout"][f"{name}axis{subplot}"]["title"]["text"] for name in "xy")


def opened_run(customdata):
    click = json.loads(customdata)
    assert click["set"] is None
    return click["go"]["run"]


def outcome(damage, lifespan, merged, singles, name="psi"):
    """Of a run with a replicate for each of `singles`."""
    condition = {"task": "mux", "damage": damage, "lifespan": lifespan}
    return Outcome(condition, [f"{damage}_{lifespan}"], {name: merged}, [{name: value} for value in singles])
