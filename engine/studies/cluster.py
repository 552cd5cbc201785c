"""Workers on a Dask cluster."""

from collections.abc import Callable
from concurrent.futures import CancelledError, Executor, Future
from functools import partial
from threading import Event
from typing import Any

from paretoscope.engine.errors import UserError
from paretoscope.engine.studies.task import WorkerLost

CONNECT_SECONDS = 4


class ClusterPool(Executor):
    """Shutting it down cancels its tasks. They are given a `stop` event that says so."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise UserError(
                "A scheduler needs Dask. In the project's folder, run: pip install '.[cluster]'"
            ) from None
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise UserError(f"No Dask scheduler answers at {address}. ({error})") from None
        self._executor = self._client.get_executor(pure=False)

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        ours = Future[Any]()
        theirs = self._executor.submit(_until_cancelled, function, *args, **kwargs)
        theirs.add_done_callback(partial(_pass_on, ours))
        return ours

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._client.close()


def _pass_on(ours: Future[Any], theirs: Future[Any]) -> None:
    from distributed import KilledWorker

    try:
        ours.set_result(theirs.result())
    except KilledWorker as error:
        ours.set_exception(WorkerLost(f"last at {error.last_worker.address}"))
    except CancelledError:
        ours.set_exception(UserError("The scheduler cancelled the task."))
    except Exception as error:
        ours.set_exception(error)


def _until_cancelled(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    from distributed import Reschedule

    cancellation = _Cancellation()
    result = function(*args, **kwargs, stop=cancellation)
    if cancellation.is_set():
        raise Reschedule  # Dask may want the task after all, and must not take half a result for it
    return result


class _Cancellation(Event):
    """Set once nobody waits for the calling task: its study was stopped, or killed.

    Dask lets such a task run on, and only marks it in the worker's state machine.
    """

    def __init__(self) -> None:
        from distributed import get_worker

        super().__init__()
        worker = get_worker()
        self._task = worker.state.tasks[worker.get_current_task()]

    def is_set(self) -> bool:
        if self._task.state == "cancelled":
            self.set()
        return super().is_set()
