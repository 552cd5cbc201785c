import multiprocessing
import tempfile
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from paretoscope.engine.studies import runner
from paretoscope.engine.studies.runner import run_study
from tests.engine.studies.support import (
    assert_same_results,
    deadly_task,
    endless_study,
    is_searching,
    new_study,
)
from tests.support import wait_for


@pytest.mark.parametrize("by_request", [False, True])
def test_a_stop_ends_the_workers_in_the_middle_of_a_generation(tmp_path, monkeypatch, by_request):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    study = endless_study(tmp_path / "study")
    stop = Event()
    with ThreadPoolExecutor() as threads:
        going = threads.submit(run_study, study, 2, stop=stop)
        wait_for(lambda: is_searching(tmp_path))
        if by_request:
            study.request("stop")
        else:
            stop.set()
        manifest = going.result()
    assert (manifest.state, manifest.done, manifest.failures) == ("stopped", 0, {})
    assert multiprocessing.active_children() == []
    assert list(tmp_path.iterdir()) == [study.path]


def test_a_stopped_study_resumes_to_the_unbroken_results(tmp_path, reference):
    study = new_study(tmp_path / "study")
    stopped = run_study(study, 2, report=lambda now: now.done == 2 and study.request("stop"))
    assert stopped.state == "stopped" and 2 <= stopped.done < stopped.total
    assert run_study(study, 2).state == "finished"
    assert_same_results(study, reference)


def test_killed_workers_are_replaced_and_their_tasks_repeated(tmp_path, reference):
    killed = []

    def kill_workers(manifest):
        if manifest.done in (1, 6):
            for worker in multiprocessing.active_children():
                worker.kill()
                killed.append(worker)

    study = new_study(tmp_path / "study")
    manifest = run_study(study, 2, report=kill_workers)
    assert len(killed) >= 3
    assert (manifest.state, manifest.done, manifest.failures) == ("finished", 12, {})
    assert_same_results(study, reference)


def test_a_task_that_always_kills_its_worker_fails_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "run_task", deadly_task)
    manifest = run_study(new_study(tmp_path / "study"), 2)
    assert (manifest.state, manifest.done) == ("failed", 11)
    assert list(manifest.failures) == ["mux_0.04_50"]
    assert "worker died in each of 3 attempts (exit code 7)" in manifest.failures["mux_0.04_50"]
