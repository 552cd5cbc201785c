"""Threads that share the work of a generation. Kernels release the GIL, so threads suffice."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Self, TypeVar

import psutil

Item = TypeVar("Item")
Result = TypeVar("Result")


def core_count() -> int:
    """The cores that this process may use."""
    process = psutil.Process()
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else psutil.cpu_count() or 1


class Crew:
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
        return list((self._pool.map if self._pool else map)(function, items))

    def share(self, function: Callable[[int, int], object]) -> None:
        """Call `function(first, stride)` once a thread, so that together they cover every row."""
        self.map(lambda first: function(first, self.size), range(self.size))


ALONE = Crew()
