"""The controls of the front's picture: its style, colour, axes and layers."""

from typing import Any, Literal

from dash import html

from paretoscope.components.core import keys, widgets
from paretoscope.components.core.actions import Reply, Values, action
from paretoscope.components.core.context import Context
from paretoscope.components.core.view import Key
from paretoscope.components.explore.axes import COLUMNS, FLAT, LOGS, column_labels, default_columns
from paretoscope.components.library import lookup
from paretoscope.engine.pareto.front import Front
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.studies.folder import Study

STYLE = Key[Literal["both", "points", "surface"]]("style", "both")
COLOUR = Key[str | None]("colour", None)
SHOW_DOMINATED = Key[bool | None]("show_dominated", None)
SHOW_EXCLUDED = Key[bool]("show_excluded", True)
SHOW_KNEES = Key[bool]("show_knees", False)
STYLES = {"both": "Both", "points": "Points", "surface": "Surface"}


def default_colour(context: Context) -> str:
    """A column that no axis shows by default: the model's own choice, or an objective. Else the height."""
    front = context.source.front
    on_axes = [name for name in default_columns(context) if name != FLAT]
    candidates = [context.model_views.colour, *(measure.name for measure in front.objectives)]
    spare = [name for name in candidates if name in front.table and name not in on_axes]
    return spare[0] if spare else on_axes[-1]


def chosen_colour(context: Context) -> str:
    return context.view.choice(COLOUR, context.source.front.columns, default_colour(context))


def dominated_by_default(front: Front) -> bool:
    """With one objective, the front alone is hardly a picture."""
    return len(front.objectives) == 1


def controls(context: Context) -> list[Any]:
    front = context.source.front
    return [
        widgets.row(widgets.choices("Style", STYLE, STYLES)),
        widgets.select(
            "Colour", COLOUR, column_labels(front, with_text=True), default_colour(context), "inline grow"
        ),
        *_axis_controls(context, column_labels(front)),
        *_layer_switches(context),
        *_overlay_controls(context),
    ]


def _axis_controls(context: Context, labels: dict[str, str]) -> list[html.Div]:
    rows = []
    for name, default in zip("xyz", default_columns(context), strict=True):
        options = labels | {FLAT: "None: draw it flat"} if name == "z" else labels
        menu = widgets.select(name, COLUMNS[name], options, default, "inline grow")
        rows.append(widgets.row(menu, widgets.switch("Log", LOGS[name]), css_class="apart"))
    return rows


def _layer_switches(context: Context) -> list[html.Button]:
    return [
        widgets.switch("Dominated designs", SHOW_DOMINATED, dominated_by_default(context.source.front)),
        widgets.switch("Excluded designs", SHOW_EXCLUDED),
        widgets.switch("Knee points", SHOW_KNEES),
        *(widgets.switch(words, key) for key, words in context.model_views.layers.items()),
    ]


def _overlay_controls(context: Context) -> list[Any]:
    if not context.model_class:
        return []
    workspace = context.workspace
    overlay = context.view[keys.OVERLAY]
    candidates = _runs_of_the_same_model(context)
    titles = lookup.titles(workspace, [context.view[keys.RUN], *candidates, *overlay])
    controls: list[Any] = [
        widgets.setter(
            html.Span(titles[key]),
            keys.OVERLAY.to([other for other in overlay if other != key]),
            css_class="chip",
        )
        for key in overlay
    ]
    if len(overlay) < keys.MOST_OVERLAYS:
        options = {"": "Another run…"} | {key: titles[key] for key in candidates if key not in overlay}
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
    overlay = context.view[keys.OVERLAY]
    another = values["another"]
    if not another or another in overlay:
        return Reply()
    return Reply(patch=keys.OVERLAY.to([*overlay, another]))


PARTS = (STYLE, COLOUR, SHOW_DOMINATED, SHOW_EXCLUDED, SHOW_KNEES, add_overlay)
