import networkx as nx
import numpy as np
import pytest
from scipy.stats import spearmanr

from paretoscope.engine import catalogue
from paretoscope.engine.reservoir import wiring
from paretoscope.engine.reservoir.circuit import Evaluator
from paretoscope.engine.reservoir.dynamics import Stretches
from paretoscope.engine.reservoir.responses import Responses, box_dimension, gratings
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.runs.runner import evolve
from paretoscope.engine.search.threads import ONE_THREAD
from paretoscope.engine.workspace import GALLERY
from tests import plain
from tests.support import small_run, small_settings


def model_and_genome(**changes):
    model = catalogue.model_for(small_settings("reservoir", **changes))
    return model, plain.scaled(model.sample(1, np.random.default_rng(0))["genome"][0].astype(float))


@pytest.mark.parametrize(
    "changes", [{}, {"side": 3, "bins": 5, "patches": 37}, {"side": 5, "leak": 0.4, "input_gain": 0.2}]
)
def test_a_circuit_matches_its_float64_twin(changes):
    """States to 1e-3, tuned weights to 1e-5, readouts to 1e-3 and te to 1%."""
    model, genome = model_and_genome(**changes)
    settings = model.settings
    evaluator = Evaluator(model.settings, model.evaluator.signals, lanes=1)
    circuit = evaluator.grow(genome)
    weights = plain.developed(
        genome, evaluator.start, evaluator.tuning_noise, settings.leak, settings.tuning_rate
    )
    np.testing.assert_allclose(circuit.weights, weights, atol=1e-5)

    drives = [evaluator.drive(name, evaluator.pixels(name)) for name in ("training", "validation")]
    training, validation = (plain.reservoir_states(weights, drive, settings.leak) for drive in drives)
    states = Stretches.of(drives[0], settings.leak, lanes=1).run(weights, settings.leak)
    np.testing.assert_allclose(states[:, :, 0].T, training, atol=1e-3)
    readouts = plain.trained(evaluator.first_readouts, training[:, -settings.layer :], settings.readout_rate)
    np.testing.assert_allclose(circuit.readouts, readouts, atol=1e-3)

    outputs = [
        plain.binned(series, settings.bins) for series in readouts @ validation[:, -settings.layer :].T
    ]
    te = (
        sum(
            plain.transfer_entropy(pixel, output)
            for pixel in evaluator.binned_pixels().T
            for output in outputs
        )
        / settings.layer
    )
    assert evaluator.objectives(circuit)["te"] == pytest.approx(te, rel=0.01)


@pytest.mark.parametrize("table", ["population", "highest", "first"])
def test_stretches_rank_circuits_as_the_unbroken_signal_does(table):
    run = Run(GALLERY / "objectives" / "te+cost")
    model = run.model()
    if table == "first":
        genomes = [plain.scaled(genome) for genome in model.sample(40, np.random.default_rng(0))["genome"]]
    else:
        genomes = run.state()[table]["genome"][::3][:40]
    evaluators = model.evaluator, Evaluator(model.settings, model.evaluator.signals, lanes=1)
    folded, unbroken = (
        [evaluator.objectives(evaluator.grow(genome))["te"] for genome in genomes] for evaluator in evaluators
    )
    assert spearmanr(folded, unbroken).statistic >= 0.98


def test_a_signal_that_does_not_fill_its_stretches_gives_the_same_readouts():
    model, genome = model_and_genome(patches=37, scenes=7, radius=0.1)  # it forgets its start quickly
    evaluators = model.evaluator, Evaluator(model.settings, model.evaluator.signals, lanes=1)
    folded, unbroken = (evaluator.binned_readouts(evaluator.grow(genome)) for evaluator in evaluators)
    assert folded.shape == (16, 2 * 7 * 37) and (folded == unbroken).mean() > 0.98


@pytest.mark.parametrize("share", [0, 0.01, 0.03, 0.2, 1])
def test_the_spectral_radius_is_the_eigensolvers(share):
    rng = np.random.default_rng(1)
    for weights in rng.uniform(-0.5, 0.5, (20, 48, 48)) * (rng.random((20, 48, 48)) < share):
        expected = np.abs(np.linalg.eigvals(weights)).max()
        assert wiring.spectral_radius(weights) == pytest.approx(expected, rel=5e-5)


def test_graph_measures_are_networkxs():
    weights = model_and_genome()[1]
    graph = nx.from_numpy_array(weights != 0, create_using=nx.DiGraph)
    assert wiring.clustering(weights) == pytest.approx(nx.average_clustering(graph))
    assert wiring.path_length(weights) == pytest.approx(nx.average_shortest_path_length(graph, weight=None))
    cliques = np.kron(np.eye(4), -np.ones((12, 12)))
    assert wiring.modularity(cliques) == pytest.approx(0.75)
    strengths = np.abs(weights)
    undirected = nx.from_numpy_array(strengths + strengths.T - np.diag(strengths.diagonal()))
    theirs = nx.community.modularity(undirected, nx.community.louvain_communities(undirected, seed=0))
    assert wiring.modularity(weights) == pytest.approx(theirs, abs=0.025)


def test_cost_is_strength_times_distance():
    weights = np.zeros((48, 48))
    weights[47, 0] = -2
    weights[5, 5] = 9
    weights[1, 0] = 0.5
    assert wiring.cost(weights, 4) == pytest.approx(2 * np.sqrt(4 + 9 + 9) + 0.5)
    assert wiring.density(weights) == 3 / 48**2
    assert wiring.strengths(weights, 4)["Forward"].tolist() == [-2]


def test_children_take_aligned_blocks_and_mutate_in_one():
    rng = np.random.default_rng(2)
    ones = np.ones((500, 48, 48), np.float32)
    children = wiring.offspring(ones, 2 * ones, small_settings("reservoir", mutation=0), rng)
    crossed = children.reshape(500, 24, 2, 24, 2)
    assert (np.ptp(crossed, axis=(2, 4)) == 0).all() and crossed.mean() == pytest.approx(1.5, abs=0.01)
    changed = (wiring.offspring(ones, ones, small_settings("reservoir"), rng) != 1).sum(axis=(1, 2))
    assert set(changed) == {0, 4} and (changed > 0).mean() == pytest.approx(0.8, abs=0.05)


@pytest.mark.parametrize(
    "changes",
    [
        {"link_share": 0},
        {"link_share": 0, "noise": 0},
        {"link_share": 0.005},
        {"input_gain": 0, "noise": 0},
        {
            "radius": 100,
            "leak": 1,
            "input_gain": 1000,
            "noise": 1000,
            "readout_rate": 1000,
            "tuning_rate": 10,
        },
    ],
)
def test_degenerate_circuits_get_finite_scores_and_analyses(changes):
    model = catalogue.model_for(small_settings("reservoir", population=4, **changes))
    state, statistics = model.step({}, np.random.default_rng(0), ONE_THREAD)
    assert all(np.isfinite(column).all() for column in state["history"].values())
    assert np.isfinite(list(statistics.values())).all()
    circuit = model.evaluator.grow(state["population"]["genome"][0])
    path = Responses(model.evaluator, circuit).trajectory("readouts")
    assert np.isfinite([path.explained, path.volume, path.dimension, path.separation]).all()


def test_states_that_overflow_score_zero():
    model, genome = model_and_genome()
    circuit = model.evaluator.grow(genome)
    blown = type(circuit)(circuit.weights * 1e38, circuit.readouts * 1e30)
    assert model.evaluator.objectives(blown)["te"] == 0


def test_dimension_is_near_one_for_a_line_and_two_for_a_sheet():
    along = np.random.default_rng(0).random((20_000, 2))
    assert box_dimension(along[:, :1] * [1, 0.6, 0.3]) == pytest.approx(1, abs=0.12)
    assert box_dimension(along @ [[1, 0, 0.3], [0, 1, 0.2]]) == pytest.approx(2, abs=0.12)


def test_unconnected_input_units_separate_the_gratings_and_a_wired_unit_is_tuned():
    model, _ = model_and_genome(tuning_steps=0)
    assert len(np.unique(gratings(4), axis=0)) == 8
    genome = np.zeros((48, 48))
    genome[40, :16] = gratings(4)[4].ravel() - 0.5  # listens for vertical stripes
    responses = Responses(model.evaluator, model.evaluator.grow(genome))
    assert responses.tuning()[40].argmax() == 2
    assert responses.trajectory("reservoir").separation > 0.6 > responses.trajectory("feeding").separation


def test_a_run_keeps_every_measure_and_the_extremes(finished):
    run = finished["reservoir"]
    state = run.state()
    evaluator = run.model().evaluator
    te = np.sort(state["history"]["te"])
    assert len(te) == 24 + 5 * 12 and len(state["population"]["te"]) == 12
    np.testing.assert_allclose(state["lowest"]["te"], te, rtol=1e-6)
    top = evaluator.grow(state["highest"]["genome"][0])
    assert evaluator.objectives(top)["te"] == state["highest"]["te"].max()


@pytest.mark.parametrize(
    "changes", [{}, {"side": 2}, {"side": 6}, {"radius": 5}, {"link_share": 0.6}, {"bins": 32}]
)
def test_the_hypervolumes_box_follows_the_settings(tmp_path, changes):
    run = small_run(tmp_path / "run", "reservoir", population=6, generations=2, scenes=20, **changes)
    evolve(run)
    front = run.front()
    assert 0.001 < front.hypervolume() < 0.5
    assert front.table["te"].max() < front.measure("te").span[0]
