"""Finds the models by their entry points. Each is loaded when it is first wanted, and fails alone."""

import logging
import tomllib
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, TypeVar

from paretoscope.engine.errors import UserError, explain
from paretoscope.engine.importing import IMPORT_LOCK

if TYPE_CHECKING:
    from paretoscope.engine.model import Model
    from paretoscope.engine.settings import Settings

GROUP = "paretoscope.models"
PROJECT_FILE = Path(__file__).parents[1] / "pyproject.toml"  # only a clone has it
ModelClass = TypeVar("ModelClass", bound="type[Model[Any]]")

_registered: "dict[str, type[Model[Any]]]" = {}
log = logging.getLogger(__name__)


@cache
def _installed() -> dict[str, str]:
    """Each model's "module:Class" by its name. Ours come first, and keep their names."""
    points = sorted((point.name, point.value) for point in entry_points(group=GROUP))
    ours = {name: target for name, target in points if target.startswith("paretoscope.")}
    if PROJECT_FILE.exists():
        ours = tomllib.loads(PROJECT_FILE.read_text("utf-8"))["project"]["entry-points"][GROUP]
    return ours | {name: target for name, target in points if name not in ours}


def model_names() -> list[str]:
    """The installed models, which any process can load. This loads none of them."""
    return list(_installed())


def register(model: ModelClass) -> ModelClass:
    """Make a model that is not installed, such as one in a notebook, known to this process."""
    name = getattr(model, "name", "")
    if name in _installed():
        raise UserError(f"A model called {name!r} is installed. Give this one another `name`.")
    try:
        _check(model, name)
    except TypeError as error:
        raise UserError(f"The model cannot be registered: {error}.") from None
    _registered[name] = model
    return model


def model_class(name: str) -> "type[Model[Any]]":
    if name in _registered:
        return _registered[name]
    if name not in _installed():
        known = ", ".join([*_installed(), *_registered])
        raise UserError(f"There is no model called {name!r:.60} here. There are: {known}.")
    loaded = _load(name)
    if isinstance(loaded, str):
        raise UserError(loaded)
    return loaded


@cache
def _load(name: str) -> "type[Model[Any]] | str":
    """The class, or why it cannot be had."""
    target = _installed()[name]
    try:
        with IMPORT_LOCK:
            model = resolve_name(target)
        _check(model, name)
    except (Exception, SystemExit) as error:
        return f"The model {name!r} ({target}) cannot be loaded. {explain(error)}"
    return model


def _check(model: Any, name: str) -> None:
    with IMPORT_LOCK:
        from paretoscope.engine import contract  # `--help` does without NumPy

    contract.check(model, name)


@cache
def working_models() -> "dict[str, type[Model[Any]]]":
    """The installed models by name. Those that cannot be loaded are left out, with a warning."""
    models = {}
    for name in model_names():
        try:
            models[name] = model_class(name)
        except UserError as error:
            log.warning("%s", error)
    return models


def known_models() -> "list[type[Model[Any]]]":
    """Those that are installed and work, and those that are registered."""
    return [*working_models().values(), *_registered.values()]


def model_of(settings: "Settings") -> "type[Model[Any]]":
    """The model of a settings class, or else of its nearest base class."""
    for settings_class in type(settings).__mro__:
        for name in (*_registered, *_installed()):
            model = _registered.get(name) or _load(name)
            if not isinstance(model, str) and model.settings_class is settings_class:
                return model
    broken = [reason for reason in map(_load, _installed()) if isinstance(reason, str)]
    advice = "Install its model with an entry point, or pass the model to paretoscope.register."
    raise UserError(" ".join([f"No model has the settings {type(settings).__name__}.", advice, *broken]))


@cache
def warm_up(name: str) -> None:
    """Load a model's kernels, compiling them if this is the first time on this machine."""
    model_class(name).warm_up()


def model_for(settings: "Settings") -> "Model[Any]":
    """The model under these settings, without inputs."""
    return model_of(settings)(settings)
