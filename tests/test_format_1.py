"""What a released version stored opens whole."""

import json
import shutil

import pytest

from paretoscope.components.talks import scenes
from paretoscope.engine.imports.folder import Import
from paretoscope.engine.imports.objectives import front_of
from paretoscope.engine.pareto.export import front_csv
from paretoscope.engine.runs import archive
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.runs.runner import evolve
from paretoscope.engine.studies.folder import Study
from tests import plain
from tests.support import DATA

STORED = DATA / "format-1"


@pytest.mark.parametrize("name", ["ageing", "reservoir"])
def test_runs_open_whole_and_resume(tmp_path, name):
    run = Run(shutil.copytree(STORED / name, tmp_path / name))
    front = run.front()
    assert front_csv(front, front.optimal) == (STORED / f"{name}.csv").read_text()
    assert len(run.snapshots()) >= 2
    assert all(len(run.front(generation)) for generation in run.snapshots())
    assert run.model().genome(front.table, 0)
    assert evolve(run).state == "finished"


def test_a_study_ranks_and_counts_on_exact_errors():
    study = Study(STORED / "study")
    run = study.run("mux_0.1_50")
    front = run.front()
    assert front.table["error"].tolist() == run.state()["population"]["exact_error"].tolist()
    outcome = study.outcomes()[0]
    assert outcome.summary["psi"] == 0.6
    assert outcome.summary["front_size"] == len(plain.front_rows(front.costs)) != 15  # as it was stored
    halves = [len(plain.front_rows(costs)) for costs in (front.costs[:12], front.costs[12:])]
    assert outcome.spread("front_size") == halves


def test_an_archived_reservoir_is_summarised_in_the_box_of_its_settings(tmp_path):
    run = archive.unpack((STORED / "reservoir-side-2.zip").read_bytes(), tmp_path / "run")
    summary, _ = run.summaries()
    stored = run.manifest().summary
    assert summary["hypervolume"] == run.front().hypervolume() != stored["hypervolume"]
    assert summary["te"] == stored["te"]


def test_an_import_keeps_its_objectives():
    imported = Import(STORED / "import")
    front = front_of(imported.sheet(), imported.manifest().choice)
    assert front_csv(front, front.optimal) == "name,cost,yield\na,1.5,3\nb,2.5,9\n"


@pytest.mark.parametrize(
    ("stored", "opened"),
    [
        (
            {"run": "gallery/ageing", "x": "error", "z": "exact_error", "ranges": {"exact_error": [0, 0.1]}},
            {"run": "gallery/ageing", "x": "sampled_error", "z": "error", "ranges": {"error": [0, 0.1]}},
        ),
        ({"run": "gallery/ageing", "x": "error"}, {"run": "gallery/ageing", "x": "error"}),
        ({"run": "a", "tab": "table"}, {"run": "a", "tab": "table", "focus": "surface"}),
        ({"run": "a", "tab": "table", "focus": "map"}, {"run": "a", "tab": "table", "focus": "map"}),
        ({"run": "front-1a", "x": "exact_error"}, {"run": "front-1a", "x": "exact_error"}),
    ],
)
def test_a_scene_keeps_the_columns_that_it_named(tmp_path, stored, opened):
    file = tmp_path / "scenes.json"
    file.write_text(json.dumps({"title": "My scenes", "scenes": [{"caption": "One", "view": stored}]}))
    assert scenes.read(file).scenes[0].view == opened
    with scenes.editing(file):
        pass
    assert scenes.read(file).scenes[0].view == opened
