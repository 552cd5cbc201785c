"""View keys, the registry, and what panels watch."""

import pkgutil
from fnmatch import fnmatch
from importlib import import_module

import pytest
from plotly.io.json import to_json_plotly

from paretoscope import components
from paretoscope.components.core import keys, widgets
from paretoscope.components.core.actions import Action
from paretoscope.components.core.panel import Panel, region
from paretoscope.components.core.registry import Registry
from paretoscope.components.core.view import Key, View
from paretoscope.components.explore.tabs import views_of
from paretoscope.components.library.uploads import add_file
from paretoscope.components.talks import scenes
from paretoscope.engine.errors import UserError
from paretoscope.engine.imports.choice import Choice

CHANGES = [
    {"theme": "dark"},
    {"weights": [9.0, 0.001, 1.0]},
    {"rule": "chebyshev"},
    {"normalize": True},
    {"selected": 5},
    {"pins": [3]},
    {"frame": 1000},
    {"sampled": True},
    {"if_damage": 0.2},
    {"best_known": True},
    {"compact": True},
    {"where": ["connections<=20"]},
    {"critical": 0.1},
    {"x": "feasibility", "log_y": True},
    {"overlay": ["gallery/ageing-majority"]},
]


def test_a_key_gives_its_default_or_a_value_of_its_type():
    count = Key[int]("count", 3)
    assert View({})[count] == View({"count": None})[count] == 3
    assert View({"count": 7})[count] == 7
    assert count.to(7) | count.to(3) == {"count": None}
    with pytest.raises(UserError, match="'many' as 'count'"):
        View({"count": "many"})[count]


def test_a_choice_that_is_not_on_offer_is_set_aside():
    column = Key[str | None]("x", None)
    assert View({}).choice(column, ["a", "2"]) == "a"
    assert View({"x": 2}).choice(column, ["a", "2"]) == "2"  # as a typed link has it
    view = View({"x": "b"})
    assert (view.choice(column, ["a", "2"]), view.set_aside) == ("a", {"x": "b"})


def test_a_family_of_keys_is_read_and_watched_as_one():
    view = View({"if_lifespan": 50, "if_damage": 0.5, "iffy": 1})
    assert view.members(keys.WHAT_IF) == {"damage": 0.5, "lifespan": 50}
    assert view.read == {"if_*"}
    with pytest.raises(UserError, match="if_damage"):
        View({"if_damage": "0.5"}).members(keys.WHAT_IF)


@pytest.mark.parametrize(
    "make",
    [
        lambda: Key[int]("twin", 0),
        lambda: region("twin")(print),
        lambda: Action("twin", print, changes=False),
    ],
)
def test_a_repeated_name_is_an_error_and_nothing_is_added(make):
    registry = Registry()
    part = make()
    registry.add([part, part])
    with pytest.raises(ValueError, match="called 'twin'"):
        registry.add([Key[int]("other", 0), make()])
    assert "other" not in registry.keys


def test_every_part_that_is_defined_is_registered(registry):
    registered = [*registry.panels.values(), *registry.actions.values(), *registry.keys.values()]
    defined = [
        (module.name, name, value)
        for module in pkgutil.walk_packages(components.__path__, "paretoscope.components.")
        for name, value in vars(import_module(module.name)).items()
        if isinstance(value, Panel | Action | Key)
    ]
    assert len(defined) > 100
    assert [place for *place, part in defined if not any(part is known for known in registered)] == []


def test_a_panel_whose_answer_changes_watches_a_key_that_did(context_of, registry):
    def as_the_browser_sends(change):
        view = {"run": "gallery/ageing"} | change
        return view | {"row": context_of(**view).design.row}

    def answer(panel, view):
        context = context_of(**view)
        return to_json_plotly(vars(panel.answer(context))), context.view.read

    base = as_the_browser_sends({})
    context = context_of(**base)
    panels = [
        registry.panels[key]
        for key in ("front", "details", "what-if", "replay", "sampling", "chips", "standing", "gap", "stage")
    ]
    panels += [*context.model_views.design, *views_of(context).values()]
    panels += [panel.controls_panel for panel in panels if panel.controls]
    views = [as_the_browser_sends(change) for change in CHANGES]
    for panel in panels:
        before, watched = answer(panel, base)
        for view in views:
            changed = [name for name in view if view[name] != base.get(name)]
            if not any(fnmatch(name, pattern) for name in changed for pattern in watched):
                assert answer(panel, view)[0] == before, (panel.key, changed)


def test_a_drag_or_a_checkpoint_redraws_only_what_it_must(ask):
    def watched(panel):
        return set(ask(panel, run="gallery/ageing")["watch"])

    assert watched("page") == {"page", "run", "study", "visit"}
    assert not watched("stage") & {"weights", "row", "selected", "if_*", "where", "theme"}
    for panel in ("surface", "front", "circuit", "lifetime", "errors", "surface-controls", "evolve"):
        assert not watched(panel) & {"weights", "camera", "step"}, panel
    assert "row" in watched("circuit") - watched("surface")


def test_a_scene_of_a_headerless_file_opens_with_its_axes(workspace, act, ask):
    key = add_file(workspace, b"1.5 2 7\n2.5 1 3\n0.5 4 9\n", "front.txt", choice=Choice())
    view = {"run": key, "x": "2", "y": "1", "weights": [1, 0, 0]}
    act("save-scene", {"caption": "One"}, **view, theme="dark", row=1, present=True, utm_source="mail")
    saved = scenes.read(scenes.own_file(workspace)).scenes[0].view
    assert saved == view
    assert ask("surface", **saved)["figure"]["layout"]["scene"]["xaxis"]["title"]["text"] == "Column 2"


@pytest.mark.parametrize(
    ("low", "high"), [(0.001, 1), (2, 5000), (0, 10), (-1, 1), (0.25, 0.75), (1.234, 987)]
)
def test_a_sliders_steps_span_its_range(low, high):
    steps = widgets.ladder(low, high)
    assert steps == sorted(steps) and len(set(steps)) > 50
    assert (steps[0], steps[-1]) == (low, high)
