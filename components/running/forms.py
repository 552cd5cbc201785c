"""Forms that derive from a model's settings."""

from collections.abc import Iterable
from typing import Any, Literal, get_args, get_origin

from dash import html

from paretoscope.components.core import widgets
from paretoscope.components.core.actions import Values
from paretoscope.engine import catalogue
from paretoscope.engine.errors import SettingsError
from paretoscope.engine.settings import Settings
from paretoscope.engine.workspace import Workspace


def model_menu(key: str, fallback: str, **behaviour: Any) -> html.Label:
    labels = {name: catalogue.settings_class(name).label for name in catalogue.model_names()}
    return widgets.select("Model", key, labels, fallback, css_class="", **behaviour)


def as_text(value: Any) -> str:
    return ",".join(value) if isinstance(value, tuple) else str(value)


def short_title(settings: type[Settings], name: str) -> str:
    """A setting's symbol, or else the last word of its title."""
    return (settings.model_fields[name].title or name).split()[-1]


def options_for(settings: type[Settings], name: str, workspace: Workspace) -> dict[str, str] | None:
    """The choices of a setting that has a fixed few."""
    field = settings.model_fields[name]
    if name in settings.folder_settings():
        return {"": "Bundled"} | {folder: folder for folder in workspace.input_folders(name)}
    if get_origin(field.annotation) is Literal:
        return {value: value for value in get_args(field.annotation)}
    if isinstance(field.default, tuple) and name in settings.study_axes:
        return {value: value.replace(",", " + ") for value in settings.study_axes[name]}
    return None


def fields(values: Settings, names: Iterable[str], workspace: Workspace) -> html.Div:
    settings, boxes = type(values), []
    for name in names:
        field, value = settings.model_fields[name], getattr(values, name)
        css_class = "wide" if isinstance(value, tuple) else ""
        options = options_for(settings, name, workspace)
        # A default may depend on other settings, so its box stays empty and shows it in grey.
        given = bool(options) or name in values.model_fields_set or name in settings.basic
        text = {} if options else {"placeholder": as_text(value)}
        boxes.append(
            widgets.field(
                field.title or name,
                name,
                as_text(value) if given else "",
                options,
                field.description or "",
                css_class,
                **text,
            )
        )
    return widgets.grid(boxes)


def typed_settings(settings: type[Settings], values: Values, workspace: Workspace) -> dict[str, Any]:
    """The settings among a form's values. An empty box means the default; folders are the workspace's."""
    given = {name: text for name in settings.visible() if (text := str(values.get(name, "")).strip())}
    for name in given.keys() & settings.folder_settings():
        folders = workspace.input_folders(name)
        if given[name] not in folders:
            raise SettingsError({name: f"There is no folder {given[name]!r:.60} in {workspace.root / name}."})
        given[name] = str(folders[given[name]])
    return given
