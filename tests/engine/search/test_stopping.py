"""Work here would take hours, so a test that ends has seen it stop."""

import threading
import time

import numpy as np
import pytest

from paretoscope.engine.ageing import exact, lifetime, variation
from paretoscope.engine.search.stopping import Stopped, stoppable
from paretoscope.engine.search.threads import ONE_THREAD, ThreadPool
from tests.support import small_settings


def stop_soon(work):
    """Says to stop at the third time of asking, when the work is under way."""
    answers = iter([False, False, True])
    with pytest.raises(Stopped):
        stoppable(work, lambda: next(answers))


@pytest.mark.parametrize("size", [1, 3])
def test_a_stop_reaches_a_crew_within_a_crew_and_leaves_no_thread(size):
    before = set(threading.enumerate())
    with ThreadPool(size) as threads:
        stop_soon(lambda: threads.map(lambda _: ONE_THREAD.map(time.sleep, [0.01] * 10**6), range(10)))
        assert threads.map(abs, [-1, -2]) == [1, 2]
    assert set(threading.enumerate()) <= before


def test_sampling_stops_within_a_kernel():
    rng = np.random.default_rng(0)
    networks = variation.founders(20_000, rng)
    stop_soon(lambda: lifetime.sample(networks, small_settings("paper", lifespan=1000, lifetimes=10**5), rng))


def test_curves_that_were_left_undone_are_not_remembered():
    networks = variation.founders(100_000, np.random.default_rng(0))
    exact.curves(0 * networks["wiring"][:1], 1)  # loads the kernel
    stop_soon(lambda: exact.compute_curves(networks["wiring"], 1))
    stop_soon(lambda: exact.curves(networks["wiring"], 1))
    last = networks["wiring"][-1:]
    np.testing.assert_array_equal(exact.curves(last, 1), exact.compute_curves(last, 1))


def test_results_and_errors_pass_through():
    assert stoppable(lambda: 5, lambda: False) == 5
    with pytest.raises(ZeroDivisionError):
        stoppable(lambda: 1 / 0, lambda: False)
