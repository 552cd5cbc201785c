"""The job manager as a guest in someone else's process."""

import errno
import gc
import json
import os
import signal
import subprocess
import sys
import time
import weakref
from contextlib import closing
from pathlib import Path

import diskcache
import psutil
import pytest
from dash import Dash, DiskcacheManager, Input, Output

from paretoscope.components.library.lookup import await_release
from paretoscope.components.server import jobs
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.studies.folder import Study, plan
from paretoscope.engine.workspace import Workspace
from tests.support import ROOT, is_gone, small_run, wait_for

ENDLESS = 200_000  # generations
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs forks and POSIX signals")

SCRIPT_HEAD = """
import json, os, sys, time
from paretoscope.components import dashboard
from paretoscope.components.server import jobs
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.studies.folder import Study
from paretoscope.engine.workspace import Workspace

workspace = Workspace()
run = Run(workspace.root / "run")

def wait_for(condition):
    while not condition():
        time.sleep(0.02)
"""

UNGUARDED = """
with open("visits", "a") as visits:
    visits.write(__name__ + "\\n")
manager = jobs.JobManager()
dashboard.build(workspace, manager)
for job in (run, Study(workspace.root / "study")):
    manager.start(job.path.name)
    wait_for(lambda: job.status().state in ("finished", "failed", "interrupted"))
manager.close()
"""

WATCHFUL = """
import atexit, multiprocessing, pickle, signal, subprocess, weakref
import psutil

def state():
    return {
        "start method": multiprocessing.get_start_method(allow_none=True),
        "exit handlers": atexit._ncallbacks(),
        "signal handlers": [repr(signal.getsignal(number)) for number in signal.Signals],
        "environment": dict(os.environ),
        "path": list(sys.path),
        "priority": psutil.Process().nice(),
        "children": [child.pid for child in psutil.Process().children() if child.status() != "zombie"],
        "picklers": len(pickle._Pickler.dispatch),
        "managers": len(jobs.DiskcacheManager.managers),
        "callbacks": len(jobs.DiskcacheManager.functions),
    }

def use_a_dashboard():
    manager = jobs.JobManager()
    dashboard.build(workspace, manager)
    manager.warm_up()
    manager.start("run")
    wait_for(lambda: run.status().state == "finished")
    manager.close()

class WithoutJobs:
    def connect(self, app, workspace):
        pass

# Libraries set themselves up when they are first used.
dashboard.build(workspace, WithoutJobs()).server.test_client().post("/")
weakref.finalize(run, int)

with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as own_child:
    before = state()
    use_a_dashboard()
    print(json.dumps([before, state()]))
    own_child.communicate(b"\\n")
"""

CARELESS = """
manager = jobs.JobManager()
dashboard.build(workspace, manager)
manager.start("run")
wait_for(lambda: run.manifest().generation)
print(manager.handle.directory, flush=True)
if os.fork() == 0:  # as a pool's worker does, it keeps all the host's pipes open
    wait_for(lambda: os.path.exists("release"))
    os._exit(0)
input()
"""

BROKEN_PLUGIN = """
import sys
from pathlib import Path
from paretoscope.engine import catalogue

print("7", end="", flush=True)
sound_warm_up = catalogue.warm_up

def warm_up(name):
    print("7", flush=True)
    sys.stdin.read()
    with Path(__file__).with_name("warmed").open("a") as warmed:
        warmed.write(name + " ")
    if name == "reservoir":
        raise {error}("no licence")
    sound_warm_up(name)

catalogue.model_names = lambda: ["reservoir", "ageing"]
catalogue.warm_up = warm_up
"""


@pytest.fixture
def script(tmp_path, monkeypatch):
    """Writes a user's script, and returns the command that runs it."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)

    def write(code):
        Path("script.py").write_text(SCRIPT_HEAD + code)
        return [sys.executable, "script.py"]

    return write


@pytest.fixture
def inject(tmp_path, monkeypatch):
    """Has the launcher run some code as its Python starts."""

    def inject(code):
        (tmp_path / "sitecustomize.py").write_text(code)
        monkeypatch.syspath_prepend(tmp_path)

    return inject


def connected(workspace):
    manager = jobs.JobManager()
    manager.connect(Dash(__name__), workspace)
    return manager


@pytest.fixture
def manager(workspace):
    with closing(connected(workspace)) as manager:
        yield manager


def launchers_of(manager):
    children = [child for child in psutil.Process().children() if not is_gone(child)]
    return [child for child in children if manager.handle.directory in child.cmdline()]


def last_state(job):
    wait_for(lambda: job.status().state in ("finished", "stopped", "failed", "interrupted"))
    return job.status().state


def test_an_unguarded_script_runs_once_though_it_starts_a_run_and_a_study(workspace, script):
    run = small_run(workspace.root / "run", "paper")
    study = Study.create(workspace.root / "study", plan("ageing", {"population": 8, "generations": 3}, {}))
    subprocess.run(script(UNGUARDED), check=True, timeout=120)
    assert Path("visits").read_text() == "__main__\n"
    assert run.manifest().state == "finished"
    assert study.manifest().state == "finished"


def test_a_dashboard_leaves_its_host_as_it_was(workspace, script):
    small_run(workspace.root / "run", "paper")
    before, after = json.loads(subprocess.check_output(script(WATCHFUL), timeout=120))
    assert len(before["children"]) == 1
    assert after == before


@on_linux
@pytest.mark.parametrize("is_killed", [False, True])
def test_a_host_that_never_closes_has_its_job_saved_and_leaves_nothing(workspace, script, is_killed):
    run = small_run(workspace.root / "run", "paper", generations=ENDLESS)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(script(CARELESS), text=True, **pipes) as host:
        try:
            folder = Path(host.stdout.readline().strip())
            children = psutil.Process(host.pid).children()
            (launcher,) = [child for child in children if str(folder) in child.cmdline()]
            (job,) = launcher.children()
            assert folder.is_dir()
            if is_killed:
                host.kill()
            else:
                print(file=host.stdin, flush=True)
            host.wait(30)
            wait_for(lambda: is_gone(launcher) and is_gone(job), 10)
        finally:
            Path("release").touch()
        assert host.stderr.read() == ""
    assert run.manifest().state == "stopped"
    assert not folder.exists()


def test_two_managers_run_their_own_jobs_and_close_apart(tmp_path):
    endless = small_run(tmp_path / "one" / "run", "paper", generations=ENDLESS)
    short = small_run(tmp_path / "other" / "run", "paper", generations=7)
    one = connected(Workspace(tmp_path / "one"))
    other = connected(Workspace(tmp_path / "other"))
    with closing(one):
        with closing(other):
            one.start("run")
            other.start("run")
            assert last_state(short) == "finished"
        reached = endless.manifest().generation
        wait_for(lambda: endless.manifest().generation > reached)
        assert endless.status().state == "running"
        began = time.monotonic()
    assert time.monotonic() - began < 2
    assert endless.manifest().state == "stopped"
    assert short.manifest().generation == 7
    assert launchers_of(one) == launchers_of(other) == []
    assert not Path(one.handle.directory).exists()


def test_the_host_and_the_dashboard_keep_their_own_background_callbacks(workspace, tmp_path, monkeypatch):
    for name in ("managers", "functions"):
        monkeypatch.setattr(DiskcacheManager.__base__, name, [])
    with diskcache.Cache(tmp_path / "cache") as cache:
        earlier = DiskcacheManager(cache)
        with closing(connected(workspace)) as ours:
            later = DiskcacheManager(cache)
            register = Dash(__name__).callback(Output("a", "data"), Input("b", "data"), background=True)
            register(lambda value: value)
    assert len(ours.func_registry) == len(earlier.func_registry) == 1
    assert earlier.func_registry.keys() == later.func_registry.keys() != ours.func_registry.keys()


def test_a_closed_manager_is_not_kept_alive_and_starts_no_process(workspace):
    run = small_run(workspace.root / "run", "paper")
    manager = connected(workspace)
    manager.warm_up()
    manager.close()
    manager.start("run")
    assert last_state(run) == "stopped"
    assert launchers_of(manager) == []
    reference = weakref.ref(manager)
    del manager
    Dash(__name__)  # Dash itself holds on to the latest app

    def is_collected():
        gc.collect()
        return reference() is None

    wait_for(is_collected, 10)


def test_the_warm_up_gives_the_first_screen_a_head_start(manager):
    began = time.monotonic()
    manager.warm_up()
    manager.warm_up()
    launchers = wait_for(lambda: launchers_of(manager))
    assert time.monotonic() - began >= 3
    assert len(launchers) == 1


@on_linux
def test_a_job_is_forked_at_low_priority_and_outlives_a_launcher_which_is_then_replaced(workspace, manager):
    first = small_run(workspace.root / "first", "paper", generations=ENDLESS)
    second = small_run(workspace.root / "second", "paper")
    manager.start("first")
    wait_for(lambda: first.manifest().generation)
    (launcher,) = launchers_of(manager)
    (job,) = launcher.children()
    assert job.cmdline() == launcher.cmdline()
    assert job.nice() >= 10
    launcher.kill()
    wait_for(lambda: is_gone(launcher))
    manager.start("second")
    wait_for(lambda: second.status().state == "queued")
    assert first.status().state == "running"
    first.request("stop")
    assert last_state(second) == "finished"
    assert manager.failure is None


def test_a_job_whose_launcher_dies_while_loading_says_so_and_can_be_resumed(workspace, manager):
    run = small_run(workspace.root / "run", "paper")
    manager.start("run")
    (launcher,) = wait_for(lambda: launchers_of(manager))
    launcher.kill()
    assert last_state(run) == "failed"
    assert run.manifest().error == "The process that starts jobs has ended. Resume to try again."
    manager.start("run")
    assert last_state(run) == "finished"


def test_a_stop_right_after_the_start_does_not_undo_a_prompt_resume(workspace, manager, monkeypatch):
    run = small_run(workspace.root / "run", "paper")
    start = manager._launcher.start
    monkeypatch.setattr(manager._launcher, "start", lambda: time.sleep(0.2) or start())
    manager.start("run")
    run.request("stop")
    wait_for(lambda: run.status().state == "stopped")
    assert run.manifest().state == "stopped"  # in fact, and not just about to be
    await_release(run)
    manager.start("run")
    assert last_state(run) == "finished"


@on_linux
def test_a_job_that_is_killed_is_told_of(workspace, manager):
    run = small_run(workspace.root / "run", "paper", generations=ENDLESS)
    manager.start("run")
    wait_for(lambda: run.manifest().generation)
    (launcher,) = launchers_of(manager)
    (job,) = launcher.children()
    job.send_signal(signal.SIGKILL)
    assert wait_for(lambda: manager.failure)["words"] == "The run failed. Its process ended without a word."
    assert launcher.children() == []


@pytest.mark.parametrize("error", ["RuntimeError", "SystemExit"])
def test_a_broken_and_talkative_plugin_costs_only_itself(workspace, manager, inject, tmp_path, error):
    broken = small_run(workspace.root / "broken", "reservoir")
    sound = small_run(workspace.root / "sound", "paper")
    inject(BROKEN_PLUGIN.format(error=error))
    manager.start("sound")
    assert last_state(sound) == "finished"
    assert (tmp_path / "warmed").read_text().split()[:2] == ["reservoir", "ageing"]
    manager.start("broken")
    told = wait_for(lambda: broken.manifest().error or (manager.failure or {}).get("words"))
    assert told.endswith(f"{error}: no licence")


def test_a_job_that_gets_no_process_says_why_even_on_a_full_disk(workspace, manager, monkeypatch):
    run = small_run(workspace.root / "run", "paper")

    def fail(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(subprocess, "Popen", fail)
    manager.start("run")
    assert last_state(run) == "failed"
    assert run.manifest().error == "No space left on device."
    assert manager.failure is None
    run.announce()
    monkeypatch.setattr(Run, "update", fail)
    manager.start("run")
    assert wait_for(lambda: manager.failure)["words"] == "The run failed. No space left on device."


def test_importing_the_manager_loads_no_numpy():
    code = "import sys, paretoscope.components.server.jobs; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "False\n"
