"""A seeded random walk over the page's own controls. `PARETOSCOPE_WALK_STEPS` makes it longer."""

import base64
import html
import json
import os
import random
import shutil
from contextlib import contextmanager
from threading import Event, Thread

import pytest

from paretoscope.components.library.uploads import add_file
from paretoscope.engine.imports.choice import Choice
from paretoscope.engine.runs.runner import evolve
from tests.components.visitor import Visitor, elements, options_of, specs
from tests.support import small_run, wait_for

STEPS = int(os.environ.get("PARETOSCOPE_WALK_STEPS", "100"))
# What a panel may say in place of its picture: each tells the user of a state that they brought about.
FAIR_MESSAGES = (
    "Every design is filtered out",
    "There is no design to pick",
    "No design has an error below",
    "This map is drawn once the run has ended",
    "This network has",
)
TABLE = "\n".join(
    ["name,kind,cost,sag,mass,stress"]
    + [f"n{n},{'abc'[n % 3]},{n * 7 % 23 + 0.5},{n * 11 % 19 + 0.25},{n * 5 % 17},{n}" for n in range(60)]
)


def click_a_point(visitor, rng):
    for figure in filter(None, (answer.get("figure") for answer in shuffled(visitor.answers.values(), rng))):
        data = [
            each for trace in figure["data"] for each in flat(trace.get("customdata")) if each is not None
        ]
        if not data:
            continue
        point = rng.choice(data)
        population = figure["layout"]["meta"].get("population")
        if isinstance(point, str):
            return visitor.set(json.loads(point)["set"])
        return visitor.set({"selected": f"{population}:{int(point)}" if population else int(point)})
    return None


def press_a_button(visitor, rng):
    buttons = visitor.controls("set")
    is_row = [element["type"] == "Tr" or "selected" in patch for element, patch in buttons]
    _, patch = rng.choices(buttons, [0.05 if each else 1 for each in is_row])[0]
    visitor.set(patch)


def pin(visitor, rng):
    for _, patch in specs(visitor.answers["details"]["children"], "set"):
        visitor.set(patch)


def switch(visitor, rng):
    _, spec = rng.choice(visitor.controls("choice"))
    value = spec.get("value", not visitor.view.get(spec["key"], spec["fallback"]))
    visitor.set((spec["also"] or {}) | {spec["key"]: None if value == spec["fallback"] else value})


def use_a_menu(visitor, rng):
    """This also overlays, and steers by a menu."""
    menu, spec = rng.choice(visitor.controls("select"))
    value = rng.choice(list(options_of(menu)))
    if "action" in spec:
        visitor.obey(spec["action"], {spec["key"]: value})
    else:
        also = (spec["alsoByOption"] or {}).get(value, {})
        visitor.set((spec["also"] or {}) | {spec["key"]: None if value == spec["fallback"] else value} | also)


def slide(visitor, rng):
    """What-if, replay and steering among them."""
    for _, spec in shuffled(visitor.controls("slider"), rng)[:1]:
        value = {spec["key"]: rng.choice(spec["values"])}
        visitor.obey(spec["action"], value) if "action" in spec else visitor.set(value)


def drag_the_weights(visitor, rng):
    objectives = visitor.answers["front"]["front"]["objectives"]
    visitor.set({"weights": [rng.random() * each["most"] for each in objectives], "selected": None})


def set_a_filter(visitor, rng):
    values = visitor.answers["details"].get("design", {}).get("values")
    if values and len(visitor.view.get("ranges", {})) < 2:
        column, value = rng.choice(sorted(values.items()))
        ends = rng.choice([("", str(value)), (str(value), "")])
        assert "error" not in visitor.obey("filter", {f"from {column}": ends[0], f"to {column}": ends[1]})
    else:
        visitor.set({"ranges": None})


def overlay_or_delete(visitor, rng):
    if visitor.view.get("overlay"):
        visitor.obey("delete", {"key": "other"})
    else:
        visitor.obey("overlay", {"another": "other"})


def reload(visitor, rng):
    visitor.open(visitor.link())


def go_back(visitor, rng):
    visitor.back()


MOVES = {
    click_a_point: 3,
    press_a_button: 3,
    pin: 1,
    switch: 4,
    use_a_menu: 4,
    slide: 4,
    drag_the_weights: 2,
    set_a_filter: 2,
    overlay_or_delete: 0.5,
    reload: 1,
    go_back: 1,
}


def flat(data):
    return [each for part in data for each in flat(part)] if isinstance(data, list) else [data]


def shuffled(items, rng):
    items = list(items)
    return rng.sample(items, len(items))


def check_that_no_panel_fails(visitor):
    assert visitor.answers["page"]["children"]["props"]["id"] != "lost"
    messages = {name: answer["message"] for name, answer in visitor.answers.items() if "message" in answer}
    assert {name: words for name, words in messages.items() if not words.startswith(FAIR_MESSAGES)} == {}


def check_that_all_name_one_design(visitor):
    design = visitor.answers["details"].get("design")
    if design is None:
        assert visitor.pick is None
        return
    if not design["isClicked"]:
        row, values = visitor.pick
        assert row == design["row"] and values.items() <= design["values"].items()
    download = visitor.act("export", {"what": "design"})["download"]
    if "cut" not in download["name"]:
        (exported,) = json.loads(base64.b64decode(download["content"]))
        assert design["values"].items() <= exported.items()
    if "table" in visitor.answers:
        lines = elements(visitor.answers["table"]["children"])
        (line,) = [each for each in lines if each["props"].get("className") == "chosen"]
        number = line["props"]["children"][0]["props"]["children"]["props"]["children"]
        assert number == ("–" if design["row"] is None else f"{design['row'] + 1:,}")
    if design["isClicked"] and (figure := visitor.answers.get("optima", {}).get("figure")):
        assert all(
            place["y"] == design["values"]["error"] for place in figure["layout"]["meta"]["path"] or []
        )


def check_that_menus_match_plots(visitor):
    def labels_in(panel):
        menus = specs(visitor.answers[panel]["children"], "select")
        return {spec["key"]: options_of(menu)[visitor.shown_by(menu, spec)] for menu, spec in menus}

    def title_of(axis):
        return html.unescape(axis["title"]["text"]).strip()

    tiles = [each for each in elements(visitor.answers["stage"]["children"]) if each["type"] == "Section"]
    for tile in tiles:
        ((menu, spec),) = specs(tile, "select")
        assert f"{visitor.shown_by(menu, spec)}-card" == tile["props"]["id"]
    if figure := visitor.answers.get("surface", {}).get("figure"):
        labels = labels_in("surface-controls")
        axes = figure["layout"].get("scene", figure["layout"])
        assert ("zaxis" in axes) == (labels["z"] != "None: draw it flat")
        assert all(title_of(axes[f"{name}axis"]) == labels[name] for name in "xyz" if f"{name}axis" in axes)
        bars = [trace.get("marker", trace).get("colorbar") for trace in figure["data"]]
        assert {title_of(bar) for bar in bars if bar} <= {labels["colour"]}
    if figure := visitor.answers.get("density", {}).get("figure"):
        labels = labels_in("density-controls")
        assert [title_of(figure["layout"][f"{name}axis"]) for name in "xy"] == list(labels.values())


def check_that_the_link_restores_the_view(visitor):
    other = Visitor(visitor.client, visitor.link())
    assert other.answers["details"].get("design") == visitor.answers["details"].get("design")
    for name, answer in visitor.answers.items():
        if "figure" in answer:
            assert other.answers[name]["figure"] == answer["figure"], name


@contextmanager
def paused(run):
    """The run is at work on a thread, and makes a generation when it is told to."""
    stop = Event()
    run.request("pause")
    thread = Thread(target=evolve, args=(run, 1), kwargs={"stop": stop})
    thread.start()
    try:
        wait_for(lambda: run.status().state == "paused")
        for _ in range(2):
            step(run)
        yield
    finally:
        stop.set()
        thread.join()


def step(run):
    before = run.manifest().generation
    run.request("step")
    wait_for(lambda: run.manifest().generation > before and run.status().state == "paused")


def walk(visitor, seed, between_steps=lambda rng: None):
    rng = random.Random(seed)
    for number in range(STEPS):
        (move,) = rng.choices(list(MOVES), MOVES.values())
        move(visitor, rng)
        between_steps(rng)
        print(number, move.__name__, visitor.link())
        check_that_no_panel_fails(visitor)
        check_that_all_name_one_design(visitor)
        check_that_menus_match_plots(visitor)
        if number % 4 == 0:
            check_that_the_link_restores_the_view(visitor)


@pytest.mark.parametrize("start", ["gallery/ageing", "exact", "reservoir", "file"])
def test_a_walk_through_finished_work(client, workspace, finished, start):
    shutil.copytree(finished.get(start, finished["paper"]).path, workspace.root / "other")
    if start == "file":
        start = add_file(workspace, TABLE.encode(), "beams.csv", choice=Choice(["cost", "sag", "mass"]))
    elif start in finished:
        shutil.copytree(finished[start].path, workspace.root / start)
    walk(Visitor(client, {"run": start}), seed=1)


@pytest.mark.parametrize("kind", ["paper", "reservoir"])
def test_a_walk_through_a_run_that_goes_on(client, workspace, finished, kind):
    shutil.copytree(finished[kind].path, workspace.root / "other")
    run = small_run(workspace.root / "live", kind, generations=10_000)
    with paused(run):
        visitor = Visitor(client, {"run": "live"})

        def sometimes_step(rng):
            if rng.random() < 0.3:
                clicked = visitor.answers["details"].get("design", {}).get("isClicked")
                step(run)
                visitor.draw(reopen=False)
                assert not clicked or visitor.answers["details"]["design"]["isClicked"]

        walk(visitor, seed=2, between_steps=sometimes_step)
