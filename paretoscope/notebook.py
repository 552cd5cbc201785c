"""The dashboard as a frame under a Jupyter cell. IPython is used only where it is running already."""

import sys
from html import escape
from typing import Any

LEAST_WIDTH = 1100  # pixels that the page needs; in a narrower cell it is shown smaller


def _shell() -> Any:
    ipython = sys.modules.get("IPython")
    return ipython.get_ipython() if ipython else None


def is_running() -> bool:
    """Not so in IPython's terminal, which has no kernel."""
    return hasattr(_shell(), "kernel")


class Frame:
    def __init__(self, url: str, height: int) -> None:
        self._url = url
        self._height = height
        self._outputs: dict[int, Any] = {}  # by the number of their cell's execution

    def show(self) -> None:
        """Once a cell, though the cell may both make the dashboard and end with it."""
        execution = _shell().execution_count
        if execution not in self._outputs:
            display = sys.modules["IPython.display"].display
            self._outputs[execution] = display(self._bundle(), raw=True, display_id=True)

    def close(self) -> None:
        for output in self._outputs.values():
            output.update({"text/plain": "Paretoscope was closed."}, raw=True)
        self._outputs.clear()

    def _bundle(self) -> dict[str, str]:
        zoom = f"min(1, tan(atan2(100cqw, {LEAST_WIDTH}px)))"  # CSS's way to divide two lengths
        style = f"width: 100%; height: {self._height:d}px; border: 0; zoom: {zoom}"
        frame = (
            f'<iframe title="Paretoscope" src="{escape(self._url)}" allow="clipboard-write" style="{style}">'
        )
        return {
            "text/html": f'<div style="container-type: inline-size; width: 100%">{frame}</iframe></div>',
            "text/plain": f"Paretoscope is at {self._url}",
        }
