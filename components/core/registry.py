"""The panels, actions and view keys of one dashboard, by name."""

import logging
from collections.abc import Iterable
from pkgutil import resolve_name
from typing import Any

from paretoscope.components.core.actions import Action
from paretoscope.components.core.model_views import ModelViews, Part
from paretoscope.components.core.panel import Panel
from paretoscope.components.core.view import Key
from paretoscope.engine.errors import explain
from paretoscope.engine.importing import IMPORT_LOCK
from paretoscope.engine.model import Model

log = logging.getLogger(__name__)


class Registry:
    def __init__(self) -> None:
        self.panels: dict[str, Panel] = {}
        self.actions: dict[str, Action] = {}
        self.keys: dict[str, Key[Any]] = {}
        self._views: dict[str, ModelViews] = {}

    def add(self, parts: Iterable[Part]) -> None:
        """All of them, or none if a name is taken by another part."""
        panels = dict(self.panels)
        actions = dict(self.actions)
        keys = dict(self.keys)
        for part in parts:
            if isinstance(part, Panel):
                for panel in filter(None, (part, part.controls_panel)):
                    _enter(panels, panel.key, panel)
            elif isinstance(part, Action):
                _enter(actions, part.key, part)
            else:
                _enter(keys, part.name, part)
        self.panels = panels
        self.actions = actions
        self.keys = keys

    def add_views_of(self, model: type[Model[Any]]) -> None:
        """A model whose own views are broken keeps the generic ones."""
        if not model.views:
            return
        try:
            with IMPORT_LOCK:
                views: ModelViews = resolve_name(model.views)
            self.add(views.all_parts())
        except (Exception, SystemExit) as error:
            log.warning("The views of %r (%s) cannot be used. %s", model.name, model.views, explain(error))
        else:
            self._views[model.name] = views

    def views_of(self, model: type[Model[Any]] | None) -> ModelViews:
        return self._views.get(model.name, ModelViews()) if model else ModelViews()

    def scopes(self) -> dict[str, str]:
        """For `assets/view.js`."""
        return {name: key.scope for name, key in self.keys.items()}


def _enter(parts: dict[str, Any], name: str, part: Part) -> None:
    if parts.setdefault(name, part) is not part:
        raise ValueError(f"There are two of the kind {type(part).__name__} called {name!r}.")
