"""Presenter mode: tours of captioned scenes. A scene is a saved view."""

import json
from pathlib import Path
from typing import Any

from dash import html
from filelock import FileLock

from components import widgets
from components.actions import Reply, Values, action
from components.context import Context
from components.panel import Answer, region
from components.view import View, query
from engine.errors import UserError
from engine.runs import files
from engine.settings import Strict
from engine.words import counted

TOURS = Path(__file__).parent / "tours"
OWN = "mine"
MOST_SCENES, MOST_CAPTION = 200, 200
NOT_IN_A_SCENE = {
    "present",
    "tour",
    "scene",
    "theme",
    "version",
    "state",
    "row",
    "visit",
    "changes",
    "step",
    "draft",
}


class Scene(Strict):
    caption: str
    view: dict[str, Any]


class Tour(Strict):
    title: str
    scenes: list[Scene]


def _own_file(context: Context) -> Path:
    return context.workspace.root / "scenes.json"


def tour_named(context: Context, name: str) -> Tour:
    file = ({file.stem: file for file in TOURS.glob("*.json")} | {OWN: _own_file(context)}).get(name)
    if file is None:
        raise UserError(f"There is no tour called {name!r:.60}.")
    try:
        return (
            Tour.parse(json.loads(file.read_bytes())) if file.exists() else Tour(title="My scenes", scenes=[])
        )
    except (ValueError, UserError) as error:
        raise UserError(f"{file} cannot be read: {error}") from None


def scene_of(context: Context) -> tuple[Tour, Scene]:
    tour = tour_named(context, context.view.tour or "")
    if context.view.scene >= len(tour.scenes):
        raise UserError(
            f"The tour has {counted(len(tour.scenes), 'scene')}, so there is no scene "
            f"{context.view.scene + 1}."
        )
    return tour, tour.scenes[context.view.scene]


def _views(name: str, tour: Tour) -> list[dict[str, Any]]:
    return [
        scene.view | {"present": True, "tour": name, "scene": number}
        for number, scene in enumerate(tour.scenes)
    ]


@region("caption", ["present", "tour", "scene"])
def caption(context: Context) -> Answer:
    view = context.view
    leave = widgets.setter(
        "✕",
        {"present": None, "tour": None, "scene": None},
        quiet=True,
        label="Leave presenter mode (Esc)",
    )
    if not view.present:
        return Answer(children=[])
    if not view.tour:
        return Answer(children=[html.P(context.job.title() if view.page == "explore" else ""), leave])
    tour, scene = scene_of(context)
    views = _views(view.tour, tour)
    steps = [
        widgets.link(arrow, attributes={"aria-label": words}, **views[number])
        for arrow, words, number in (
            ("←", "Previous scene", view.scene - 1),
            ("→", "Next scene", view.scene + 1),
        )
        if 0 <= number < len(views)
    ]
    children = [html.P(scene.caption), html.Small(f"{view.scene + 1} / {len(views)}"), *steps, leave]
    return Answer(children=children, extra={"scenes": [query(**view) for view in views]})


def dialog() -> html.Dialog:
    heading = widgets.row(
        html.H2("Present"), widgets.button("Close", quiet=True, data={"close": ""}), look="apart"
    )
    return html.Dialog(html.Div([heading, tour_list.slot(className="stack")], className="stack"), id="tours")


@region("tour-list", ["changes"])
def tour_list(context: Context) -> list[Any]:
    def listed(words: Any, *buttons: Any) -> html.Div:
        return html.Div([html.Span(words), widgets.row(*buttons)], className="listed")

    lines = [
        listed("This view, in large type", widgets.setter("Present", {"present": True}, data={"close": ""}))
    ]
    for name in [*sorted(file.stem for file in TOURS.glob("*.json")), OWN]:
        tour = tour_named(context, name)
        if views := _views(name, tour):
            lines.append(
                listed(
                    [tour.title, html.Small(f" {counted(len(views), 'scene')}")],
                    widgets.link("Start", **views[0]),
                )
            )
    for number, (scene, view) in enumerate(zip(tour.scenes, views, strict=True)):
        up = widgets.action("Move up", "edit-scenes", {"raise": number}, quiet=True) if number else None
        lines.append(
            listed(
                html.Small(f"{number + 1}. {scene.caption}"),
                up,
                widgets.action("Remove", "edit-scenes", {"remove": number}, quiet=True),
                widgets.link("Show", "button quiet", **view),
            )
        )
    saver = [
        widgets.field("", "caption", placeholder="A caption for this view", help="Caption"),
        widgets.action("Save as a scene", "edit-scenes", primary=True),
    ]
    return [
        *lines,
        widgets.form(saver, "listed changes", key=str(len(views))),
        widgets.hint("Step with the arrow keys or a clicker. Esc leaves presenter mode."),
    ]


@action("edit-scenes")
def edit_scenes(context: Context, values: Values) -> Reply:
    """Remove a scene, move one up, or else add the present view."""
    file = _own_file(context)
    with FileLock(file.with_name(".scenes.lock")):
        tour = tour_named(context, OWN)
        scenes = list(tour.scenes)
        if "remove" in values:
            del scenes[values["remove"]]
        elif "raise" in values:
            scenes.insert(values["raise"] - 1, scenes.pop(values["raise"]))
        else:
            scenes.append(_new_scene(context.view, str(values["caption"]).strip()))
        if len(scenes) > MOST_SCENES:
            raise UserError(f"A tour can have at most {MOST_SCENES} scenes.")
        files.write_text(file, Tour(title=tour.title, scenes=scenes).model_dump_json(indent=1))
    return Reply()


def _new_scene(view: View, words: str) -> Scene:
    if not 0 < len(words) <= MOST_CAPTION:
        raise UserError(f"A scene needs a caption of 1 to {MOST_CAPTION} characters.")
    return Scene(
        caption=words, view=view.model_dump(mode="json", exclude_defaults=True, exclude=NOT_IN_A_SCENE)
    )
