"""The controls above the front: its style, colour, axes and layers."""

from typing import Any

from paretoscope.components.core import widgets
from paretoscope.components.core.actions import Reply, Values, action
from paretoscope.components.core.context import Context
from paretoscope.components.core.model_views import views_of
from paretoscope.components.core.view import MOST_OVERLAYS
from paretoscope.components.explore import axes as axes_
from paretoscope.components.explore.axes import FLAT
from paretoscope.components.library import listing as library
from paretoscope.engine.errors import UserError
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.studies.folder import Study

STYLES = {"both": "Both", "points": "Points", "surface": "Surface"}


def default_colour(context: Context) -> str:
    front, columns = context.front, [name for name in axes_.default_columns(context) if name]
    spare = [measure.name for measure in front.objectives if measure.name not in columns]
    own = views_of(context.model_name).colour
    return own if own in front.table and own not in columns else spare[0] if spare else columns[-1]


def controls(context: Context) -> list[Any]:
    try:
        front = context.front
    except UserError:  # no generation yet
        return []
    names = {name: front.measure(name).label for name in front.numeric_columns}
    menus = []
    for key, default in zip("xyz", axes_.default_columns(context), strict=True):
        options = names | ({FLAT: "None: draw it flat"} if key == "z" else {})
        menus.append(
            widgets.row(
                widgets.select(key, key, options, default, "inline grow"),
                widgets.switch("Log", f"log_{key}"),
                css_class="apart",
            )
        )
    own = [
        widgets.switch(words, key, default)
        for key, (words, default) in views_of(context.model_name).switches.items()
    ]
    layers = [
        widgets.switch("Dominated designs", "show_dominated"),
        widgets.switch("Excluded designs", "show_excluded", True),
        widgets.switch("Knee points", "show_knees"),
        *own,
        *_overlay_controls(context),
    ]
    groups = [
        widgets.choices("Style", "style", STYLES),
        widgets.select("Colour", "colour", names, default_colour(context)),
        widgets.menu("Axes ▾", menus),
        widgets.menu("Layers ▾", layers),
    ]
    return [widgets.row(*groups, css_class="offstage")]


def _overlay_controls(context: Context) -> list[Any]:
    workspace, overlay = context.workspace, context.view.overlay
    if not context.model_name:
        return []
    keys = workspace.keys(Run.is_at)
    if Study.is_at(study := context.job.path.parent):
        keys += [
            f"{(context.view.run or '').rpartition('/')[0]}/{path.name}"
            for path in sorted(study.iterdir())
            if Run.is_at(path)
        ]
    keys = [
        key
        for key in keys
        if key not in (context.view.run, *overlay) and library.model_of(workspace, key) == context.model_name
    ]
    removers = [
        widgets.setter(f"✕ {title}", {"overlay": [other for other in overlay if other != key] or None})
        for key, title in library.titles(workspace, overlay).items()
    ]
    adder = widgets.select(
        "Overlay",
        "another",
        {"": "Another run…"} | library.titles(workspace, keys),
        css_class="inline grow",
        action="overlay",
    )
    return [*removers, adder if len(overlay) < MOST_OVERLAYS else None]


@action("overlay", changes=False)
def add_overlay(context: Context, values: Values) -> Reply:
    return Reply(patch={"overlay": [*context.view.overlay, values["another"]]} if values["another"] else None)
