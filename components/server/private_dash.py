"""A Dash app that leaves its process as it found it, so that it can run beside the host's own.

Dash makes the newest app that of `dash.get_app()`, and hands every `@dash.callback` to the first app
that is served. This reads its private state, so Dash is pinned.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from dash import Dash, _callback, _get_app, _get_paths, _pages


@contextmanager
def dash_globals_set_aside() -> Iterator[None]:
    stand_ins: dict[tuple[Any, str], Any] = {
        (_get_app, "APP"): None,
        (_get_paths, "CONFIG"): _get_paths.CONFIG,
        (_pages, "CONFIG"): _pages.CONFIG,
        (_callback, "GLOBAL_CALLBACK_MAP"): {},
        (_callback, "GLOBAL_CALLBACK_LIST"): [],
        (_callback, "GLOBAL_INLINE_SCRIPTS"): [],
    }
    originals = {place: getattr(*place) for place in stand_ins}
    logger = logging.getLogger(Dash.__module__)
    level = logger.level
    try:
        for place, value in stand_ins.items():
            setattr(*place, value)
        yield
    finally:
        for place, value in originals.items():
            setattr(*place, value)
        logger.setLevel(level)


class PrivateDash(Dash):
    """Make it, and `seal` it, under `dash_globals_set_aside`."""

    _page = ""

    def seal(self) -> None:
        """Do now what Dash would do on the first request. The page's addresses are relative to its own."""
        dict.__setitem__(self.config, "requests_pathname_prefix", "./")
        with self.server.test_request_context():
            self._setup_server()
            self._page = super().index()

    def index(self, *_: Any, **__: Any) -> str:
        return self._page
