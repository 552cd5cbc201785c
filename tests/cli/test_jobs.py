"""Commands as real processes: Ctrl-C, full disks and damaged folders."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

import psutil
import pytest

from paretoscope.engine.runs.folder import Run
from paretoscope.engine.studies.folder import Study
from paretoscope.engine.workspace import GALLERY
from tests.engine.studies.support import endless_study
from tests.support import APP, is_gone, rows_of, wait_for

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs POSIX signals and Linux's limits")
HOURS_A_GENERATION = ["ageing", "--population=20000", "--lifetimes=100000", "--lifespan=1000"]
SMALL_STUDY = ["study", "ageing", "--damage=0.1,0.3", "--population=8", "--generations=2"]


def call(*arguments):
    return subprocess.run([*APP, *arguments], capture_output=True, text=True)


@contextmanager
def started(*arguments):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*APP, *arguments], text=True, start_new_session=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def ctrl_c(process):
    """As a terminal does, to the whole group. Returns the messages, once nothing is left running."""
    family = psutil.Process(process.pid).children(recursive=True)
    os.killpg(process.pid, signal.SIGINT)
    err = process.communicate(timeout=120)[1]
    assert process.returncode == 130
    assert "Traceback" not in err
    assert err.index("Stopping.") < err.index("To go on: paretoscope resume")
    wait_for(lambda: all(map(is_gone, family)))
    return err


def test_ctrl_c_in_the_first_generation(tmp_path):
    run = Run(tmp_path / "run")
    with started("run", *HOURS_A_GENERATION, "--workers=1", f"--out={run.path}") as process:
        wait_for(lambda: Run.is_at(run.path) and run.manifest().state == "running")
        assert "Stopped before the first generation" in ctrl_c(process)
    assert run.status().state == "stopped"
    assert "no generation yet" in call("front", run.path).stderr


def test_ctrl_c_in_the_first_ever_compilation(tmp_path, monkeypatch):
    cache = tmp_path / "kernels"
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(cache))
    with started("run", "ageing") as process:
        wait_for(lambda: any(cache.rglob("*.nbi")))
        ctrl_c(process)
    assert not any(cache.rglob("exact._curves*"))  # among the last to be compiled


def test_ctrl_c_in_a_studys_estimate(tmp_path):
    with started("study", *HOURS_A_GENERATION, f"--out={tmp_path / 'study'}") as process:
        assert "The study is in" in process.stderr.readline()
        ctrl_c(process)
    assert Study(tmp_path / "study").manifest().state == "stopped"


def test_ctrl_c_while_a_studys_workers_start(tmp_path):
    study = endless_study(tmp_path / "study")
    with started("resume", study.path, "--workers=2") as process:
        wait_for(lambda: len(psutil.Process(process.pid).children()) == 3)  # with the resource tracker
        ctrl_c(process)
    assert (study.status().state, study.status().failures) == ("stopped", {})


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize(
    "arguments",
    [
        ["front", GALLERY / "ageing"],
        ["pick", GALLERY / "ageing", "--weights=1,1,1", "--format=json"],
        ["study", "reservoir", "--help"],
    ],
)
def test_output_that_is_cut_short_is_an_error(tmp_path, monkeypatch, arguments, unbuffered):
    monkeypatch.setenv("PYTHONUNBUFFERED", unbuffered)
    file = tmp_path / "output"
    limit = 2**24  # of any file, so that caches can still be written
    with file.open("ab") as output:
        output.truncate(limit - 20)
        capped = ["sh", "-c", f'ulimit -f {limit // 512}; exec "$@"', "sh", *APP, *arguments]
        result = subprocess.run(capped, stdout=output, stderr=subprocess.PIPE, text=True)
    assert file.stat().st_size == limit
    assert result.returncode == 1
    assert result.stderr.endswith("Error: File too large.\n")
    assert result.stderr.count("Error") == 1


def test_a_reader_that_has_seen_enough_is_no_error():
    with started("front", GALLERY / "ageing", "--all") as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("", 0)


def test_a_study_goes_on_beside_damaged_ones_and_resume_repairs_it(workspace):
    for number, data in enumerate([b"", b"[]", b"[" * 100_000, b"\xff\xfe\x00"]):
        (workspace.root / f"study-{number}").mkdir(parents=True)
        (workspace.root / f"study-{number}" / "study.json").write_bytes(data)
    first = call(*SMALL_STUDY)
    assert first.returncode == 0
    assert [row["psi_mean"] == row["psi"] for row in rows_of(first.stdout)] == [True, True]
    [state] = workspace.root.glob("*/mux_0.1_300/state.npz")
    state.write_bytes(b"junk")
    again = call("resume", state.parents[1])
    assert (again.returncode, again.stdout) == (0, first.stdout)
    assert "mux_0.1_300 is damaged: state.npz" in again.stderr


def test_a_rerun_without_its_seeds_says_so_first(tmp_path):
    copy = shutil.copytree(GALLERY / "exact" / "mux_0.7_50", tmp_path / "copy")
    result = call("rerun", copy, "--seconds=0.001")
    assert result.returncode == 0
    assert result.stderr.startswith("This rerun will not reproduce the run.")
