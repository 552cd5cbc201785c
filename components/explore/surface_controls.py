"""The controls above the front: its style, colour, axes and layers."""

from typing import Any, Literal

from paretoscope.components.core import keys, widgets
from paretoscope.components.core.actions import Reply, Values, action
from paretoscope.components.core.context import Context
from paretoscope.components.core.view import Key
from paretoscope.components.explore import axes as axes_
from paretoscope.components.explore.axes import FLAT
from paretoscope.components.library import lookup
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.studies.folder import Study

STYLE = Key[Literal["both", "points", "surface"]]("style", "both")
COLOUR = Key[str]("colour", "")
SHOW_DOMINATED = Key[bool | None]("show_dominated", None)
SHOW_EXCLUDED = Key[bool]("show_excluded", True)
SHOW_KNEES = Key[bool]("show_knees", False)
STYLES = {"both": "Both", "points": "Points", "surface": "Surface"}


def default_colour(context: Context) -> str:
    front, columns = context.source.front, [name for name in axes_.default_columns(context) if name]
    spare = [measure.name for measure in front.objectives if measure.name not in columns]
    own = context.model_views.colour
    return own if own in front.table and own not in columns else spare[0] if spare else columns[-1]


def controls(context: Context) -> list[Any]:
    front = context.source.front
    names = {name: front.measure(name).label for name in front.numeric_columns}
    menus = []
    for key, default in zip("xyz", axes_.default_columns(context), strict=True):
        options = names | ({FLAT: "None: draw it flat"} if key == "z" else {})
        menus.append(
            widgets.row(
                widgets.select(key, axes_.COLUMNS[key], options, default, "inline grow"),
                widgets.switch("Log", axes_.LOGS[key]),
                css_class="apart",
            )
        )
    own = [widgets.switch(words, key) for key, words in context.model_views.layers.items()]
    layers = [
        widgets.switch("Dominated designs", SHOW_DOMINATED, len(front.objectives) == 1),
        widgets.switch("Excluded designs", SHOW_EXCLUDED),
        widgets.switch("Knee points", SHOW_KNEES),
        *own,
        *_overlay_controls(context),
    ]
    groups = [
        widgets.choices("Style", STYLE, STYLES),
        widgets.select("Colour", COLOUR, names, default_colour(context)),
        widgets.menu("Axes ▾", menus),
        widgets.menu("Layers ▾", layers),
    ]
    return [widgets.row(*groups, css_class="offstage")]


def _overlay_controls(context: Context) -> list[Any]:
    if not context.model_class:
        return []
    workspace = context.workspace
    overlay = context.view[keys.OVERLAY]
    controls: list[Any] = [
        widgets.setter(f"✕ {title}", keys.OVERLAY.to([other for other in overlay if other != key]))
        for key, title in lookup.titles(workspace, overlay).items()
    ]
    if len(overlay) < keys.MOST_OVERLAYS:
        others = [key for key in _runs_of_the_same_model(context) if key not in overlay]
        options = {"": "Another run…"} | lookup.titles(workspace, others)
        controls.append(widgets.action_select("Overlay", "overlay", "another", options, "", "inline grow"))
    return controls


def _runs_of_the_same_model(context: Context) -> list[str]:
    """In the workspace, and in the study that the run on show is part of."""
    workspace = context.workspace
    own = context.view[keys.RUN]
    candidates = workspace.keys(Run.is_at)
    if Study.is_at(study := context.run.path.parent):
        study_key = own.rpartition("/")[0]
        candidates += [f"{study_key}/{path.name}" for path in sorted(study.iterdir()) if Run.is_at(path)]
    model = lookup.model_of(workspace, own)
    return [key for key in candidates if key != own and lookup.model_of(workspace, key) == model]


@action("overlay", changes=False)
def add_overlay(context: Context, values: Values) -> Reply:
    if not values["another"]:
        return Reply()
    return Reply(patch=keys.OVERLAY.to([*context.view[keys.OVERLAY], values["another"]]))


PARTS = (STYLE, COLOUR, SHOW_DOMINATED, SHOW_EXCLUDED, SHOW_KNEES, add_overlay)
