"""How the bundled libraries of ageing wirings are made: the exact study's, searched on, and thinned."""

import itertools
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from paretoscope.engine.ageing.grid import Grid
from paretoscope.engine.ageing.model import AgeingModel
from paretoscope.engine.ageing.settings import AgeingSettings
from paretoscope.engine.runs import files
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.runs.runner import evolve
from paretoscope.engine.studies.folder import Study
from paretoscope.engine.studies.libraries import bundled_file
from paretoscope.engine.table import Table, distinct, stack, take

# As (δ, τ), in the order of the searches. Each starts from all that those before it found.
SEARCHED = (
    *((0.5, 300), (0.1, 800), (0.3, 50), (0.9, 10), (0.02, 1500)),
    *((0.7, 5), (0.002, 300), (0.05, 20), (0.8, 800), (0.25, 1500)),
)
GENERATIONS = 1200
SERVED = tuple(itertools.product(np.geomspace(0.001, 1, 19).tolist(), (2, 5, 15, 50, 150, 500, 5000)))
LEAST_GAIN = 2e-4  # in some cell's error, for a wiring to be kept


def build(gallery: Path, task: str, workers: int | None, say: Callable[[str], None]) -> None:
    file = bundled_file(AgeingModel(AgeingSettings.parse({"task": task})), gallery)
    if file.exists():
        return
    study = Study(gallery / "exact")
    members = [member for member in study.members() if member.condition["task"] == task]
    wirings = distinct(stack(study.run(member.name).state()["population"] for member in members))
    for seed, (damage, lifespan) in enumerate(SEARCHED):
        say(f"The library for {task}: δ {damage}, τ {lifespan}")
        condition = {"task": task, "damage": damage, "lifespan": lifespan}
        search = {"method": "exact", "generations": GENERATIONS, "seed": seed}
        wirings = distinct(
            stack([wirings, _found(AgeingSettings.parse(condition | search), wirings, workers)])
        )
    file.parent.mkdir(exist_ok=True)
    files.write_tables(file, {"population": thinned(wirings, task)}, level=9)


def _found(settings: AgeingSettings, wirings: Table, workers: int | None) -> Table:
    with tempfile.TemporaryDirectory() as folder:
        run = Run.create(folder, settings, {"seeds": Grid(settings).owners(wirings)})
        evolve(run, workers)
        return run.state()["population"]


def thinned(wirings: Table, task: str) -> Table:
    """Enough of them that no cell of a served condition loses more than `LEAST_GAIN`."""
    is_kept = np.zeros(len(wirings["connections"]), dtype=bool)
    for damage, lifespan in SERVED:
        settings = AgeingSettings.parse({"task": task, "damage": damage, "lifespan": lifespan})
        errors = Grid(settings).errors(wirings)
        for links in np.unique(wirings["connections"]):
            rivals = np.flatnonzero(wirings["connections"] == links)
            is_kept[rivals] = _covering(errors[rivals], is_kept[rivals])
    return take(wirings, is_kept)


def _covering(errors: np.ndarray, is_kept: np.ndarray) -> np.ndarray:
    """`is_kept`, and the wirings that mend the worst shortfalls. `errors` is wirings by ρ."""
    least = errors.min(axis=0)
    while True:
        shortfalls = errors[is_kept].min(axis=0, initial=np.inf) - least
        if shortfalls.max() <= LEAST_GAIN:
            return is_kept
        is_kept[errors[:, shortfalls.argmax()].argmin()] = True
