import json

import numpy as np
import pytest
from hypothesis import assume, given
from scipy.stats import binom

from paretoscope.engine.ageing import exact, network
from paretoscope.engine.ageing.settings import AgeingSettings
from tests import plain
from tests.engine.ageing.networks import DAMAGES, LIFESPANS, RATES, TASKS, population, weights
from tests.support import DATA


def errors(networks, **settings):
    return exact.errors(networks["wiring"], networks["regeneration"], AgeingSettings(**settings))


@pytest.mark.parametrize(("task", "damage", "lifespan"), [("mux", 0.04, 300), ("maj", 0.1, 800)])
def test_known_errors(task, damage, lifespan):
    records = json.loads((DATA / f"{task}_damage{damage}_lifespan{lifespan}.json").read_text())
    networks = network.from_records(records)
    np.testing.assert_allclose(
        errors(networks, task=task, damage=damage, lifespan=lifespan),
        [record["exact_error"] for record in records],
        atol=1e-8,
    )
    connections = network.live_parts(networks["wiring"])["connections"]
    assert connections.tolist() == [record["connections"] for record in records]


@given(weights(most=3), TASKS, DAMAGES, RATES, LIFESPANS)
def test_the_error_is_that_of_listing_every_damage(matrices, task, damage, regeneration, lifespan):
    assume(len(plain.live_links(matrices)) <= 11)
    found = errors(population(matrices, regeneration), task=task, damage=damage, lifespan=lifespan)[0]
    expected = plain.expected_error(matrices, task, damage, regeneration, lifespan)
    assert found == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("size", [2, 3, 4, 6, 9, 15])
def test_the_sharpest_curves_are_right_to_a_millionth(size):
    """With every link excitatory, E falls in the steepest step, and has a closed form."""
    full = [np.ones(shape, int) for shape in ((3, size), (size, size), (size, 1))]
    curve = exact.curves(population(full, 1)["wiring"], 0b11111110)[0]
    missing = np.linspace(0, 1, 401)
    firing = np.arange(size + 1)[:, None]
    silent = (1 - (1 - missing**firing) * (1 - missing)) ** size
    expected = (
        sum(
            ways * (binom.pmf(firing, size, 1 - missing**inputs) * silent).sum(axis=0)
            for inputs, ways in ((1, 3), (2, 3), (3, 1))
        )
        / 8
    )
    np.testing.assert_allclose(exact.error_at(curve, missing), expected, atol=1e-7)


def test_the_missing_share_follows_its_recurrence():
    shares = plain.missing_shares(0.1, 0.05, 400)
    np.testing.assert_allclose(exact.missing_share(0.1, 0.05, np.arange(400)), shares, atol=1e-12)
    assert exact.steady_share(0.1, 0.05) == pytest.approx(shares[-1])
