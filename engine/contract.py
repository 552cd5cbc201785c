"""Checks a model's declaration, so that a mistake in it is named at once, not halfway through a run."""

import inspect
from collections.abc import Iterator
from typing import Any

from paretoscope.engine.errors import UserError
from paretoscope.engine.model import Model
from paretoscope.engine.settings import Settings

# The commands and forms have these beside a model's settings.
RESERVED = {
    "estimate",
    "help",
    "model",
    "out",
    "preset",
    "scheduler",
    "seconds",
    "seeds",
    "workers",
    "workspace",
}
NAMING_SETTINGS = ("basic", "sizes", "steerable", "what_if", "scored_under", "study_axes")


def check(model: Any, name: str) -> None:
    """Raise TypeError for the first mistake."""
    for mistake in _mistakes(model, name):
        raise TypeError(mistake)


def _mistakes(model: Any, name: str) -> Iterator[str]:
    if not inspect.isclass(model) or not issubclass(model, Model):
        yield f"{model!r:.60} is not a subclass of paretoscope.Model"
    for attribute in ("name", "label", "settings_class"):
        if not hasattr(model, attribute):
            yield f"{model.__name__} does not declare its `{attribute}`"
    if model.name != name:
        yield f"its entry point is called {name!r}, but its `name` is {model.name!r}"
    if not name.isidentifier():
        yield "its name may have only letters, digits and underscores"
    if inspect.isabstract(model):
        yield f"{model.__name__} does not define {', '.join(sorted(model.__abstractmethods__))}"
    if not issubclass(model.settings_class, Settings):
        yield "its `settings_class` is not a subclass of paretoscope.Settings"
    yield from _mistakes_in_settings(model)
    yield from _mistakes_in_abilities(model)


def _mistakes_in_settings(model: type[Model[Any]]) -> Iterator[str]:
    visible = model.settings_class.visible()
    for name in RESERVED.intersection(visible):
        yield f"a setting may not be called {name!r}"
    for attribute in NAMING_SETTINGS:
        for name in getattr(model, attribute):
            if name not in visible:
                yield f"`{attribute}` names {name!r}, which is not one of its settings"
    cases = {"its default settings": {}, **{f"the preset {key!r}": own for key, own in model.presets.items()}}
    for case, values in cases.items():
        try:
            model.settings_class.parse(values)
        except UserError as error:
            yield f"{case} cannot be used: {error}"


def _mistakes_in_abilities(model: type[Model[Any]]) -> Iterator[str]:
    settings = model.settings_class
    if model.what_if and model.rescore is Model.rescore:
        yield "`what_if` needs a method `rescore`"
    for method in ("library_plan", "contenders", "best_known"):
        if model.has_library and getattr(model, method) is getattr(Model, method):
            yield f"`has_library` needs a method `{method}`"
    for name in model.steerable:
        if not (name in model.what_if or settings.limits(name) or settings.choices(name)):
            yield f"{name!r} is steerable, and so needs limits (ge and le) or choices"
