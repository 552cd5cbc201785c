import json

import numba
import numpy as np
import pytest
from hypothesis import given

from paretoscope.engine.ageing import exact, lifetime, network
from paretoscope.engine.ageing.settings import AgeingSettings
from paretoscope.engine.kernels.lanes import WORDS, load, store
from tests import plain
from tests.engine.ageing.networks import DAMAGES, LIFESPANS, RATES, TASKS, population, weights
from tests.support import DATA

CHAIN = [np.ones((3, 4), int), np.ones((4, 2), int), np.ones((2, 1), int)]


@given(weights(), TASKS, DAMAGES, RATES, LIFESPANS)
def test_the_kernel_counts_what_a_step_by_step_twin_counts(matrices, task, damage, regeneration, lifespan):
    networks = population(matrices, regeneration)
    settings = AgeingSettings(task=task, damage=damage, lifespan=lifespan, lifetimes=3)
    scores = lifetime.sample(networks, settings, np.random.default_rng(1))
    history = lifetime.history(networks["wiring"][0], regeneration, settings, np.random.default_rng(1))
    steps = [network.matrices(wiring, (15, 15)) for wiring in history["wiring"]]
    outputs = np.array([plain.answers(step) for step in steps])
    np.testing.assert_array_equal(history["outputs"], outputs)
    assert scores["error"][0] == pytest.approx(np.mean(outputs != np.array(list(task), int)))
    assert scores["feasibility"][0] == pytest.approx(np.mean([plain.is_feasible(step) for step in steps]))
    assert scores["connections"][0] == len(plain.live_links(matrices))
    for birth in history["wiring"][::lifespan]:
        assert np.count_nonzero(birth) == scores["connections"][0]
    np.testing.assert_array_equal(outputs[0], plain.answers(matrices))


@pytest.mark.parametrize(
    ("damage", "regeneration"),
    [
        (0.04, 0.3),
        (0.7, 0.1),
        (0.7, 0.8),
        (0.5, 0.5),
        (0.001, 0.01),
        (0.003, 0.497),
        (1, 0.25),
        (0, 0.3),
        (0.4, 1),
    ],
)
def test_links_change_with_the_right_chances_at_every_bit_and_independently(damage, regeneration):
    settings = AgeingSettings(damage=damage, lifespan=100_000, lifetimes=1)
    wiring = population(CHAIN, regeneration)["wiring"][0]
    life = lifetime.history(wiring, regeneration, settings, np.random.default_rng(2))["wiring"]
    whole = life[:, life[0] != 0] != 0
    lost = damage * (1 - regeneration)
    for steps in (slice(None), slice(63, None, 64), slice(511, None, 512)):  # across words and blocks too
        before = whole[:-1][steps]
        after = whole[1:][steps]
        for changed, chance in ((~after[before], lost), (after[~before], regeneration)):
            deviation = np.sqrt(len(changed) * chance * (1 - chance))
            assert abs(changed.sum() - chance * len(changed)) <= 4.5 * deviation
    if lost:
        correlations = np.corrcoef((whole[:-1] & ~whole[1:]).T)
        assert np.abs(correlations - np.eye(len(correlations))).max() < 0.03


def test_the_generator_is_sfc64():
    @numba.njit
    def words(seed, out):
        state = (load(seed, 0), load(seed, 1), load(seed, 2), load(seed, 3), load(seed, 4))
        for index in range(len(out)):
            bits, state = lifetime.random_bits(state)
            store(out, index, bits)

    reference = np.random.SFC64(5)
    out = np.empty((100, WORDS), np.uint64)
    words(np.repeat(np.append(reference.state["state"]["state"], np.uint64(1)), WORDS), out)
    np.testing.assert_array_equal(out[:, 2], reference.random_raw(100))


def test_sampling_agrees_with_a_twin_that_rolls_its_own_dice():
    rng = np.random.default_rng(3)
    settings = AgeingSettings(task="maj", damage=0.3, lifespan=20, lifetimes=20_000)
    twin = np.array([plain.lifetime(CHAIN, settings.truth_table, 0.3, 0.2, 20, rng) for _ in range(600)])
    scores = lifetime.sample(population(CHAIN, 0.2), settings, rng)
    for name, values in zip(("error", "feasibility"), twin.T, strict=True):
        assert abs(scores[name][0] - values.mean()) < 4 * values.std() / np.sqrt(len(values))


def test_sampled_errors_converge_on_the_exact_ones_and_agree_with_the_c_program():
    records = json.loads((DATA / "mux_damage0.04_lifespan300.json").read_text())
    networks = network.from_records(records)
    settings = AgeingSettings(lifetimes=5000)
    scores = lifetime.sample(networks, settings, np.random.default_rng(4))
    expected = exact.errors(networks["wiring"], networks["regeneration"], settings)
    np.testing.assert_allclose(scores["error"], expected, atol=0.0015)
    for name, noise in (("error", 0.007), ("feasibility", 0.02)):
        differences = scores[name] - [record[f"sampled_{name}"] for record in records]
        assert abs(differences.mean()) < 0.7 * noise and differences.std() < 1.6 * noise
