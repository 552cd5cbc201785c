import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest

from paretoscope.engine.errors import UserError
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.runs.runner import evolve
from paretoscope.engine.studies import runner
from paretoscope.engine.studies.estimate import estimate
from paretoscope.engine.studies.folder import Study, members_of, plan
from paretoscope.engine.studies.runner import run_study
from tests.engine.studies.support import SIZES, assert_same_results, new_study
from tests.support import APP, assert_same_state, is_gone, rows_of, wait_for

FLAGS = [
    "study",
    "ageing",
    "--damage=0.04,0.3",
    "--lifespan=50,300",
    *(f"--{name}={value}" for name, value in SIZES.items()),
]


def test_two_workers_give_the_results_of_one(tmp_path, reference):
    study = new_study(tmp_path / "study")
    run_study(study, workers=2)
    assert_same_results(study, reference)


def test_a_condition_is_the_run_with_its_settings(tmp_path, reference):
    member = members_of(reference.manifest())[1]
    run = Run.create(tmp_path / "run", member.settings)
    assert evolve(run).summary == reference.outcomes()[1].summary
    assert_same_state(run.state(), reference.run(member.name).state())
    assert run.snapshots() == reference.run(member.name).snapshots()
    assert len(reference.outcomes()[1].spread("psi")) == 3


def test_a_row_has_the_mean_of_single_replicates_beside_their_deviation(tmp_path, reference):
    parts = reference.members()[1].settings.parts()
    singles = [
        evolve(Run.create(tmp_path / str(part.first_replicate), part)).summary["psi"] for part in parts
    ]
    row = reference.outcomes()[1].row()
    assert row["psi_mean"] == pytest.approx(np.mean(singles))
    assert row["psi_sd"] == pytest.approx(np.std(singles, ddof=1))
    assert row["psi"] > max(singles)
    assert list(row).index("psi_sd") == list(row).index("psi_mean") + 1


def test_a_killed_study_repeats_no_finished_run_and_leaves_no_worker(tmp_path, reference):
    study, command = Study(tmp_path / "study"), [*APP, *FLAGS, f"--out={tmp_path / 'study'}", "--workers=2"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        wait_for(lambda: Study.is_at(study.path) and study.outcomes())
        children = psutil.Process(process.pid).children(recursive=True)
        process.kill()
    wait_for(lambda: all(map(is_gone, children)), 20)
    assert study.status().state == "interrupted"
    kept = {outcome.members[0]: study.run(outcome.members[0]).version() for outcome in study.outcomes()}
    rows = rows_of(subprocess.run(command, capture_output=True, text=True, check=True).stdout)
    assert kept == {name: study.run(name).version() for name in kept}
    assert [float(row["psi"]) for row in rows] == [outcome.summary["psi"] for outcome in reference.outcomes()]
    assert_same_results(study, reference)


def test_a_failing_condition_is_reported_and_the_rest_go_on(tmp_path, reference, monkeypatch):
    def fragile(model, settings, *rest):
        if (settings["damage"], settings["lifespan"]) == (0.04, 50):
            raise MemoryError("out of memory")
        return real(model, settings, *rest)

    real, study = runner.run_task, new_study(tmp_path / "study")
    with monkeypatch.context() as patch:
        patch.setattr(runner, "run_task", fragile)
        patch.setattr(runner, "LocalPool", ThreadPoolExecutor)
        manifest = run_study(study)
    assert manifest.state == "failed" and manifest.failures == {"mux_0.04_50": "MemoryError: out of memory"}
    assert len(study.outcomes()) == 3
    assert run_study(study).state == "finished"
    assert_same_results(study, reference)


def test_exact_conditions_share_their_wirings(tmp_path):
    manifest = plan(
        "ageing", {"method": "exact", "population": 20, "generations": 6}, {"damage": [0.02, 0.1, 0.5]}
    )
    studies = [Study.create(tmp_path / str(workers), manifest) for workers in (1, 2)]
    for study in studies:
        run_study(study, workers=int(study.path.name))
    assert_same_results(*studies)
    for member in members_of(manifest):
        alone = Run.create(tmp_path / member.name, member.settings)
        evolve(alone)
        assert studies[0].run(member.name).progress()["hypervolume"][0] > alone.progress()["hypervolume"][0]


def test_a_reservoir_study_takes_the_seven_sets_and_spreads_over_seeds(tmp_path):
    manifest = plan("reservoir", {"population": 3, "generations": 2, "scenes": 2}, {}, seeds=2)
    assert 0 < estimate(manifest) < 600
    study = Study.create(tmp_path / "study", manifest)
    run_study(study)
    rows = [outcome.row() for outcome in study.outcomes()]
    assert len({row["objectives"] for row in rows}) == 7 and all(
        row["runs"] == 2 and row["te_sd"] > 0 for row in rows
    )


@pytest.mark.parametrize(
    ("axes", "message"),
    [
        ({"damage": [0.1, 2]}, "between 0 and 1"),
        ({"damage": []}, "at least one"),
        ({"lifespan": list(range(1, 20_000))}, "at most 10,000"),
    ],
)
def test_a_bad_plan_is_refused(axes, message):
    with pytest.raises(UserError, match=message):
        plan("ageing", {}, axes)
