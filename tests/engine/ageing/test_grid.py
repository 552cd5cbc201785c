import math
from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from paretoscope.engine.ageing import exact, network
from paretoscope.engine.ageing.grid import RATES, Grid
from paretoscope.engine.ageing.settings import AgeingSettings
from paretoscope.engine.table import stack
from tests.engine.ageing.networks import DAMAGES, TASKS, population, weights


def pruned(networks):
    return network.live_parts(stack([population(matrices, 1) for matrices in networks])["wiring"])


@given(st.lists(weights(most=2), min_size=1, max_size=8), TASKS, DAMAGES)
def test_a_cell_goes_to_the_first_wiring_with_its_least_error(networks, task, damage):
    wirings = pruned(networks)
    settings = AgeingSettings(task=task, damage=damage, lifespan=20)
    best = {}
    for wiring, links in zip(wirings["wiring"], wirings["connections"], strict=True):
        errors = exact.errors(np.repeat(wiring[None], len(RATES), axis=0), RATES, settings)
        for rate, error in zip(RATES, errors, strict=True):
            best.setdefault((links, rate), []).append((error, wiring))
    cells = Grid(settings).cells(wirings)
    assert list(zip(cells["connections"], cells["regeneration"], strict=True)) == sorted(best)
    for row, cell in enumerate(sorted(best)):
        error, wiring = min(best[cell], key=lambda entry: entry[0])
        assert abs(cells["error"][row] - error) < 2e-10
        assert np.array_equal(cells["wiring"][row], wiring)


@given(weights())
def test_alike_units_share_their_states(matrices):
    wirings = pruned([matrices])
    inputs, middle, _ = network.matrices(wirings["wiring"][0], wirings["units"][0])
    alike = Counter(tuple(links) for links in middle[(inputs > 0).any(axis=0)])
    states = exact.count_states(wirings["wiring"], wirings["units"])
    assert states.tolist() == [math.prod(size + 1 for size in alike.values())]
