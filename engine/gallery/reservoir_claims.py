"""The reservoir paper's claims, tested on the gallery."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from paretoscope.engine.gallery.verdicts import Finding, finding, listed
from paretoscope.engine.reservoir import wiring
from paretoscope.engine.reservoir.analysis import CircuitAnalysis
from paretoscope.engine.reservoir.circuit import Evaluator
from paretoscope.engine.reservoir.model import ReservoirModel
from paretoscope.engine.studies.folder import Study
from paretoscope.engine.table import State, Table

CALIBRATED = (
    "Our reading of the paper was chosen to come near {}, so agreement there is a calibration, not a "
    "confirmation."
)
ONE_RUN = "Single circuits from one run, as in the paper."


def findings(gallery: Path) -> Iterator[Finding]:
    study = Study(gallery / "objectives")
    runs = {outcome.condition["objectives"]: study.run(outcome.members[0]) for outcome in study.outcomes()}
    state = runs["te,cost"].state()
    model = runs["te,cost"].model()
    assert isinstance(model, ReservoirModel)
    evaluator = model.evaluator
    top = CircuitAnalysis(evaluator, state["highest"]["genome"][0])
    random = CircuitAnalysis(evaluator, state["random"]["genome"][0])
    bottom = CircuitAnalysis(evaluator, state["lowest"]["genome"][0])
    yield _evolution(state["progress"])
    yield _extremes(state, evaluator)
    yield _conditions({name: run.progress() for name, run in runs.items()})
    yield _pairs(top, random, bottom)
    yield _strengths(top, bottom)
    yield _selectivity(top, random, bottom)
    yield _geometry(top, bottom)


def _evolution(progress: Table) -> Finding:
    te, cost, density = (progress[name][[0, -1]] for name in ("te", "cost", "density"))  # first and last
    cost_deviation = np.abs(cost / (250, 100) - 1).max()
    return finding(
        "reservoir-2a",
        "Transfer entropy doubles while wiring cost falls, and density stays as it was.",
        "te about 1 to 2; cost about 250 to 100; density near 0.2",
        f"te {te[0]:.2f} to {te[1]:.2f}; cost {cost[0]:.0f} to {cost[1]:.0f}; "
        f"density {density[0]:.2f} to {density[1]:.2f}",
        {
            "Mean te at least doubles": te[1] >= 2 * te[0],
            "Mean cost starts and ends within 25% of the paper's": cost_deviation <= 0.25,
            "Mean density ends within 0.03 of 0.2": abs(density[1] - 0.2) <= 0.03,
        },
        CALIBRATED.format("these values of te and cost"),
    )


def _small_worldness(genomes: np.ndarray, evaluator: Evaluator) -> float:
    """Clustering over path length, relative to the same links shuffled."""
    rng = np.random.default_rng(0)
    own = [evaluator.develop(genome) for genome in genomes]
    shuffled = [rng.permutation(weights.ravel()).reshape(weights.shape) for weights in own]

    def ratio(group: list[np.ndarray]) -> float:
        return sum(map(wiring.clustering, group)) / sum(map(wiring.path_length, group))

    return ratio(own) / ratio(shuffled)


def _extremes(state: State, evaluator: Evaluator) -> Finding:
    groups = state["highest"], state["lowest"]
    cost = [state[table]["cost"].mean() for table in ("highest", "history")]
    modularity = [state[table]["modularity"].mean() for table in ("highest", "history")]
    shared = [(np.abs(wiring.consensus(group["genome"])) >= 0.5).mean() for group in groups]
    small_world = [_small_worldness(group["genome"], evaluator) for group in groups]
    largest = max(small_world)
    return finding(
        "reservoir-2b",
        "The 100 highest in te are slightly cheaper and more modular than average, and share wiring "
        "that the 100 lowest lack. Neither group is small-world.",
        "Clustering about 0.2 and path length about 2 in both groups",
        f"Highest and all: cost {listed(cost, '.0f')}; modularity {listed(modularity)}. Highest and "
        f"lowest: shared entries {listed(shared, '.1%')}; small-worldness {listed(small_world)}",
        {
            "The highest cost less than the mean": cost[0] < cost[1],
            "They are more modular than the mean": modularity[0] > modularity[1],
            "They have over twice as many entries with a mean sign beyond ±0.5": shared[0] > 2 * shared[1],
            "Clustering over path length is under 1.5 times that of shuffled links, in both": largest < 1.5,
        },
    )


def _conditions(progress: dict[str, Table]) -> Finding:
    def rise(objectives: str, name: str) -> float:
        return progress[objectives][name][-1] - progress[objectives][name][0]

    costs = [progress[objectives]["cost"][-1] for objectives in ("te", "te,cost")]
    modularity = [rise(objectives, "modularity") for objectives in ("te", "te,cost")]
    without = [rise(objectives, "te") for objectives in progress if "te" not in objectives.split(",")]
    with_te = rise("te,cost", "te")
    return finding(
        "reservoir-3a",
        "With te as the only objective, cost stays higher and modularity does not rise. "
        "Without te as an objective, te barely rises.",
        "Curves only",
        f"te alone and with cost: final cost {listed(costs, '.0f')}; modularity "
        f"{listed(modularity, '+.3f')}. "
        f"te moves by {listed(without, '+.2f')} without it, {with_te:+.2f} with it",
        {
            "Cost ends higher with te alone": costs[0] > costs[1],
            "Modularity then rises by under 0.02": modularity[0] < 0.02,
            "Without te, it rises by under a quarter as much as with te and cost": max(without) < with_te / 4,
        },
        "One seed for each set of objectives.",
    )


def _pairs(*specimens: CircuitAnalysis) -> Finding:
    pairs = [specimen.audit[0] for specimen in specimens]
    top, random, bottom = pairs
    unevenness = [matrix.std() / matrix.mean() for matrix in pairs]
    beats_random = unevenness[0] < unevenness[1] and random.max() < 0.125
    return finding(
        "reservoir-4b",
        "Pairwise te is high and even in the top circuit, lower and uneven in a random one, and near "
        "0 in the bottom one.",
        "Top near 0.175; random at most about 0.1; bottom near 0",
        f"Top, random, bottom: mean {listed((matrix.mean() for matrix in pairs), '.3f')}; "
        f"deviation over mean {listed(unevenness)}",
        {
            "The top circuit's mean is within 25% of 0.175": abs(top.mean() / 0.175 - 1) <= 0.25,
            "It is more even than the random one, whose pairs stay under 0.125": beats_random,
            "The bottom circuit's mean is under 0.02": bottom.mean() < 0.02,
        },
        f"{ONE_RUN} {CALIBRATED.format('the scale of te')}",
    )


def _imbalance(groups: dict[str, np.ndarray]) -> float:
    """|Σ w| / Σ |w|, averaged over the groups that have links."""
    return float(np.mean([abs(links.sum()) / np.abs(links).sum() for links in groups.values() if len(links)]))


def _strengths(*specimens: CircuitAnalysis) -> Finding:
    groups = [wiring.strengths(specimen.weights, specimen.evaluator.settings.side) for specimen in specimens]
    top, bottom = map(_imbalance, groups)
    backward = np.abs(groups[0]["Backward"]).mean()
    forward = np.abs(groups[0]["Forward"]).mean()
    return finding(
        "reservoir-4c",
        "The top circuit's strengths are lopsided where the bottom one's are symmetric, and its "
        "backward links outweigh its forward ones.",
        "Distributions only",
        f"Imbalance of excitation and inhibition: top {top:.2f}, bottom {bottom:.2f}. "
        f"Mean strength: backward {backward:.3f}, forward {forward:.3f}",
        {
            "|Σ w| / Σ |w|, averaged over the five groups of links, is at least 1.5 times the bottom's": top
            >= 1.5 * bottom,
            "Backward links are stronger on average": backward > forward,
        },
        ONE_RUN,
    )


def _selectivity(*specimens: CircuitAnalysis) -> Finding:
    separations = [specimen.responses.trajectory("feeding").separation for specimen in specimens]
    top, random, bottom = separations
    return finding(
        "reservoir-5b",
        "The top and bottom circuits respond selectively to the stimuli; a random one does not.",
        "Pictures only",
        f"Separation in the feeding units of top, random, bottom: {listed(separations)}",
        {
            "The top circuit's separation is at least 0.6": top >= 0.6,
            "So is the bottom one's": bottom >= 0.6,
            "The random one's is below both": random < min(top, bottom),
        },
        ONE_RUN,
    )


def _geometry(*specimens: CircuitAnalysis) -> Finding:
    top, bottom = (specimen.responses.trajectory("feeding") for specimen in specimens)
    return finding(
        "reservoir-5c",
        "The top circuit's trajectories fill more space than the bottom one's, with a lower "
        "dimension and a lower separation.",
        "Six times the volume; dimension 0.31 against 0.37; separation 0.83 against 0.98",
        f"{top.volume / bottom.volume:,.1f} times the volume; dimension {top.dimension:.2f} against "
        f"{bottom.dimension:.2f}; separation {top.separation:.2f} against {bottom.separation:.2f}",
        {
            "At least three times the volume": top.volume >= 3 * bottom.volume,
            "A lower dimension": top.dimension < bottom.dimension,
            "A lower separation": top.separation < bottom.separation,
        },
        f"{ONE_RUN} Measured in the feeding units. "
        "The paper gives no box sizes, so only the order of the dimensions compares.",
    )
