import errno
import os
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np
import pytest

from paretoscope.engine.ageing.model import AgeingModel
from paretoscope.engine.errors import SettingsError, UserError
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.runs.runner import evolve
from tests.support import assert_same_state, small_run, small_settings, wait_for

KINDS = ["paper", "exact", "nsga2", "reservoir"]


def stop_after(run, generation, **options):
    stop = Event()
    return evolve(
        run, stop=stop, report=lambda manifest: manifest.generation >= generation and stop.set(), **options
    )


@pytest.mark.parametrize("kind", KINDS)
def test_workers_and_a_stop_do_not_change_the_result(tmp_path, finished, kind):
    run = small_run(tmp_path / "run", kind)
    stopped = stop_after(run, 3, workers=1)
    assert stopped.state == "stopped" and 3 <= stopped.generation < run.settings().generations
    assert evolve(run, workers=3).state == "finished"
    assert_same_state(run.state(), finished[kind].state())
    assert run.snapshots() == finished[kind].snapshots()


@pytest.mark.parametrize("kind", KINDS)
def test_another_seed_gives_another_result(tmp_path, finished, kind):
    run = small_run(tmp_path / "run", kind, seed=1)
    evolve(run)
    assert not np.array_equal(run.front().costs, finished[kind].front().costs)


def test_replicates_differ_and_merge_alike_for_any_crew(tmp_path, finished):
    runs = [small_run(tmp_path / str(workers), "paper", replicates=3) for workers in (1, 2, 4)]
    for run in runs:
        evolve(run, workers=int(run.path.name))
        assert_same_state(run.state(), runs[0].state())
    errors = runs[0].front().table["error"].reshape(3, -1)
    np.testing.assert_array_equal(errors[0], finished["paper"].front().table["error"])
    assert (errors[0] != errors[1]).any()


def test_seconds_end_a_run_early_and_it_resumes_to_the_same_result(tmp_path, finished):
    run = small_run(tmp_path / "run", "paper")
    manifest = evolve(run, seconds=1e-9)
    assert (manifest.state, manifest.generation) == ("stopped", 1) and not run.front().sampled
    evolve(run)
    assert_same_state(run.state(), finished["paper"].state())


@pytest.mark.parametrize(
    ("kind", "change"),
    [("paper", {"damage": 0.5}), ("exact", {"lifespan": 3}), ("reservoir", {"objectives": "cost"})],
)
def test_pause_step_and_steering_are_recorded_and_reproduced(tmp_path, finished, kind, change):
    run = small_run(tmp_path / "run", kind)
    run.request("pause")
    with ThreadPoolExecutor() as pool:
        going = pool.submit(evolve, run)
        try:
            wait_for(lambda: run.status().state == "paused")
            for generation in (1, 2):
                run.request("step")
                wait_for(lambda: run.manifest().generation == generation)  # noqa: B023
            run.request("steer", **change)
        finally:
            run.request("continue")
        assert going.result().state == "finished"
    assert [change.generation for change in run.settings().changes] == [3]
    assert_same_state(run.state(2), finished[kind].state(2))
    assert not np.array_equal(run.front().costs, finished[kind].front().costs)
    again = Run.create(tmp_path / "again", run.settings())
    evolve(again)
    assert_same_state(again.state(), run.state())


def test_only_steerable_settings_and_valid_values_can_be_steered():
    for change in ({"population": 9}, {"damage": 2}):
        with pytest.raises(SettingsError):
            AgeingModel.steer(small_settings("paper"), 5, change)


def test_a_run_has_one_writer_and_jobs_take_turns(tmp_path):
    first, second = (small_run(tmp_path / name, "paper", generations=200_000) for name in "ab")
    stop = Event()
    with ThreadPoolExecutor() as pool:
        try:
            pool.submit(evolve, first, queue=tmp_path / "queue", stop=stop)
            wait_for(lambda: first.status().state == "running")
            with pytest.raises(UserError, match="another job"):
                evolve(first)
            with pytest.raises(UserError, match="Stop it first"):
                first.delete()
            pool.submit(evolve, second, queue=tmp_path / "queue", stop=stop)
            wait_for(lambda: second.status().state == "queued")
            assert second.manifest().generation == 0
            first.request("stop")
            wait_for(lambda: second.manifest().generation > 0)
            assert first.status().state == "stopped"
        finally:
            stop.set()


def test_a_full_disk_is_reported_and_loses_nothing_saved(tmp_path, finished, monkeypatch):
    run = small_run(tmp_path / "run", "paper")
    saved = stop_after(run, 5).generation
    before, real = run.state(), os.fsync

    def full(descriptor):
        if os.fstat(descriptor).st_size > 2000:
            raise OSError(errno.ENOSPC, "No space left on device")
        real(descriptor)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(os, "fsync", full)
        evolve(run)
    assert (run.status().state, run.status().generation) == (
        "failed",
        saved,
    ) and "No space" in run.status().error
    assert_same_state(run.state(), before)
    assert not list(run.path.rglob("*.draft"))
    evolve(run)
    assert_same_state(run.state(), finished["paper"].state())


def test_what_if_changes_no_file(finished):
    run = finished["paper"]
    before = {file: file.read_bytes() for file in run.path.rglob("*.*")}
    assert (run.front(damage=0.9).table["error"] != run.front().table["error"]).any()
    assert before == {file: file.read_bytes() for file in run.path.rglob("*.*")}
