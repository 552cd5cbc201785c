"""Generations here would take hours, so a test that ends has seen a stop in the middle of one."""

import _thread
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from paretoscope.engine.ageing.model import AgeingModel
from paretoscope.engine.reservoir.model import ReservoirModel
from paretoscope.engine.runs.runner import evolve
from paretoscope.engine.search.threads import ONE_THREAD
from tests.support import assert_same_state, small_run, wait_for

HOURS_A_GENERATION = {"population": 20_000, "lifetimes": 100_000, "lifespan": 1000}


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("by_request", [False, True])
def test_a_stop_in_the_first_generation_leaves_a_stopped_run_and_no_thread(tmp_path, workers, by_request):
    run = small_run(tmp_path / "run", "paper", **HOURS_A_GENERATION)
    before = set(threading.enumerate())
    event = threading.Event()
    with ThreadPoolExecutor() as threads:
        going = threads.submit(evolve, run, workers, stop=event)
        wait_for(lambda: run.manifest().state == "running")
        time.sleep(0.3)  # into the kernel
        if by_request:
            run.request("stop")
        else:
            event.set()
        going.result()
    assert (run.status().state, run.status().generation, run.state()) == ("stopped", 0, {})
    assert not run.stop_requested()
    assert set(threading.enumerate()) <= before


@pytest.mark.parametrize(
    ("kind", "method", "calls"),
    [("paper", "step", 7), ("exact", "step", 4), ("reservoir", "step", 3), ("paper", "finish", 0)],
)
def test_a_dropped_step_leaves_no_trace_in_the_resumed_run(
    tmp_path, finished, monkeypatch, kind, method, calls
):
    model = ReservoirModel if kind == "reservoir" else AgeingModel
    real = getattr(model, method)
    countdown = iter(range(calls))
    stop = threading.Event()

    def stuck(*arguments):
        result = real(*arguments)
        if next(countdown, None) is None:
            stop.set()
            ONE_THREAD.map(abs, iter(int, 1))  # never ends
        return result

    run = small_run(tmp_path / "run", kind)
    with monkeypatch.context() as patch:
        patch.setattr(model, method, stuck)
        stopped = evolve(run, stop=stop)
    assert stopped.state == "stopped"
    assert 0 < stopped.generation <= (calls or run.settings().generations)
    assert evolve(run).summary == finished[kind].manifest().summary
    assert_same_state(run.state(), finished[kind].state())
    assert run.snapshots() == finished[kind].snapshots()


def test_a_keyboard_interrupt_in_python_stops_the_run_and_is_raised(tmp_path):
    run = small_run(tmp_path / "run", "paper", **HOURS_A_GENERATION)
    with pytest.raises(KeyboardInterrupt):
        evolve(run, report=lambda _: threading.Timer(0.3, _thread.interrupt_main).start())
    assert run.manifest().state == "stopped"


def test_a_new_run_that_is_asked_to_stop_is_stopped_before_its_process_appears(tmp_path):
    run = small_run(tmp_path / "run", "paper")
    run.request("stop")
    assert run.status().state == "stopped"
    assert (evolve(run).state, run.state()) == ("stopped", {})
    assert evolve(run).state == "finished"


def test_damaged_requests_are_dropped_and_sound_ones_obeyed(tmp_path):
    run = small_run(tmp_path / "run", "paper")
    run.request("steer", damage=0.5)
    box = run.path / "requests"
    for number, data in enumerate([b"", b'{"action": "st', b"[]", b'{"action": "dance"}', b"\xff\x00"]):
        (box / f"{number}.json").write_bytes(data)
    (box / "folder.json").mkdir()
    assert evolve(run).state == "finished"
    assert run.settings().at(1).damage == 0.5
    assert list(box.iterdir()) == []
