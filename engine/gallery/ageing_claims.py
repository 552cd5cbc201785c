"""The ageing paper's claims, tested on the gallery."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from paretoscope.engine.ageing.analysis import fit_logistic, ruggedness
from paretoscope.engine.ageing.model import OBJECTIVES
from paretoscope.engine.ageing.settings import ACCEPTABLE_ERROR
from paretoscope.engine.gallery.verdicts import Finding, finding, listed
from paretoscope.engine.importing import IMPORT_LOCK
from paretoscope.engine.pareto.front import Front, hypervolume
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.studies.folder import Study


def findings(gallery: Path) -> Iterator[Finding]:
    def front(name: str) -> Front:
        return Run(gallery / name).front(sampled=True)  # the paper knows no exact errors

    yield _feasibility(front("ageing"))
    yield _trade_off([front("ageing"), front("ageing-majority")])
    yield _pressure(Study(gallery / "pressure"))
    yield _damage([front(f"ageing-damage-{level}") for level in ("low", "medium", "high")])


def _rank_correlation(one: np.ndarray, other: np.ndarray) -> float:
    with IMPORT_LOCK:
        from scipy.stats import spearmanr

    return spearmanr(one, other).statistic


def _feasibility(front: Front) -> Finding:
    fit = fit_logistic(front.table["error"][front.optimal], front.table["feasibility"][front.optimal])
    assert fit, "the front spans feasible and broken networks"
    return finding(
        "ageing-2b",
        "Feasibility falls along a logistic curve as error grows.",
        "Midpoint near ε = 0.24",
        f"Midpoint at ε = {fit.midpoint:.3f}; R² {fit.explained:.2f}",
        {
            "A logistic curve explains 90% of the variance": fit.explained >= 0.9,
            "Its midpoint is within 0.03 of the paper's": abs(fit.midpoint - 0.24) <= 0.03,
        },
    )


def _acceptable(front: Front, rows: np.ndarray) -> np.ndarray:
    """The connections and regeneration of the acceptable ones among some designs."""
    is_acceptable = front.table["error"][rows] < ACCEPTABLE_ERROR
    return front.costs[rows[is_acceptable], 1:]


def _trade_off(fronts: list[Front]) -> Finding:
    correlations = []
    shares = []
    commonest = []
    for front in fronts:
        connections, regeneration = _acceptable(front, front.optimal).T
        correlations.append(_rank_correlation(connections, regeneration))
        designs = _acceptable(front, np.arange(len(front)))
        quarters = np.histogramdd(designs, bins=2)[0] / len(designs)
        small_and_fast = quarters[0, 1]
        shares.append(small_and_fast)
        commonest.append(small_and_fast == quarters.max())
    return finding(
        "ageing-3",
        "Connections and regeneration trade off, and small, fast-regenerating designs are commonest.",
        "Maps only, for mux and majority",
        f"Rank correlation of C and ρ: {listed(correlations)}. Share that is small and fast: "
        f"{listed(shares, '.0%')}",
        {
            "On both acceptable fronts the rank correlation is below −0.3": max(correlations) < -0.3,
            "In both maps, halved along each axis, the quarter with few links and high ρ is the fullest": all(
                commonest
            ),
        },
    )


def _pressure(study: Study) -> Finding:
    manifest = study.manifest()
    damages = manifest.axes["damage"]
    lifespans = manifest.axes["lifespan"]
    by_condition = [outcome.summary["psi"] or 0.0 for outcome in study.outcomes()]
    psi = np.reshape(by_condition, (len(damages), len(lifespans)))
    with_damage = (np.diff(psi, axis=0) < 0).mean()
    with_lifespan = (np.diff(psi, axis=1) < 0).mean()
    correlation = _rank_correlation(np.outer(damages, lifespans).ravel(), psi.ravel())
    return finding(
        "ageing-4",
        "Ψ falls as lifespan, damage or their product grows.",
        "Falling curves",
        f"Ψ falls in {with_lifespan:.0%} of the steps in τ and {with_damage:.0%} of those in δ; "
        f"rank correlation with δ·τ {correlation:.2f}",
        {
            "It falls in 80% of the steps in τ": with_lifespan >= 0.8,
            "It falls in 80% of the steps in δ": with_damage >= 0.8,
            "Its rank correlation with δ·τ is below −0.8": correlation < -0.8,
        },
        f"Reduced scale: mux only, {len(damages)} of the 9 damage rates, and "
        f"{manifest.settings['replicates']} replicates of {manifest.settings['generations']} "
        "generations in place of 10 of 4,000.",
    )


def _damage(fronts: list[Front]) -> Finding:
    jumps = [ruggedness(front) for front in fronts]
    areas = [hypervolume(_acceptable(front, front.optimal), OBJECTIVES[1:]) for front in fronts]
    jumps_grow = (np.diff(jumps) > 0).all()
    areas_shrink = (np.diff(areas) < 0).all()
    return finding(
        "ageing-5",
        "More damage makes the front rugged, so that optima jump, and shrinks the acceptable region.",
        "Pictures only, for δ = 0.01, 0.1 and 0.7",
        f"Largest jump in ε: {listed(jumps)}. Acceptable share of the map: {listed(areas, '.0%')}",
        {
            "The largest jump grows with each step in δ": jumps_grow,
            "The share of ρ and C ≤ 100 that affords an acceptable design shrinks with each": areas_shrink,
        },
    )
