"""The dashboard inside a Python program: `explore` for a script or a notebook, `build_app` for a server."""

import os
import secrets
import sys
import webbrowser
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from typing import Any, Self

import pandas as pd
from dash import Dash

from paretoscope import notebook
from paretoscope.components import dashboard
from paretoscope.components.core import keys
from paretoscope.components.core.context import Context
from paretoscope.components.core.view import View
from paretoscope.components.parts import build_registry
from paretoscope.components.server import http
from paretoscope.components.server.jobs import JobManager
from paretoscope.engine.errors import UserError
from paretoscope.engine.imports.cells import Decimal
from paretoscope.engine.imports.objectives import open_front
from paretoscope.engine.pareto.front import Front
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.workspace import HeldFront, Workspace

HOST = "127.0.0.1"
KEY = "opened"
WAKE_SECONDS = 0.5  # on Windows, Ctrl-C does not interrupt a wait without end


def explore(
    source: Any,
    objectives: Sequence[str] = (),
    maximize: Sequence[str] = (),
    decimal: Decimal | None = None,
    *,
    minimize: Sequence[str] = (),
    where: Sequence[str] = (),
    ignore: Sequence[str] = (),
    workspace: Path | str | None = None,
    port: int = 0,
    proxy_url: str | None = None,
    height: int = 720,
    browser: bool = True,
    wait: bool | None = None,
) -> "Explorer":
    """Show a run, a front, or anything that `open_front` takes.

    In a notebook it appears inline, and this returns at once. Elsewhere it opens in the `browser`,
    and this waits for Ctrl-C. `proxy_url` is where a browser finds the `{port}`, if not on this machine.
    """
    space = Workspace(Path(workspace) if workspace else None)
    if isinstance(source, str | Path) and Path(source).is_dir():
        source = Run(source)
    if not isinstance(source, Run | Front):
        source = open_front(source, objectives, maximize, decimal, minimize=minimize, ignore=ignore)
    elif objectives or maximize or minimize or ignore:
        raise UserError("A run or a front has its objectives already.")
    _open(space, source, [where] if isinstance(where, str) else list(where))

    explorer = Explorer(space, port, proxy_url, height)
    is_inline = notebook.is_running()
    if is_inline:
        explorer.show()
    else:
        print(f"Paretoscope is at {explorer.url} (Ctrl-C stops it).", file=sys.stderr)
        if browser:
            Thread(target=webbrowser.open, args=(explorer.url,), daemon=True).start()
    if wait or (wait is None and not is_inline):
        explorer.wait()
    return explorer


def _open(workspace: Workspace, source: Run | Front, conditions: list[str]) -> None:
    """The conditions become filters, which the user can lift."""
    if isinstance(source, Run):
        source.settings()  # raises if it is no run
        workspace.mounts[KEY] = source.path.resolve()
    else:
        workspace.held[KEY] = HeldFront(source)
    if conditions:
        (source.front() if isinstance(source, Run) else source).where(*conditions)  # raises if one is wrong
        workspace.opening_view = keys.WHERE.to(conditions)
    workspace.opened = KEY


class Explorer:
    """A dashboard on a thread of this process. What the user chose can be read also after it is closed."""

    def __init__(self, workspace: Workspace, port: int, proxy_url: str | None, height: int) -> None:
        self._workspace = workspace
        self._view = keys.RUN.to(workspace.opened) | workspace.opening_view
        self._closing = Event()
        listener = http.listen(HOST, port)
        token = secrets.token_urlsafe(24)
        self.url = f"{_base_url(listener.getsockname()[1], proxy_url)}/{token}/"
        self._frame = notebook.Frame(self.url, height)
        self._manager = JobManager()
        app = dashboard.build(workspace, self._manager, token=token, on_view=self._hear)
        self._thread = Thread(
            target=http.answer_requests, args=(app.server, listener, self._closing), daemon=True
        )
        self._thread.start()

    @property
    def front(self) -> Front:
        """The designs on show, within the user's filters and under any what-if values."""
        return self._context().front

    @property
    def row(self) -> int | None:
        """The chosen design's row number in `front`. None if it was clicked in another generation."""
        return self._context().design.row

    @property
    def selected(self) -> pd.Series:
        """The chosen design's columns. Its name is its row's label."""
        return self._context().design.alone.to_frame([0]).astype(object).iloc[0]

    @property
    def weights(self) -> list[float]:
        """Where the λ sliders stand."""
        return self._context().weights

    def show(self) -> None:
        """Put it under the notebook's cell."""
        self._frame.show()

    def wait(self) -> None:
        """Until Ctrl-C, which closes it."""
        with suppress(KeyboardInterrupt):
            while not self._closing.wait(WAKE_SECONDS):
                pass
        self.close()

    def close(self) -> None:
        """Runs that were started in the page save and stop."""
        self._closing.set()
        self._thread.join()
        self._manager.close()
        self._frame.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return "<Paretoscope, closed>" if self._closing.is_set() else f"<Paretoscope at {self.url}>"

    def _ipython_display_(self) -> None:
        if notebook.is_running() and not self._closing.is_set():
            self.show()
        else:
            print(self)

    def _hear(self, view: dict[str, Any]) -> None:
        if view.get(keys.RUN.name):  # else the user is on another page, and the last choice stands
            self._view = view

    def _context(self) -> Context:
        return Context(self._workspace, View(self._view), build_registry())


def _base_url(port: int, proxy_url: str | None) -> str:
    """JupyterHub's proxy is jupyter-server-proxy."""
    if proxy_url is None and (prefix := os.environ.get("JUPYTERHUB_SERVICE_PREFIX")):
        proxy_url = f"{prefix}proxy/{{port}}"
    return (proxy_url or f"http://{HOST}:{{port}}").replace("{port}", str(port)).rstrip("/")


def build_app(workspace: Path | str | None = None) -> Dash:
    """The Dash app of `paretoscope serve`, for a server of your own."""
    return dashboard.build(Workspace(Path(workspace) if workspace else None), JobManager())
