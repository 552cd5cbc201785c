"""What the gallery holds, and how it is rebuilt: `paretoscope gallery`."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from paretoscope.engine.ageing.model import AgeingModel
from paretoscope.engine.ageing.settings import TASKS
from paretoscope.engine.errors import UserError
from paretoscope.engine.gallery import findings, libraries
from paretoscope.engine.model import Model
from paretoscope.engine.reservoir.model import ReservoirModel
from paretoscope.engine.runs import files
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.runs.runner import evolve
from paretoscope.engine.settings import Settings
from paretoscope.engine.studies.folder import Study, plan
from paretoscope.engine.studies.runner import run_study
from paretoscope.engine.table import length, spread_rows, take

WITH_REPLAY = ("ageing", "reservoir")
PROGRESS_ROWS = 400


def _preset(model: type[Model[Any]], name: str) -> Settings:
    return model.settings_class.parse(model.presets[name])


RUNS = {
    "ageing": ("Ageing: multiplexer", _preset(AgeingModel, "Figures 2 and 3: mux")),
    "reservoir": (
        "Reservoirs: all three objectives",
        _preset(ReservoirModel, "Paper, all three objectives"),
    ),
    "ageing-damage-high": ("Ageing: high damage", _preset(AgeingModel, "Figure 5: high damage")),
    "ageing-damage-medium": ("Ageing: medium damage", _preset(AgeingModel, "Figure 5: medium damage")),
    "ageing-damage-low": ("Ageing: low damage", _preset(AgeingModel, "Figure 5: low damage")),
    "ageing-majority": ("Ageing: majority", _preset(AgeingModel, "Figure 3: majority")),
}
STUDIES = {
    "objectives": ("Reservoirs: the seven objective sets", plan("reservoir", {}, {})),
    "exact": (
        "Ageing: exact fronts of all 72 conditions",
        plan("ageing", {"method": "exact"}, {}),
    ),
    "pressure": (
        "Ageing: a reduced grid for Figure 4",
        plan(
            "ageing",
            {"replicates": 4, "generations": 500},
            {"damage": [0.01, 0.04, 0.1, 0.3, 0.7], "lifespan": [50, 300, 800, 1500]},
        ),
    ),
}


def rebuild(folder: Path, workers: int | None, say: Callable[[str], None]) -> None:
    """Fill a folder with the gallery. Run again after a break, it goes on where it was."""
    for name, (title, settings) in RUNS.items():
        say(title)
        run = Run(folder / name) if Run.is_at(folder / name) else Run.create(folder / name, settings)
        evolve(run, workers)
        run.rename(title)
    for name, (title, manifest) in STUDIES.items():
        say(title)
        study = Study.create(folder / name, manifest)
        if error := run_study(study, workers).error:
            raise UserError(error)
        study.rename(title)
    for task in TASKS:
        libraries.build(folder, task, workers, say)
    for manifest_file in folder.rglob(Run.manifest_file):
        _slim(Run(manifest_file.parent), keep_replay=manifest_file.parent.name in WITH_REPLAY)
    for lock in folder.rglob("writer.lock"):
        lock.unlink()
    findings.write(folder)


def _slim(run: Run, keep_replay: bool) -> None:
    """Drop what only replay and `rerun` need, and thin the statistics. A rerun says what it lacks."""
    state = run.state()
    state["progress"] = take(state["progress"], spread_rows(length(state["progress"]), PROGRESS_ROWS))
    files.write_tables(run.path / "state.npz", state, level=9)
    (run.path / "inputs.npz").unlink(missing_ok=True)
    if not keep_replay:
        shutil.rmtree(run.path / "replay", ignore_errors=True)
