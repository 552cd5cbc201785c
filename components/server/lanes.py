"""Lets the presenter go first: guests' requests take turns, and wait while the presenter's are at work."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Condition, Semaphore

from flask import abort

MOST_GUEST_REQUESTS = 150  # at a time; each holds one of the server's threads
PATIENCE = 0.5  # seconds that a guest waits for a presenter who never pauses


class Lanes:
    def __init__(self) -> None:
        self._changed = Condition()
        self._presenters = 0  # requests at work
        self._places = Semaphore(MOST_GUEST_REQUESTS)
        self._turn = Semaphore()

    @contextmanager
    def presenter(self) -> Iterator[None]:
        self._count(+1)
        try:
            yield
        finally:
            self._count(-1)

    @contextmanager
    def guest(self) -> Iterator[None]:
        if not self._places.acquire(blocking=False):
            abort(503)
        try:
            with self._turn:
                self.give_way()
                yield
        finally:
            self._places.release()

    def give_way(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._presenters == 0, PATIENCE)

    def _count(self, change: int) -> None:
        with self._changed:
            self._presenters += change
            self._changed.notify_all()
