"""Presenter mode, and the dialog that lists the tours and edits the user's own."""

import secrets
from pathlib import Path
from typing import Any

from dash import html

from paretoscope.components.core import keys, widgets
from paretoscope.components.core.actions import Reply, Values, action
from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import Answer, region
from paretoscope.components.core.view import Key, Patch, cleared
from paretoscope.components.talks import scenes
from paretoscope.components.talks.scenes import Scene, Tour
from paretoscope.engine.errors import UserError
from paretoscope.engine.words import counted

TOURS = Path(__file__).parent / "tours"
OWN = "mine"
MOST_CAPTION = 200
TOUR = Key[str]("tour", "")
SCENE = Key[keys.Index]("scene", 0)
PRESENTING = (keys.PRESENT, TOUR, SCENE)


def _tour_files(context: Context) -> dict[str, Path]:
    bundled = {file.stem: file for file in sorted(TOURS.glob("*.json"))}
    return bundled | {OWN: scenes.own_file(context.workspace)}


def tour_named(context: Context, name: str) -> Tour:
    file = _tour_files(context).get(name)
    if file is None:
        raise UserError(f"There is no tour called {name!r:.60}.")
    return scenes.read(file)


def require_scene(context: Context) -> None:
    """Raise if the view names a scene that does not exist."""
    if not context.view[TOUR]:
        return
    count = len(tour_named(context, context.view[TOUR]).scenes)
    if context.view[SCENE] >= count:
        raise UserError(
            f"The tour has {counted(count, 'scene')}, so there is no scene {context.view[SCENE] + 1}."
        )


def _views(name: str, tour: Tour) -> list[Patch]:
    presenting = keys.PRESENT.to(True) | TOUR.to(name)
    return [scene.view | presenting | SCENE.to(number) for number, scene in enumerate(tour.scenes)]


@region("caption")
def caption(context: Context) -> Answer:
    view = context.view
    if not view[keys.PRESENT]:
        return Answer(children=[])
    leave = widgets.setter("✕", cleared(*PRESENTING), quiet=True, label="Leave presenter mode (Esc)")
    if not view[TOUR]:
        title = context.origin.title() if view[keys.PAGE] == "explore" else ""
        return Answer(children=[html.P(title), leave])
    require_scene(context)
    tour = tour_named(context, view[TOUR])
    views = _views(view[TOUR], tour)
    number = view[SCENE]
    children: list[Any] = [html.P(tour.scenes[number].caption), html.Small(f"{number + 1} / {len(views)}")]
    for arrow, words, other in (("←", "Previous scene", number - 1), ("→", "Next scene", number + 1)):
        if 0 <= other < len(views):
            children.append(widgets.link(arrow, views[other], **{"aria-label": words}))
    return Answer(children=[*children, leave], extra={"scenes": views})


def dialog() -> html.Dialog:
    return widgets.dialog("Present", "tours", tour_list.slot(className="stack"))


def _listed(words: Any, *buttons: Any, **attributes: Any) -> html.Div:
    return html.Div([html.Span(words), widgets.row(*buttons)], className="listed", **attributes)


@region("tour-list")
def tour_list(context: Context) -> list[Any]:
    lines: list[Any] = [
        _listed(
            "This view, in large type", widgets.setter("Present", keys.PRESENT.to(True), data={"close": ""})
        )
    ]
    for name in _tour_files(context):
        try:
            lines += _tour_lines(name, tour_named(context, name))
        except UserError as error:
            words = f"{error} If you save a scene, that file is kept under another name."
            lines.append(html.P(words, className="complaint"))
    saver = [
        widgets.field("", "caption", placeholder="A caption for this view", help="Caption"),
        widgets.action("Save as a scene", "save-scene", primary=True),
    ]
    return [
        *lines,
        widgets.form(saver, "listed changes", key=str(len(lines))),
        widgets.hint("Step with the arrow keys or a clicker. Esc leaves presenter mode."),
    ]


def _tour_lines(name: str, tour: Tour) -> list[html.Div]:
    """A line that starts the tour, and for the user's own a line for each scene."""
    views = _views(name, tour)
    if not views:
        return []
    size = html.Small(f" {counted(len(views), 'scene')}")
    lines = [_listed([tour.title, size], widgets.link("Start", views[0]))]
    for number, scene in enumerate(tour.scenes if name == OWN else []):
        move = {"scene": scene.id, "before": tour.scenes[number - 1].id}
        lines.append(
            _listed(
                html.Small(f"{number + 1}. {scene.caption}"),
                widgets.action("Move up", "move-scene", move, quiet=True) if number else None,
                widgets.action("Remove", "remove-scene", {"scene": scene.id}, quiet=True),
                widgets.link("Show", views[number], "button quiet"),
                key=scene.id,
            )
        )
    return lines


def _place_of(identity: str | None, own: list[Scene]) -> int | None:
    return next((place for place, scene in enumerate(own) if scene.id == identity), None)


@action("save-scene")
def save_scene(context: Context, values: Values) -> Reply:
    words = str(values["caption"]).strip()
    if not 0 < len(words) <= MOST_CAPTION:
        raise UserError(f"A scene needs a caption of 1 to {MOST_CAPTION} characters.")
    kept = (key for key in context.registry.keys.values() if key.is_shared and key not in PRESENTING)
    view = context.view.values_of(kept)
    file = scenes.own_file(context.workspace)
    damaged = scenes.set_aside_if_damaged(file)
    with scenes.editing(file) as own:
        own.append(Scene(caption=words, view=view, id=secrets.token_hex(4)))
    return Reply(notice=f"The file that could not be read is kept as {damaged.name}." if damaged else None)


@action("move-scene")
def move_scene(context: Context, values: Values) -> Reply:
    """Put a scene before the one that stood above it on the user's screen."""
    with scenes.editing(scenes.own_file(context.workspace)) as own:
        place = _place_of(values["scene"], own)
        target = _place_of(values["before"], own)
        if place is None or target is None:
            return Reply(notice="The scenes were changed in another tab. Nothing was moved.")
        if target < place:
            own.insert(target, own.pop(place))
    return Reply()


@action("remove-scene")
def remove_scene(context: Context, values: Values) -> Reply:
    with scenes.editing(scenes.own_file(context.workspace)) as own:
        place = _place_of(values["scene"], own)
        if place is None:
            return Reply(notice="That scene has been removed already.")
        scene = own.pop(place)
    return Reply(
        notice=f"Removed “{scene.caption}”.",
        undo=("restore-scene", {"scene": scene.model_dump(mode="json"), "place": place}),
    )


@action("restore-scene")
def restore_scene(context: Context, values: Values) -> Reply:
    scene = Scene.parse(values["scene"])
    with scenes.editing(scenes.own_file(context.workspace)) as own:
        if _place_of(scene.id, own) is None:
            own.insert(values["place"], scene)
    return Reply(notice=f"Restored “{scene.caption}”.")


PARTS = (TOUR, SCENE, caption, tour_list, save_scene, move_scene, remove_scene, restore_scene)
