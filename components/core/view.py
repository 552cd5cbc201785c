"""The view: what a browser is looking at. `assets/view.js` keeps it in the URL."""

import json
from collections.abc import Collection
from typing import Annotated, Any, Literal, TypeVar
from urllib.parse import urlencode

from pydantic import ConfigDict, Field

from paretoscope.engine.errors import UserError
from paretoscope.engine.pareto.choice import Rule
from paretoscope.engine.settings import Strict

Value = TypeVar("Value")
Row = Annotated[int, Field(ge=0, strict=True)]
Number = Annotated[float, Field(strict=True)]
WHAT_IF = "if_"  # before a setting's name, as in if_damage
MOST_PINS, MOST_OVERLAYS = 6, 3


class Lasso(Strict):
    columns: tuple[str, str]
    logs: tuple[bool, bool] = (False, False)
    corners: list[tuple[float, float]] = Field(min_length=1, max_length=200)


class View(Strict):
    """The keys that several panels share. A panel's own keys are read with `option`."""

    model_config = ConfigDict(extra="allow")

    page: Literal["explore", "studies", "papers"] = "explore"
    theme: Literal["light", "dark"] = "light"
    run: str | None = None
    study: str | None = None
    frame: Row | None = None  # a generation being replayed
    sampled: bool = False  # the scores that the search ranked on, in place of exact ones
    weights: list[Annotated[Number, Field(ge=0)]] | None = Field(None, max_length=10)
    normalize: bool | None = None
    rule: Rule = "sum"
    selected: Row | None = None  # a clicked design; otherwise the weights choose
    pins: list[Row] = Field([], max_length=MOST_PINS)
    ranges: dict[str, tuple[float | None, float | None]] = Field({}, max_length=50)
    where: list[str] = Field([], max_length=50)  # conditions, such as "stress<=100"
    lasso: Lasso | None = None
    overlay: list[str] = Field([], max_length=MOST_OVERLAYS)
    camera: list[Number] | None = Field(None, min_length=6, max_length=6)
    present: bool = False
    tour: str | None = None
    scene: Row = 0

    @property
    def extras(self) -> dict[str, Any]:
        return self.model_extra or {}

    @property
    def is_filtered(self) -> bool:
        return bool(self.where or self.ranges or self.lasso)

    @property
    def what_if(self) -> dict[str, Any]:
        return {
            key.removeprefix(WHAT_IF): value for key, value in self.extras.items() if key.startswith(WHAT_IF)
        }

    def option(self, key: str, default: Value, choices: Collection[Value] | None = None) -> Value:
        """A value of the default's type, and one of `choices` if they are given."""
        value = self.extras.get(key, default)
        kinds = (int, float) if isinstance(default, float) else type(default)
        if not isinstance(value, kinds) or (choices is not None and value not in choices):
            raise UserError(f"The link asks for {value!r:.60} as {key!r}, which does not fit here.")
        return value  # type: ignore[return-value]


def query(**view: Any) -> str:
    """The link to a view, written as `assets/view.js` reads it."""
    return "?" + urlencode(
        {
            key: value if isinstance(value, str) else json.dumps(value)
            for key, value in view.items()
            if value is not None
        },
        safe="/,",
    )
