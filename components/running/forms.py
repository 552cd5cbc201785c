"""Forms that derive from a model's settings."""

from collections.abc import Iterable
from typing import Any

from dash import html

from paretoscope.components.core import keys, widgets
from paretoscope.components.core.actions import Values
from paretoscope.components.core.context import Context
from paretoscope.components.core.view import Patch
from paretoscope.engine import catalogue
from paretoscope.engine.errors import SettingsError
from paretoscope.engine.model import Model
from paretoscope.engine.settings import Settings
from paretoscope.engine.workspace import Workspace


def model_menu(
    context: Context, preferred: type[Model[Any]] | None, also: Patch
) -> tuple[type[Model[Any]], html.Label]:
    """The model that a form is for, and its menu. A job can run only those that are installed."""
    models = catalogue.working_models()
    default = preferred.name if preferred and preferred.name in models else next(iter(models))
    labels = {name: model.label for name, model in models.items()}
    menu = widgets.select("Model", keys.MODEL, labels, default, css_class="", also=also)
    return models[context.view.choice(keys.MODEL, models, default)], menu


def as_text(value: Any) -> str:
    return ",".join(value) if isinstance(value, tuple) else str(value)


def as_control_value(value: Any) -> Any:
    """A number for a slider, and text for a menu."""
    return value if type(value) in (int, float) else as_text(value)


def options_for(settings: type[Settings], name: str, workspace: Workspace) -> dict[str, str] | None:
    """The choices of a setting that has a fixed few."""
    if name in settings.folder_settings():
        return {"": "Bundled"} | {folder: folder for folder in workspace.input_folders(name)}
    return {value: value.replace(",", " + ") for value in settings.choices(name)} or None


def typed_in(context: Context, form: str) -> dict[str, str]:
    """By field. A form is not drawn again for what is typed in it."""
    return context.unwatched().view[keys.TYPED].get(form, {})


def fields(
    model: type[Model[Any]],
    values: Settings,
    names: Iterable[str],
    workspace: Workspace,
    typed: dict[str, str] | None = None,
) -> html.Div:
    typed = typed or {}
    return widgets.grid([_field(values, name, name in model.basic, workspace, typed) for name in names])


def _field(
    values: Settings, name: str, is_basic: bool, workspace: Workspace, typed: dict[str, str]
) -> html.Label:
    """A default may depend on other settings, so its box stays empty and shows it in grey."""
    settings = type(values)
    value = getattr(values, name)
    options = options_for(settings, name, workspace)
    is_filled = options or is_basic or name in values.model_fields_set
    return widgets.field(
        settings.title_of(name),
        name,
        typed.get(name, as_text(value) if is_filled else ""),
        options,
        help=settings.model_fields[name].description or "",
        css_class="wide" if isinstance(value, tuple) else "",
        placeholder=as_text(value),
    )


def more_settings(boxes: html.Div) -> html.Details:
    return html.Details([html.Summary("More settings"), boxes], className="more")


def typed_settings(settings: type[Settings], values: Values, workspace: Workspace) -> dict[str, Any]:
    """The settings among a form's values. An empty box means the default; folders are the workspace's."""
    given = {name: text for name in settings.visible() if (text := str(values.get(name, "")).strip())}
    for name in given.keys() & settings.folder_settings():
        folders = workspace.input_folders(name)
        if given[name] not in folders:
            raise SettingsError({name: f"There is no folder {given[name]!r:.60} in {workspace.root / name}."})
        given[name] = str(folders[given[name]])
    return given
