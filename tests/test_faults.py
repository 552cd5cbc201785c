"""Real processes, killed at random moments."""

import os
import random
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

from paretoscope.engine.runs.folder import Run
from paretoscope.engine.runs.runner import evolve
from paretoscope.engine.studies.folder import Study, members_of, plan
from paretoscope.engine.studies.runner import run_study
from tests.components.client import act, ask, order, post
from tests.support import (
    APP,
    assert_same_state,
    is_gone,
    serving,
    small_run,
    small_settings,
    wait_for,
)

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs forked jobs and POSIX signals")
KILLS = int(os.environ.get("PARETOSCOPE_KILLS", 52))
RUNS = {
    "paper": small_settings("paper", population=100, generations=1200, replicates=2),
    "exact": small_settings("exact", generations=70),
    "reservoir": small_settings("reservoir", generations=45),
}
STUDY = plan("ageing", {"population": 60, "generations": 300, "replicates": 2}, {"damage": [0.04, 0.3]})
A_THREAD_THAT_FORBIDS_FORKS = """
import threading
threading.Thread(target=threading.Event().wait, daemon=True).start()
"""


def states(folder):
    runs = (
        [folder.run(member.name) for member in members_of(STUDY)] if isinstance(folder, Study) else [folder]
    )
    return [run.state() for run in runs]


def create(path, kind):
    return Study.create(path, STUDY) if kind == "study" else Run.create(path, RUNS[kind])


def finish(folder):
    assert (run_study if isinstance(folder, Study) else evolve)(folder).state == "finished"
    return states(folder)


def start(server, folder):
    """Resume as the page does, and wait until the job's process is at work."""
    assert act(server.url, "resume", {"key": folder.path.name})["job"]
    wait_for(lambda: folder.manifest().state not in ("new", "compiling"))


def jobs_of(server):
    """Jobs are children of the launcher."""
    return [job for launcher in psutil.Process(server.pid).children() for job in launcher.children()]


def test_runs_and_studies_survive_kills_and_resume_to_the_unbroken_result(tmp_path, workspace):
    dice, kinds = random.Random(0), [*RUNS, "study"]
    unbroken = {kind: finish(create(tmp_path / kind, kind)) for kind in kinds}
    going, made, kills = {}, [], 0
    while kills < KILLS:
        with serving(workspace.root) as server:
            for turn in range(13):  # twelve kills of a job, then one of the server
                kind = dice.choice(kinds)
                if kind not in going or going[kind].manifest().state == "finished":
                    going[kind] = create(workspace.root / f"{kind}-{len(made)}", kind)
                    made.append((kind, going[kind]))
                folder = going[kind]
                start(server, folder)
                time.sleep(dice.uniform(0, 3 if kind == "study" else 0.9))
                family = psutil.Process(server.pid).children(recursive=True)
                for victim in [psutil.Process(server.pid)] if turn == 12 else jobs_of(server):
                    with suppress(psutil.NoSuchProcess):
                        victim.kill()
                wait_for(lambda: folder.status().state in ("interrupted", "stopped", "finished"))  # noqa: B023
                kills += folder.status().state != "finished"
                runs = (
                    [folder.run(outcome.members[0]) for outcome in folder.outcomes()]
                    if kind == "study"
                    else [folder]
                )
                assert all(
                    len(run.front(generation))
                    for run in runs
                    if run.version()
                    for generation in (None, *run.snapshots()[-1:])
                )
            wait_for(lambda: all(map(is_gone, family)), 30)  # noqa: B023
    for kind, folder in made:
        for state, expected in zip(finish(folder), unbroken[kind], strict=True):
            assert_same_state(state, expected)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_server_that_ends_saves_its_job_and_leaves_no_process(workspace, number):
    run = small_run(workspace.root / "run", "paper", generations=200_000)
    with serving(workspace.root) as server:
        start(server, run)
        wait_for(lambda: run.manifest().generation)
        family = psutil.Process(server.pid).children(recursive=True)
        server.send_signal(number)
        assert server.wait(60) == (-number if number == signal.SIGKILL else 0)
    wait_for(lambda: all(map(is_gone, family)), 30)
    assert run.manifest().state == "stopped" and "Traceback" not in server.log.read_text()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_job_that_cannot_stop_does_not_outlive_the_server(workspace, number):
    run = small_run(workspace.root / "run", "paper", generations=200_000)
    with serving(workspace.root) as server:
        start(server, run)
        wait_for(lambda: run.manifest().generation)
        stuck = run.path / "requests" / "0.json"
        stuck.parent.mkdir(exist_ok=True)
        os.mkfifo(stuck)  # reading it never ends
        wait_for(lambda: opens_for_writing(stuck))
        family = psutil.Process(server.pid).children(recursive=True)
        server.send_signal(number)
        wait_for(lambda: all(map(is_gone, family)), 30)
    assert run.status().state == "interrupted" and len(run.front())


def opens_for_writing(pipe):
    """It does once the pipe has a reader."""
    with suppress(OSError):
        return os.open(pipe, os.O_WRONLY | os.O_NONBLOCK)
    return None


def test_a_job_that_waits_for_the_compiler_obeys_stop_and_ends_with_the_server(
    workspace, tmp_path, monkeypatch
):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "kernels"))
    run = small_run(workspace.root / "run", "paper")
    for number, state in ((signal.SIGTERM, "stopped"), (signal.SIGKILL, "interrupted")):
        with serving(workspace.root) as server:
            act(server.url, "resume", {"key": "run"})
            assert act(server.url, "request", {"key": "run", "request": "stop"}, run="run")["patch"][
                "stopping"
            ]
            wait_for(lambda: run.status().state == "stopped")
            act(server.url, "resume", {"key": "run"})
            wait_for(lambda: run.status().state == "compiling")
            assert jobs_of(server) == []
            server.send_signal(number)
            server.wait(60)
        assert (run.status().state, run.status().generation) == (state, 0)


def test_a_spawned_job_has_low_priority_and_heeds_what_was_asked_before_it_was_up(
    workspace, tmp_path, monkeypatch
):
    run = small_run(workspace.root / "run", "paper", generations=200_000)
    (tmp_path / "sitecustomize.py").write_text(A_THREAD_THAT_FORBIDS_FORKS)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    with serving(workspace.root) as server:
        act(server.url, "resume", {"key": "run"})
        act(server.url, "request", {"key": "run", "request": "pause"})
        wait_for(lambda: run.manifest().state == "paused")
        (job,) = jobs_of(server)
        assert job.cmdline()[-1].endswith("job_process")
        assert job.nice() >= 10 and run.manifest().generation == 0
        family = psutil.Process(server.pid).children(recursive=True)
        server.kill()
        wait_for(lambda: all(map(is_gone, family)), 30)
    assert run.manifest().state == "stopped"


def test_a_job_starts_once_though_its_order_comes_four_times(workspace):
    evolve_order = order(
        "evolve", {"model": "ageing", "population": 8, "generations": 200_000}, run="deleted"
    )
    with serving(workspace.root) as server, ThreadPoolExecutor(4) as tabs:
        list(tabs.map(lambda _: post(server.url, evolve_order), range(4)))
        (run,) = map(Run, workspace.root.glob("ageing-*"))
        wait_for(lambda: run.manifest().generation)
        run.request("stop")
        wait_for(lambda: not jobs_of(server))
        replies = list(tabs.map(lambda _: act(server.url, "resume", {"key": run.path.name}), range(4)))
        assert [reply.get("error") for reply in replies] == [None] * 4
        wait_for(lambda: run.manifest().state == "running")
        assert len(jobs_of(server)) == 1


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_server_that_ends_during_the_first_ever_compilation_leaves_no_compiler(
    workspace, tmp_path, monkeypatch, number
):
    cache = tmp_path / "kernels"
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(cache))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with serving(workspace.root) as server:
        wait_for(lambda: any(cache.rglob("*.nbi")))
        family = psutil.Process(server.pid).children(recursive=True)
        (folder,) = tmp_path.glob("paretoscope-*")
        server.send_signal(number)
        wait_for(lambda: all(map(is_gone, [psutil.Process(server.pid), *family])), 5)
    assert not folder.exists()
    assert family and not any(cache.rglob("information.*.nbi"))  # among the last to be compiled


def test_twenty_browsing_clients_get_no_errors_while_a_run_evolves_and_the_command_line_queues(workspace):
    run = small_run(workspace.root / "run", "paper", generations=200_000)

    def browse(number):
        panels = [
            "page",
            "status",
            "front",
            "surface",
            "circuit",
            "lifetime",
            "hypervolume",
            "table",
            "phases",
        ] * 2
        return [
            ask(
                server.url,
                panel,
                run="run" if number % 2 else "gallery/ageing",
                weights=[number / 2, 0.01, 1],
            )
            for panel in panels
        ]

    with serving(workspace.root) as server, ThreadPoolExecutor(20) as clients:
        start(server, run)
        wait_for(lambda: run.manifest().generation)
        second = Run(workspace.root / "second")
        with subprocess.Popen(
            [*APP, "run", "ageing", "--generations=3", "--population=8", f"--out={second.path}"],
            stderr=subprocess.DEVNULL,
        ) as command:
            answers = [answer for answers in clients.map(browse, range(20)) for answer in answers]
            wait_for(lambda: Run.is_at(second.path) and second.status().state == "queued")
            assert run.status().state == "running"
            act(server.url, "request", {"key": "run", "request": "stop"})
            assert command.wait(120) == 0
    assert len(answers) == 360 and not [answer["message"] for answer in answers if "message" in answer]
    assert "Traceback" not in server.log.read_text()


def test_a_workspace_that_cannot_be_written_still_shows_the_gallery_and_says_why_it_cannot_evolve(tmp_path):
    (tmp_path / "file").touch()  # not even root can make a folder in a file
    with serving(tmp_path / "log", f"--workspace={tmp_path / 'file' / 'workspace'}") as server:
        assert "figure" in ask(server.url, "surface", run=ask(server.url, "page")["patch"]["run"])
        assert "Cannot write to" in act(server.url, "evolve", {"model": "ageing"})["error"]
