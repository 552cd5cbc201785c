"""The searches and kernels, from Python."""

import itertools

import numpy as np
import pyinform
from reservoirpy.nodes import Reservoir

from paretoscope.engine import catalogue
from paretoscope.engine.ageing.settings import AgeingSettings
from paretoscope.engine.reservoir import wiring
from paretoscope.engine.reservoir.model import ReservoirModel
from paretoscope.engine.reservoir.settings import ReservoirSettings
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.runs.runner import evolve
from paretoscope.engine.studies.libraries import library_of
from paretoscope.engine.workspace import Workspace
from tests.benchmarks.clock import in_turns, median, ms, seconds
from tests.support import KNOWN_FRONTS, SEARCHED_FRONTS

# CPU seconds of the ageing paper's C program (gcc -O3), measured on the machine of docs/performance.md.
C_PROGRAM = {(0.04, 300, 300): 554, (0.7, 50, 4000): 1596}
_numbers = itertools.count()


def evolved(folder, settings, workers=1, limit=None):
    run = Run.create(folder / str(next(_numbers)), settings)
    return evolve(run, workers, limit)


def ageing(folder):
    catalogue.warm_up("ageing")
    for (damage, lifespan, generations), theirs in C_PROGRAM.items():
        cases = [
            AgeingSettings(damage=damage, lifespan=lifespan, generations=generations, seed=seed)
            for seed in range(7 if generations < 1000 else 1)
        ]
        ours = median(lambda settings: evolved(folder, settings), cases)
        yield (
            f"paper, δ {damage}, τ {lifespan}, {generations} generations, one core",
            f"{ours:.2f} s, {theirs / ours:.0f} × the C program",
        )
    four = AgeingSettings(generations=400, replicates=4)
    one, two = in_turns(
        lambda: seconds(lambda: evolved(folder, four, 1)),
        lambda: seconds(lambda: evolved(folder, four, 2)),
        rounds=3,
    )
    yield "two workers against one, 4 replicates", f"{one / two:.2f} ×"
    for changes in (
        {},
        {"population": 4800},
        {"lifespan": 3000},
        {"task": "01101001", "damage": 0.23, "lifespan": 77},
        {"method": "nsga2"},
    ):
        yield (
            f"a generation, mean of the first 100, {changes or 'defaults'}",
            ms(evolved(folder, AgeingSettings(generations=100, **changes)).seconds / 100),
        )


def exact(folder):
    for (task, damage, lifespan), known in KNOWN_FRONTS.items():
        manifest = evolved(
            folder, AgeingSettings(task=task, damage=damage, lifespan=lifespan, method="exact"), 2, 10
        )
        yield (
            f"{task}, δ {damage}, τ {lifespan}: share of the known hypervolume",
            f"{manifest.summary['hypervolume'] / known:.2%} in {manifest.seconds:.1f} s",
        )
    for task, damage, lifespan in (("maj", 0.35, 120), ("01100110", 0.05, 500)):
        settings = AgeingSettings(task=task, damage=damage, lifespan=lifespan, method="exact")
        short, long = (
            evolved(folder, settings, 2, 10),
            evolved(folder, settings.replace(generations=4 * settings.generations, seed=1), 2),
        )
        yield (
            f"{task}, δ {damage}, τ {lifespan}: share of a search four times as long",
            f"{short.summary['hypervolume'] / long.summary['hypervolume']:.2%}",
        )


def library(folder):
    for task, damage, lifespan in SEARCHED_FRONTS:
        settings = AgeingSettings(
            task=task, damage=damage, lifespan=lifespan, method="exact", generations=2700, seed=11
        )
        manifest = evolved(folder, settings, 1)
        model = catalogue.model_for(settings)
        share = (
            library_of(model, Workspace()).front_for(model).hypervolume() / manifest.summary["hypervolume"]
        )
        yield (
            f"{task}, δ {damage}, τ {lifespan}: share of a search of {manifest.seconds:.0f} s",
            f"{share:.2%}",
        )


def reservoir(folder):
    for changes in ({}, {"side": 5}, {"side": 3, "bins": 16}, {"bins": 32}):
        model = catalogue.model_for(ReservoirSettings(**changes))
        evaluator, settings = model.evaluator, model.settings
        raw = model.sample(60, np.random.default_rng(0))["genome"].astype(float)
        circuit = evaluator.grow(wiring.scaled(raw[0], 1.0))
        pixels = np.concatenate([evaluator.pixels("training"), evaluator.pixels("validation")]).astype(float)
        peer = Reservoir(W=circuit.weights, Win=np.eye(settings.units, settings.layer), lr=settings.leak)
        pairs = list(
            itertools.product(
                evaluator.binned_pixels().T.astype("i4", order="C"),
                evaluator.binned_readouts(circuit).astype("i4"),
            )
        )
        ours, theirs = in_turns(
            lambda: median(
                lambda genome: evaluator.objectives(evaluator.grow(wiring.scaled(genome, 1.0))), raw
            ),
            lambda: seconds(
                lambda: (peer.run(pixels), [pyinform.transfer_entropy(*pair, k=1) for pair in pairs])
            ),
            rounds=9,
        )
        yield (
            f"a circuit, {changes or 'full size'}",
            f"{ms(ours)}, {theirs / ours:.0f} × reservoirpy and pyinform",
        )
        if not changes:
            yield "modularity adds", f"{median(wiring.modularity, raw) / ours:.0%}"
    yield (
        "the Quick preset, two workers",
        f"{evolved(folder, ReservoirSettings(**ReservoirModel.presets['Quick']), 2).seconds:.1f} s",
    )
