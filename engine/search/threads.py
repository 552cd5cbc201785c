"""Threads that share the work of a generation. Kernels release the GIL, so threads suffice."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Self, TypeVar

import psutil

from paretoscope.engine.search.stopping import raise_if_stopped

Item = TypeVar("Item")
Result = TypeVar("Result")


def core_count() -> int:
    """The cores that this process may use."""
    process = psutil.Process()
    if hasattr(process, "cpu_affinity"):
        return len(process.cpu_affinity())
    return psutil.cpu_count() or 1


class ThreadPool:
    """Results come back in the order of the items, whoever computed them."""

    def __init__(self, size: int = 1) -> None:
        self.size = size
        self._pool = ThreadPoolExecutor(size) if size > 1 else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        """Raises `Stopped` between items, if the caller's stop flag is set."""

        def checked(item: Item) -> Result:
            raise_if_stopped()
            result = function(item)
            raise_if_stopped()  # a kernel may have left its work undone
            return result

        if not self._pool:
            return [checked(item) for item in items]
        context = copy_context()
        return list(self._pool.map(lambda item: context.copy().run(checked, item), items))

    def share(self, function: Callable[[int, int], object]) -> None:
        """Call `function(first, stride)` once a thread, so that together they cover every row."""
        self.map(lambda first: function(first, self.size), range(self.size))


ONE_THREAD = ThreadPool()
