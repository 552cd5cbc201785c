"""Helpers that many tests share."""

import csv
import io
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil

from paretoscope.engine.ageing.settings import AgeingSettings
from paretoscope.engine.reservoir.settings import ReservoirSettings
from paretoscope.engine.runs.folder import Run

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests" / "data"
APP = [sys.executable, str(ROOT / "app.py")]
# The best hypervolumes found for a task, δ and τ: by `exact` in 900 generations, with seed 1.
KNOWN_FRONTS = {
    ("mux", 0.01, 1500): 0.8854,
    ("mux", 0.04, 300): 0.7968,
    ("mux", 0.1, 300): 0.6791,
    ("mux", 0.7, 50): 0.3080,
    ("maj", 0.02, 1500): 0.7972,
}
# Conditions that the bundled libraries were not made for: by `exact` in 2,700 generations, with seed 11.
SEARCHED_FRONTS = {
    ("mux", 0.2, 300): 0.55613,
    ("mux", 0.015, 100): 0.87571,
    ("mux", 0.4, 2000): 0.41517,
    ("maj", 0.15, 120): 0.51334,
    ("maj", 0.6, 20): 0.25909,
}


def small_settings(kind, **changes):
    if kind == "reservoir":
        return ReservoirSettings.parse(
            {"objectives": "te,cost,density", "population": 12, "generations": 6, "scenes": 6} | changes
        )
    sizes = {"population": 40, "generations": 8 if kind == "exact" else 30, "lifespan": 70}
    return AgeingSettings.parse({"method": kind} | sizes | changes)


def small_run(path, kind, **changes):
    return Run.create(path, small_settings(kind, **changes))


def assert_same_state(one, other):
    assert {name: set(table) for name, table in one.items()} == {
        name: set(table) for name, table in other.items()
    }
    for name, table in one.items():
        for column, values in table.items():
            np.testing.assert_array_equal(values, other[name][column], err_msg=f"{name}/{column}")


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return result


def app_after(code):
    """The command, for `serving`, with some lines of Python run first to inject a fault."""
    return [
        sys.executable,
        "-c",
        f"import sys; sys.path.insert(0, {str(ROOT)!r})\n{code}\nimport app; app.main()",
    ]


def run_python(code, folder):
    """A user's script, in a folder of its own. Fails if the script does."""
    (folder / "script.py").write_text(code, "utf-8")
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    result = subprocess.run(
        [sys.executable, "script.py"],
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert result.returncode == 0, result.stderr
    return result


def install_models(folder, **targets):
    """Make a folder look as pip leaves one, with the example model's package and these entry points."""
    shutil.copytree(ROOT / "examples" / "beam" / "paretoscope_beam", folder / "paretoscope_beam")
    record = folder / "plugins-1.0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: plugins\nVersion: 1.0\n")
    lines = [f"{name} = {target}" for name, target in targets.items()]
    (record / "entry_points.txt").write_text("\n".join(["[paretoscope.models]", *lines]))


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@contextmanager
def serving(workspace, *arguments, app=APP):
    """A real server on a free port. Yields its process, with `url` and `log` added."""
    log = Path(f"{workspace}.{time.time_ns()}.log")
    with log.open("w") as file:
        server = subprocess.Popen(
            [*app, "serve", "--no-browser", "--port=0", f"--workspace={workspace}", *arguments], stderr=file
        )
    try:
        found = wait_for(lambda: re.search(r"http://\S+", log.read_text()) or server.poll() is not None)
        assert found is not True, log.read_text()
        server.url, server.log = found[0], log
        yield server
    finally:
        server.terminate()
        server.wait(120)
