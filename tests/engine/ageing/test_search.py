import numpy as np
import pytest

from paretoscope.engine.ageing import network, variation
from paretoscope.engine.ageing.settings import AgeingSettings
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.runs.runner import evolve
from paretoscope.engine.search.problem import couples
from paretoscope.engine.table import take
from tests import plain
from tests.engine.ageing.networks import population
from tests.support import KNOWN_FRONTS


def test_children_are_valid_and_every_input_reaches_the_output():
    rng = np.random.default_rng(0)
    networks = variation.founders(31, rng)
    for _ in range(150):
        networks = variation.breed(networks, couples(np.arange(31), 31, rng), rng)
        network.check(networks)
        assert networks["units"].min() >= 1
        assert 0.01 <= networks["regeneration"].min() <= networks["regeneration"].max() <= 1
        assert all(
            plain.is_feasible(network.matrices(*parts))
            for parts in zip(networks["wiring"], networks["units"], strict=True)
        )


def test_mutation_has_the_papers_rates():
    parent = population([np.ones(shape, int) for shape in ((3, 5), (5, 5), (5, 1))], 0.5)
    parent["wiring"][0, 3:8, 0] = 0
    children = variation.breed(parent, np.zeros((40_000, 2), int), np.random.default_rng(1))
    middle = children["wiring"][:, 3:18].reshape(40_000, -1)
    cells = children["units"].prod(axis=1).sum()
    assert children["units"].mean() == pytest.approx(5.1, abs=0.02)  # the spared unit is never deleted
    assert (middle < 0).sum() / cells == pytest.approx(0.8 * 0.1 + 0.2 * 0.05, abs=0.002)
    absent = (middle == 0).sum() - (middle.size - cells)
    assert absent == pytest.approx(cells * (0.8 * 0.095 + 0.2 * 0.9), rel=0.03)
    assert children["regeneration"].min() == pytest.approx(0.45, abs=1e-3)
    assert children["regeneration"].max() == pytest.approx(0.55, abs=1e-3)


def test_a_paper_run_looks_like_the_c_programs(tmp_path):
    run = Run.create(tmp_path / "run", AgeingSettings(generations=300))
    evolve(run)
    front = run.front(sampled=True)
    assert 220 <= len(front.optimal) <= 290
    assert 15 <= front.table["connections"].mean() <= 28
    assert front.hypervolume() > 0.4
    assert np.std(front.table["error"] - run.front().table["error"]) < 0.012


def test_the_exact_searchs_steps_give_valid_wirings():
    rng = np.random.default_rng(0)
    networks = take(population([np.ones(shape, int) for shape in ((3, 2), (2, 2), (2, 1))], 0.5), [0] * 200)
    for change in [variation.nudge] * 5 + [variation.thicken] * 3 + [variation.nudge] * 20:
        before = networks["units"].copy()
        change(networks["wiring"], networks["units"], rng)
        network.check(networks)
        assert (networks["units"] >= before).all()
    assert networks["units"].max() == network.WIDTH


@pytest.mark.parametrize(
    ("task", "damage", "lifespan", "fewest"),
    [("mux", 0.04, 300, 7), ("maj", 0.02, 1500, 9), ("mux", 0.7, 50, 7)],
)
def test_the_exact_search_reaches_the_known_fronts(tmp_path, task, damage, lifespan, fewest):
    run = Run.create(
        tmp_path / "run",
        AgeingSettings(task=task, damage=damage, lifespan=lifespan, method="exact", generations=70),
    )
    evolve(run)
    front = run.front()
    assert front.hypervolume() >= 0.98 * KNOWN_FRONTS[task, damage, lifespan]
    assert front.table["connections"][front.table["error"] == 0].min() == fewest
    assert (np.diff(run.progress()["hypervolume"]) >= 0).all()
    np.testing.assert_allclose(front.table["error"], run.front(damage=damage).table["error"], atol=1e-9)
