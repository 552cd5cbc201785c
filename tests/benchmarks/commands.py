"""Whole commands, start-up included."""

import os
import subprocess
import time

import numpy as np
import pandas as pd
import psutil

from paretoscope.engine.reservoir.analysis import CircuitAnalysis
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.studies.folder import Study
from paretoscope.engine.workspace import GALLERY
from tests.support import APP, DATA, KNOWN_FRONTS


def command(*arguments, **environment):
    """Its seconds, and its peak memory in words."""
    began, peak = time.perf_counter(), 0
    process = psutil.Popen(
        [*APP, *map(str, arguments)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | environment,
    )
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    if process.returncode:
        raise RuntimeError(f"{arguments} failed")
    took = time.perf_counter() - began
    return took, f"{took:.2f} s, {peak / 1e6:.0f} MB"


def table(path, rows, objectives, on_a_sphere=False):
    values = np.abs(np.random.default_rng(rows).normal(size=(rows, objectives)))
    values /= np.linalg.norm(values, axis=1, keepdims=True) if on_a_sphere else 1
    pd.DataFrame(values, columns=[f"f{number + 1}" for number in range(objectives)]).to_csv(path, index=False)
    return path


def disk(folder):
    return f"{sum(file.stat().st_size for file in folder.rglob('*')) / 1e6:.1f} MB on disk"


def commands(folder):
    yield "--help", command("--help")[1]
    for model, flags in (("ageing", "--population=4"), ("reservoir", "--population=2")):
        yield (
            f"first-ever run {model}, compiling",
            command("run", model, flags, "--generations=2", NUMBA_CACHE_DIR=str(folder / "cold"))[1],
        )
    yield "score, 26 networks", command("score", DATA / "mux_damage0.04_lifespan300.json")[1]
    yield "pick, a run of 4,800 networks", command("pick", GALLERY / "ageing", "--weights=4,0.009,2")[1]
    yield "front as JSON, a reservoir run", command("front", GALLERY / "reservoir", "--format=json")[1]
    for rows, objectives, sphere in (
        (100, 3, False),
        (1_000_000, 3, False),
        (1_000_000, 3, True),
        (100_000, 10, False),
    ):
        yield (
            f"front, {rows:,} rows of {objectives}{', all optimal' * sphere}",
            command("front", table(folder / "table.csv", rows, objectives, sphere))[1],
        )


def study(folder):
    flags = ("study", "ageing", "--damage=0.04,0.3", "--lifespan=300", "--generations=1000", "--replicates=4")
    one, two = (command(*flags, f"--workers={workers}")[0] for workers in (1, 2))
    yield "two workers against one, 8 runs", f"{one / two:.2f} × ({one:.0f} s, {two:.0f} s)"


def full(folder):
    yield (
        "a full-size ageing run",
        f"{command('run', 'ageing', '--out', folder / 'one')[1]}, {disk(folder / 'one')}",
    )
    for number, flags in enumerate(
        ("ageing --generations=40000", "reservoir --population=2500 --generations=5")
    ):
        path = folder / f"large-{number}"
        yield f"run {flags}", f"{command('run', *flags.split(), '--out', path)[1]}, {disk(path)}"
    for seed in range(3):
        run = Run(folder / f"reservoir-{seed}")
        took = command("run", "reservoir", f"--seed={seed}", "--out", run.path)[1]
        te, cost = (run.progress()[name][-1] / run.progress()[name][0] for name in ("te", "cost"))
        top = CircuitAnalysis(run.model().evaluator, run.state()["highest"]["genome"][0]).audit[1]
        yield (
            f"a full-size reservoir run, seed {seed}",
            f"{took}, {disk(run.path)}; "
            f"te × {te:.2f}, cost × {cost:.2f}, fresh te {top['fresh_te'] / top['te']:.0%}",
        )
    yield (
        "the 72 exact fronts",
        f"{command('study', 'ageing', '--method=exact', '--out', folder / 'exact')[0]:.0f} s",
    )
    found = {
        tuple(outcome.condition.values()): outcome.summary["hypervolume"]
        for outcome in Study(folder / "exact").outcomes()
    }
    yield (
        "their shares of the known hypervolumes",
        ", ".join(f"{found[condition] / known:.1%}" for condition, known in KNOWN_FRONTS.items()),
    )
