"""Finds the models: every folder of `engine` with a `settings.py` and a `model.py` is one."""

from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from paretoscope import engine
from paretoscope.engine.errors import UserError
from paretoscope.engine.settings import Settings

if TYPE_CHECKING:
    from paretoscope.engine.model import Model
    from paretoscope.engine.table import State


@cache
def model_names() -> list[str]:
    files = (file for root in engine.__path__ for file in Path(root).glob("*/model.py"))
    return sorted(file.parent.name for file in files)


def settings_class(name: str) -> type[Settings]:
    """Cheap: it loads none of the model's kernels."""
    if name not in model_names():
        raise UserError(f"There is no model called {name!r}; choose from {', '.join(model_names())}.")
    return import_module(f"paretoscope.engine.{name}.settings").SETTINGS


def name_of(settings: Settings) -> str:
    return type(settings).__module__.split(".")[2]


def model_class(name: str) -> "type[Model[Any]]":
    return import_module(f"paretoscope.engine.{name}.model").MODEL


@cache
def warm_up(name: str) -> None:
    """Load a model's kernels, compiling them if this is the first time on this machine."""
    model_class(name).warm_up()


def model_for(settings: Settings, inputs: "State | None" = None) -> "Model[Any]":
    return model_class(name_of(settings))(settings, inputs or {})
