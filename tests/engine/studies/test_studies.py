import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, nullcontext

import psutil
import pytest
from distributed import Client

from engine.errors import UserError
from engine.runs.folder import Run
from engine.runs.runner import evolve
from engine.studies import conductor
from engine.studies.conductor import conduct, estimate
from engine.studies.folder import Study, members_of, plan
from tests.support import APP, ROOT, assert_same_state, is_gone, rows_of, wait_for

SIZES = {"population": 60, "generations": 250, "replicates": 3}
AXES = {"damage": [0.04, 0.3], "lifespan": [50, 300]}
FLAGS = [
    "study",
    "ageing",
    "--damage=0.04,0.3",
    "--lifespan=50,300",
    *(f"--{name}={value}" for name, value in SIZES.items()),
]


def new_study(path):
    return Study.create(path, plan("ageing", SIZES, AXES))


def assert_same_results(one, other):
    assert [outcome.row() for outcome in one.outcomes()] == [outcome.row() for outcome in other.outcomes()]
    for member in members_of(one.manifest()):
        assert_same_state(one.run(member.name).state(), other.run(member.name).state())


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    study = new_study(tmp_path_factory.mktemp("studies") / "one-worker")
    assert conduct(study, workers=1).state == "finished"
    return study


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def test_two_workers_give_the_results_of_one(tmp_path, reference):
    study = new_study(tmp_path / "study")
    conduct(study, workers=2)
    assert_same_results(study, reference)


def test_a_condition_is_the_run_with_its_settings(tmp_path, reference):
    member = members_of(reference.manifest())[1]
    run = Run.create(tmp_path / "run", member.settings)
    assert evolve(run).summary == reference.outcomes()[1].summary
    assert_same_state(run.state(), reference.run(member.name).state())
    assert run.snapshots() == reference.run(member.name).snapshots()
    assert len(reference.outcomes()[1].spread("psi")) == 3


def test_a_cluster_that_loses_a_worker_gives_the_same_results(tmp_path, reference):
    address = f"tcp://127.0.0.1:{free_port()}"
    quiet = {"cwd": ROOT, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    dask, study = [sys.executable, "-m", "dask"], new_study(tmp_path / "study")
    with ExitStack() as stack:

        def start(*arguments):
            process = stack.enter_context(
                subprocess.Popen(
                    [*dask, *arguments, "--no-dashboard", "--dashboard-address=127.0.0.1:0"], **quiet
                )
            )
            stack.callback(process.kill)
            return process

        start("scheduler", f"--host={address}")
        workers = [
            start(
                "worker",
                address,
                "--host=127.0.0.1",
                "--nthreads=1",
                "--no-nanny",
                f"--local-directory={tmp_path}",
            )
            for _ in range(2)
        ]
        with Client(address, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        manifest = conduct(study, scheduler=address, report=lambda now: now.done == 3 and workers[0].kill())
        assert workers[0].wait(5) != 0 and workers[1].poll() is None
    assert manifest.state == "finished"
    assert_same_results(study, reference)


def test_an_unreachable_scheduler_is_named(tmp_path):
    with pytest.raises(UserError, match="No Dask scheduler answers at"):
        conduct(new_study(tmp_path / "study"), scheduler=f"127.0.0.1:{free_port()}")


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

    real, study = conductor.run_task, new_study(tmp_path / "study")
    with monkeypatch.context() as patch, ThreadPoolExecutor(2) as threads:
        patch.setattr(conductor, "run_task", fragile)
        patch.setattr(conductor, "local_pool", lambda _: nullcontext(threads))
        manifest = conduct(study)
    assert manifest.state == "failed" and manifest.failures == {"mux_0.04_50": "MemoryError: out of memory"}
    assert len(study.outcomes()) == 3
    assert conduct(study).state == "finished"
    assert_same_results(study, reference)


def test_exact_conditions_share_their_wirings(tmp_path):
    manifest = plan(
        "ageing", {"method": "exact", "population": 20, "generations": 6}, {"damage": [0.02, 0.1, 0.5]}
    )
    studies = [Study.create(tmp_path / str(workers), manifest) for workers in (1, 2)]
    for study in studies:
        conduct(study, workers=int(study.path.name))
    assert_same_results(*studies)
    for member in members_of(manifest):
        alone = Run.create(tmp_path / member.name, member.settings)
        evolve(alone)
        assert studies[0].run(member.name).progress()["hypervolume"][0] > alone.progress()["hypervolume"][0]


def test_a_reservoir_study_takes_the_seven_sets_and_spreads_over_seeds(tmp_path):
    manifest = plan("reservoir", {"population": 3, "generations": 2, "scenes": 2}, {}, seeds=2)
    assert 0 < estimate(manifest) < 600
    study = Study.create(tmp_path / "study", manifest)
    conduct(study)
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
