"""Hands tasks to workers, and repeats those whose worker died."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait

from paretoscope.engine.errors import UserError
from paretoscope.engine.search.stopping import CHECK_SECONDS, Stopped
from paretoscope.engine.studies.schedule import Task
from paretoscope.engine.studies.task import WorkerLost

ATTEMPTS = 3  # at a task whose worker dies
MOST_UNDER_WAY = 256

Submit = Callable[[Task], Future[bytes]]
Result = bytes | BaseException  # a run's archive, or what went wrong


def dispatch(
    tasks: list[Task], submit: Submit, should_stop: Callable[[], bool]
) -> Iterator[tuple[Task, Result]]:
    """Each task with its result, as it ends. Raises `Stopped` once `should_stop` says so.

    Lost tasks are repeated singly: Dask blames a death on all that waited at the worker.
    """
    for attempt in range(1, ATTEMPTS + 1):
        lost = []
        for task, result in _as_completed(tasks, submit, should_stop, MOST_UNDER_WAY if attempt == 1 else 1):
            if not isinstance(result, WorkerLost):
                yield task, result
            elif attempt < ATTEMPTS:
                lost.append(task)
            else:
                words = f"Its worker died in each of {ATTEMPTS} attempts ({result}). It may need more memory."
                yield task, UserError(words)
        tasks = lost


def _as_completed(
    tasks: list[Task], submit: Submit, should_stop: Callable[[], bool], at_once: int
) -> Iterator[tuple[Task, Result]]:
    queue = deque(tasks)
    under_way: dict[Future[bytes], Task] = {}
    while queue or under_way:
        if should_stop():
            raise Stopped
        if queue and len(under_way) < at_once:
            task = queue.popleft()
            under_way[submit(task)] = task
        has_room = queue and len(under_way) < at_once
        for future in wait(under_way, 0 if has_room else CHECK_SECONDS, FIRST_COMPLETED).done:
            yield under_way.pop(future), future.exception() or future.result()
