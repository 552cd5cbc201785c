"""Loads the heavy libraries on one thread, while the browser is still fetching its scripts.

Panels import them only when drawn, so that the server answers early. But two threads that
import the same tangle of modules can each see half of it, so requests wait for this one.
"""

from importlib import import_module
from threading import Event, Thread

from flask import Flask, request

# Plotly's JSON encoder looks into pandas and Pillow if they are there at all, even half loaded.
FIRST_SCREEN = ("pandas", "PIL.Image", "scipy.spatial", "paretoscope.engine.ageing.model")
THE_REST = (
    "scipy.optimize",
    "paretoscope.engine.reservoir.model",
    "paretoscope.engine.reservoir.responses",
    "paretoscope.engine.imports.objectives",
    "skimage.measure",
    "skimage.io",
)
LULL_SECONDS = 4  # the rest would slow the first screen


class Libraries:
    def __init__(self, server: Flask) -> None:
        self._first, self._wanted, self._all = Event(), Event(), Event()
        server.before_request(self._hold_requests)
        Thread(target=self._load, daemon=True).start()

    def await_the_rest(self) -> None:
        self._wanted.set()
        self._all.wait()

    def _hold_requests(self) -> None:
        if request.path in ("/_dash-layout", "/_dash-update-component", "/action"):
            self._first.wait()
        elif request.method == "POST":
            self.await_the_rest()

    def _load(self) -> None:
        for names, done in ((FIRST_SCREEN, self._first), (THE_REST, self._all)):
            try:
                for name in names:
                    import_module(name)
            finally:
                done.set()
            self._wanted.wait(LULL_SECONDS)
