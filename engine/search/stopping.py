"""Stopping a computation in its middle.

Work that runs under `stoppable` has a stop flag, which follows it into any pool's threads.
A thread pool checks the flag between items, and a kernel that can take long reads it in its loop.
What was half done is dropped, so a stop never changes a result.
"""

from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import ContextVar, copy_context
from threading import Thread
from typing import TypeVar

import numpy as np

CHECK_SECONDS = 0.2  # between asking whether to stop; asking more often slows the work
Result = TypeVar("Result")

_NEVER_SET = np.zeros(1, np.uint8)
_flag = ContextVar("stop flag", default=_NEVER_SET)


class Stopped(BaseException):
    """Not a failure: like `KeyboardInterrupt`, it passes a model's `except Exception`."""


def stop_flag() -> np.ndarray:
    """For a kernel under `ThreadPool.share`, which may leave its work undone once this `is_set`."""
    return _flag.get()


def raise_if_stopped() -> None:
    if _flag.get()[0]:
        raise Stopped


def stoppable(work: Callable[[], Result], should_stop: Callable[[], bool]) -> Result:
    """Return the work's result, or raise `Stopped`. Either way its thread has ended.

    The calling thread only waits, so that it can ask `should_stop`, and handle signals.
    """
    if should_stop():
        raise Stopped
    flag = np.zeros(1, np.uint8)
    future = Future[Result]()

    def run() -> None:
        _flag.set(flag)
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    thread = Thread(target=copy_context().run, args=(run,))  # an executor's would hold up a server's exit
    thread.start()
    try:
        while not wait([future], CHECK_SECONDS).done:
            if should_stop():
                break
    finally:
        flag[0] = 1
        thread.join()
    return future.result()
