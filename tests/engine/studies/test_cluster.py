import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import psutil
import pytest
from distributed import Client

from paretoscope.engine.errors import UserError
from paretoscope.engine.studies import runner
from paretoscope.engine.studies.runner import run_study
from tests.engine.studies.support import (
    assert_same_results,
    deadly_task,
    endless_study,
    is_searching,
    new_study,
)
from tests.support import ROOT, wait_for


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"tcp://127.0.0.1:{listener.getsockname()[1]}"


@contextmanager
def cluster(folder, size, *flags, **environment):
    """Yields a real scheduler's address, and its workers' processes."""
    address = free_address()
    with ExitStack() as stack:

        def start(*arguments):
            process = subprocess.Popen(
                [
                    sys.executable,
                    "-m",
                    "dask",
                    *arguments,
                    "--no-dashboard",
                    "--dashboard-address=127.0.0.1:0",
                ],
                cwd=ROOT,
                env=os.environ | environment | {"TMPDIR": str(folder)},
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            stack.enter_context(process)
            stack.callback(kill_family, process)
            return process

        start("scheduler", f"--host={address}")
        workers = [start("worker", address, "--host=127.0.0.1", "--nthreads=1", *flags) for _ in range(size)]
        with Client(address, timeout=60) as client:
            client.wait_for_workers(size, timeout=60)
        yield address, workers


def kill_family(process):
    if process.poll() is None:
        for member in [process, *psutil.Process(process.pid).children(recursive=True)]:
            member.kill()


def test_a_cluster_that_loses_a_worker_gives_the_same_results(tmp_path, reference):
    study = new_study(tmp_path / "study")
    with cluster(tmp_path, 2, "--no-nanny") as (address, workers):
        manifest = run_study(study, scheduler=address, report=lambda now: now.done == 3 and workers[0].kill())
        assert workers[0].wait(5) != 0 and workers[1].poll() is None
    assert manifest.state == "finished"
    assert_same_results(study, reference)


def test_a_stop_frees_the_only_worker_for_another_study(tmp_path, reference):
    endless = endless_study(tmp_path / "endless")
    study = new_study(tmp_path / "study")
    with cluster(tmp_path, 1, "--no-nanny") as (address, _), ThreadPoolExecutor() as threads:
        going = threads.submit(run_study, endless, scheduler=address)
        wait_for(lambda: is_searching(tmp_path))
        endless.request("stop")
        assert going.result().state == "stopped"
        wait_for(lambda: not any(tmp_path.glob("paretoscope-*")))
        assert run_study(study, scheduler=address).state == "finished"
    assert_same_results(study, reference)


def test_a_task_that_always_kills_its_worker_takes_none_that_waited_there_with_it(tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "run_task", deadly_task)
    with cluster(tmp_path, 1, DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES="0") as (address, _):
        manifest = run_study(new_study(tmp_path / "study"), scheduler=address)
    assert (manifest.done, list(manifest.failures)) == (11, ["mux_0.04_50"])
    assert "worker died" in manifest.failures["mux_0.04_50"]


def test_an_unreachable_scheduler_is_named(tmp_path):
    with pytest.raises(UserError, match="No Dask scheduler answers at"):
        run_study(new_study(tmp_path / "study"), scheduler=free_address())
