from dash import html

from paretoscope.components.explore import surface_controls, weights
from paretoscope.components.explore.density import density
from tests.components.explore.support import beams, bowl, data_of, find, front_of


def menus(tree):
    """Each menu's key and what it shows at first, by its words."""
    specs = {menu.title: data_of(menu, "select") for menu in find(tree, html.Select)}
    return {words: (spec["key"], spec["fallback"]) for words, spec in specs.items()}


def switches(tree):
    buttons = [button for button in find(tree, html.Button) if button.className == "switch"]
    return [(button.children, data_of(button, "choice")) for button in buttons]


def test_the_density_menus(showing):
    assert menus(density.controls(showing(beams()))) == {
        "Across": ("density_x", "mass"),
        "Up": ("density_y", "gain"),
    }


def test_the_fronts_menus_and_switches(showing):
    controls = surface_controls.controls(showing(bowl()))
    assert menus(controls) == {"Colour": ("colour", "c"), "x": ("x", "a"), "y": ("y", "b"), "z": ("z", "c")}
    assert [(words, spec["key"], spec["fallback"]) for words, spec in switches(controls)] == [
        ("Log", "log_x", False),
        ("Log", "log_y", False),
        ("Log", "log_z", False),
        ("Dominated designs", "show_dominated", False),
        ("Excluded designs", "show_excluded", True),
        ("Knee points", "show_knees", False),
    ]


def test_a_single_objective_shows_its_dominated_designs(showing):
    controls = surface_controls.controls(showing(front_of("a", a=[1, 2])))
    assert dict(switches(controls))["Dominated designs"]["fallback"]


def test_normalising_resets_the_weights_since_their_units_change(showing):
    switch = dict(switches(weights.section(showing(beams()))))["Normalise"]
    assert switch == {"key": "normalize", "fallback": True, "also": {"weights": None, "selected": None}}
