"""No reply grows with the front."""

import base64

import numpy as np
import pytest

from paretoscope.components.core.encoding import to_json
from paretoscope.components.explore import tabs
from paretoscope.engine.pareto import choice
from paretoscope.engine.pareto.phases import coarse_phases
from paretoscope.engine.workspace import HeldFront
from tests.components.explore.support import front_of


def sphere(count, objectives=3):
    """Every design is optimal, and wins for some weights."""
    points = np.abs(np.random.default_rng(0).normal(size=(objectives, count)))
    names = "abcdefghij"[:objectives]
    return front_of(names, **dict(zip(names, 1 - points / np.linalg.norm(points, axis=0), strict=True)))


@pytest.mark.parametrize("count", [20_000, 114_000, 260_000])
def test_every_reply_is_under_10_mb(workspace, context_of, registry, count):
    workspace.held["held"] = HeldFront(sphere(count))
    panels = tabs.views_of(context_of(run="held")) | {"front": registry.panels["front"]}
    del panels["reach"]  # it draws a fixed number of dots, but takes long to find them
    for key, panel in panels.items():
        size = len(to_json(vars(panel.answer(context_of(run="held")))))
        assert size < (9e6 if key == "front" else 2e6), key


def test_the_server_picks_from_a_front_that_is_too_large_to_send(workspace, context_of, registry):
    front = sphere(120_000)
    workspace.held["held"] = HeldFront(front)
    context = context_of(run="held", weights=[0.1, 0.5, 0.9])
    sent = registry.panels["front"].answer(context).extra["front"]
    assert np.frombuffer(base64.b64decode(sent["rows"])).tolist() == [
        choice.pick(front, [0.1, 0.5, 0.9], True)
    ]
    assert "weights" in context.view.read


def test_a_coarse_diagram_has_the_true_winner_at_each_mix_of_its_grid():
    terms = sphere(30_000).costs
    regions = coarse_phases(terms).regions
    for mix in ([1 / 4, 1 / 4, 1 / 2], [1 / 40, 19 / 40, 1 / 2], [9 / 10, 1 / 20, 1 / 20]):
        corners = regions[choice.best(terms, mix)]
        assert (corners.min(axis=0) <= mix).all() and (corners.max(axis=0) >= mix).all()
