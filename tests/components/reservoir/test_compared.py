import numpy as np
import pytest

from paretoscope.components.reservoir.compared import chosen_circuit, compared_circuits
from paretoscope.components.reservoir.views import VIEWS
from paretoscope.engine.errors import UserError

RUN = {"run", "version", "state", "sampled"}
MODEL = RUN | {"frame", "if_*"}
CHOSEN = MODEL | {"row", "selected", "best_known"}
COMPARED = CHOSEN | {"page"}
WATCHED = {
    "wiring": CHOSEN,
    "audit": CHOSEN,
    "trajectory": CHOSEN | {"part"},
    "wirings": COMPARED | {"compact"},
    "information": COMPARED | {"compact"},
    "strengths": COMPARED | {"compact"},
    "graph-measures": COMPARED,
    "trajectories": COMPARED | {"part", "own_scale", "compact"},
    "in-time": CHOSEN | {"part"},
    "time-player": MODEL,
    "stimulus": MODEL,
    "tuning": CHOSEN,
    "geometry": COMPARED | {"compact"},
    "all-circuits": RUN,
    "consensus": RUN,
    "space": CHOSEN,
    "signal": RUN,
}


def test_the_chosen_circuit_is_compared_with_the_top_a_random_one_and_the_bottom(context_with, circuits):
    compared = compared_circuits(context_with())
    assert list(compared) == ["Chosen", "Top", "Random", "Bottom"]
    for name, circuit in compared.items():
        np.testing.assert_array_equal(circuit.genome, circuits[name].genome)


def test_no_circuit_is_chosen_on_the_papers_page(context_with):
    assert list(compared_circuits(context_with(page="papers"))) == ["Top", "Random", "Bottom"]


@pytest.mark.parametrize(
    ("view", "row"),
    [
        ({"row": 3}, 5),
        ({"row": 3, "if_stimulus_steps": 10}, 3),
        ({"row": 10_000, "if_stimulus_steps": 10}, 5),
        ({"if_stimulus_steps": 10}, 5),
    ],
)
def test_the_browsers_row_is_trusted_only_during_a_what_if(context_with, run, view, row):
    circuit = chosen_circuit(context_with(selected=5, **view))
    np.testing.assert_array_equal(circuit.genome, run.front().table["genome"][row])


def test_a_replay_chooses_from_its_own_generation(context_with, run):
    circuit = chosen_circuit(context_with(frame=5, selected=2))
    np.testing.assert_array_equal(circuit.genome, run.state(5)["population"]["genome"][2])


def test_a_circuit_is_analysed_once_and_again_under_a_what_if_value(context_with):
    assert chosen_circuit(context_with()) is chosen_circuit(context_with())
    assert chosen_circuit(context_with(row=7, if_leak=0.5)).evaluator.settings.leak == 0.5


@pytest.mark.parametrize("key", WATCHED)
def test_a_panel_watches_only_what_it_depends_on(context_with, registry, key):
    context = context_with()
    registry.panels[key].draw(context)
    assert context.view.read - {"theme"} == WATCHED[key]


@pytest.mark.parametrize("key", ["wirings", "information", "strengths", "geometry"])
def test_small_multiples_stand_in_two_rows_where_their_place_is_not_wide(draw, registry, key):
    def rows(**view):
        layout = draw(registry.panels[key], **view)["layout"]
        return len({tuple(axis["domain"]) for name, axis in layout.items() if name.startswith("yaxis")})

    assert (rows(), rows(compact=True)) == (1, 2)


def test_enlarged_trajectories_take_a_quarter_each(draw, registry):
    layout = draw(registry.panels["trajectories"], compact=True)["layout"]
    assert layout["scene"]["domain"] == {"x": [0, 0.5], "y": [0.5, 1]}
    assert layout["scene4"]["domain"] == {"x": [0.5, 1], "y": [0, 0.5]}


def test_link_strengths_share_one_axis(draw, registry):
    layout = draw(registry.panels["strengths"])["layout"]
    assert [layout[f"yaxis{number}"]["matches"] for number in (2, 3, 4)] == ["y"] * 3


def test_the_signal_of_another_models_run_is_refused(draw, registry):
    with pytest.raises(UserError, match="runs of the model 'reservoir'"):
        draw(registry.panels["signal"], run="gallery/exact/maj_0.1_300")


def test_panels_keep_their_keys_and_tabs_because_scenes_name_them():
    assert [panel.key for panel in VIEWS.design] == ["wiring", "audit", "trajectory", "tuning"]
    assert {tab: [panel.key for panel in panels] for tab, panels in VIEWS.tabs.items()} == {
        "Circuits": ["wirings", "information"],
        "Measures": ["strengths", "geometry", "graph-measures"],
        "Dynamics": ["trajectories", "in-time", "tuning"],
        "Population": ["all-circuits", "consensus"],
        "Set-up": ["space", "signal"],
    }


@pytest.mark.parametrize("key", ["wirings", "information", "stimulus", "tuning"])
def test_a_heat_map_has_its_first_row_at_the_top(draw, registry, key):
    layout = draw(registry.panels[key])["layout"]
    assert {axis["autorange"] for name, axis in layout.items() if name.startswith("yaxis")} == {"reversed"}
