"""An action: something that a button asks the server to do. `assets/actions.js` carries out the reply."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from paretoscope.components.core.context import Context

Values = dict[str, Any]


@dataclass(frozen=True)
class Reply:
    go: dict[str, Any] | None = None  # a new view
    patch: dict[str, Any] | None = None  # a change of the view
    notice: str | None = None
    undo: tuple[str, Values] | None = None  # an action and its values, for a button in the notice
    job: str | None = None  # a run or study for the server to start or resume
    download: tuple[str, bytes] | None = None  # a file's name and content


@dataclass(frozen=True)
class Action:
    key: str
    perform: Callable[[Context, Values], Reply]
    changes: bool  # whether it writes or computes at length, which guests may not


def action(key: str, changes: bool = True) -> Callable[[Callable[[Context, Values], Reply]], Action]:
    return lambda perform: Action(key, perform, changes)
