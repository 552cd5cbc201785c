import numpy as np

from paretoscope.components.reservoir import population, signal
from paretoscope.engine.reservoir.settings import ReservoirSettings
from tests.components.reservoir.support import PALETTE, axis_of, points_of

LABELS = {"te": "Transfer entropy", "cost": "Wiring cost", "density": "Density", "modularity": "Modularity"}
FACTORS = {"te": 1, "cost": 10, "density": 100, "modularity": 1000}


def table_of(te):
    """Each measure is a multiple of te, so that a value tells its row and its column."""
    return {name: factor * np.array(te, float) for name, factor in FACTORS.items()}


def state_of(generations, population):
    count = generations * population
    history = table_of(range(count)) | {"generation": 1 + np.arange(count) // population}
    return {"history": history, "lowest": table_of([0]), "highest": table_of([count - 1])}


def test_a_long_history_is_sampled_but_its_means_are_of_all():
    tried = population.tried_circuits(state_of(generations=10, population=500))
    assert tried.count == 5000
    assert len(set(tried.sample["te"])) == population.MOST_DOTS
    assert set(tried.sample["generation"]) == set(range(1, 11))
    assert tried.first_generation["generation"].tolist() == [1] * population.MOST_FIRST_DOTS
    assert tried.means == {name: factor * 2499.5 for name, factor in FACTORS.items()}


def test_each_pair_of_measures_has_its_groups_means_and_marker_on_the_right_axes():
    figure = population.draw_tried_circuits(population.tried_circuits(state_of(2, 2)), PALETTE)
    groups = {"All": [0, 1, 2, 3], "First generation": [0, 1], "Lowest in te": [0], "Highest in te": [3]}
    marks = figure["layout"]["meta"]["marks"]
    assert len({frozenset((mark["x"], mark["y"])) for mark in marks}) == 6
    for mark in marks:
        traces = [trace for trace in figure["data"] if [trace["xaxis"], trace["yaxis"]] == mark["axes"]]
        for letter, axis in zip("xy", mark["axes"], strict=True):
            factor = FACTORS[mark[letter]]
            assert {trace["name"]: (trace[letter] / factor).tolist() for trace in traces} == groups
            assert axis_of(figure, traces[0], letter)["title"]["text"] == LABELS[mark[letter]]
            rules = [shape for shape in figure["layout"]["shapes"] if shape[f"{letter}ref"] == axis]
            assert [rule[f"{letter}0"] for rule in rules] == [1.5 * factor]


def test_the_panel_says_how_many_circuits_it_draws(draw):
    assert draw(population.all_circuits).note == "900 of 25,250 are drawn."


def hand_made_saccades():
    preview = {
        "image": np.zeros((1, 40, 60)),
        "shrink": np.array([2]),
        "corners": np.array([[[10, 40], [0, 0]]]),
        "scene": np.ones((1, 8, 8)),
        "walk": np.array([[[0, 1], [2, 5]]]),
    }
    return signal.saccades_of(preview, ReservoirSettings.parse({"side": 3, "scene_size": 8}))


def test_outlines_run_along_the_edges_of_pixels_and_the_walk_through_the_patches_centres():
    saccades = hand_made_saccades()
    scene = saccades.scene_outlines[0]
    assert [scene.min(axis=0).tolist(), scene.max(axis=0).tolist()] == [[4.5, 19.5], [8.5, 23.5]]
    assert saccades.walk.tolist() == [[1, 2], [3, 6]]
    assert saccades.patch_outline.tolist() == [[1.5, 4.5], [1.5, 7.5], [4.5, 7.5], [4.5, 4.5], [1.5, 4.5]]


def test_the_signal_has_columns_across_and_rows_down():
    figure = signal.draw_saccades(hand_made_saccades(), PALETTE)
    image, scenes, first_scene, scene, walk, patch = figure["data"]
    assert (image["z"].shape, scene["z"].shape) == ((40, 60), (8, 8))
    assert axis_of(figure, image, "x")["range"] == [-0.5, 59.5]
    assert axis_of(figure, image, "y")["range"] == [39.5, -0.5]
    assert points_of(scenes, "xy").count(None) == 2
    assert points_of(first_scene, "xy") == points_of(scenes, "xy")[:6]
    assert points_of(first_scene, "xy")[0] == (19.5, 4.5)
    assert points_of(walk, "xy") == [(2, 1), (6, 3)]
    assert points_of(patch, "xy")[0] == (4.5, 1.5)


def test_the_groups_of_circuits_differ_in_colour():
    figure = population.draw_tried_circuits(population.tried_circuits(state_of(2, 2)), PALETTE)
    assert len({trace["marker"]["color"] for trace in figure["data"]}) == 4


def test_a_photograph_is_not_drawn_as_its_negative():
    image = signal.draw_saccades(hand_made_saccades(), PALETTE)["data"][0]
    assert image["colorscale"] == [[0, "#000000"], [1, "#ffffff"]]
