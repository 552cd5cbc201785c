import json
from types import SimpleNamespace

import numpy as np
import pytest

from paretoscope.components.reservoir import geometry, loops, playback, trajectories, tuning
from paretoscope.engine.reservoir import responses
from tests.components.reservoir.support import PALETTE, points_of, titles

POINTS = np.arange(8.0)[:, None] * [1, 10, -100]


def ranges_of(scene):
    return np.array([scene[f"{letter}axis"]["range"] for letter in "xyz"])


def assert_just_holds(scene, points):
    ends = np.column_stack([points.min(axis=0), points.max(axis=0)])
    margins = (ranges_of(scene) - ends) * [-1, 1] / np.ptp(points, axis=0)[:, None]
    assert ((margins > 0) & (margins < 0.05)).all()


def test_the_gratings_are_named_in_the_engines_order():
    assert [f"{angle}°" for angle in responses.ORIENTATIONS] == list(loops.ORIENTATIONS)
    assert loops.GRATINGS[:3] == ["0°", "0° shifted", "45°"]
    assert len(loops.GRATINGS) == responses.GRATINGS


def test_a_loop_starts_where_the_last_ended_and_is_broken_between_showings():
    record = loops.loops_of(POINTS, stimulus=np.array([0, 0, 3, 3, 3, 0, 0, 0]))
    traces = loops.loop_traces(record, PALETTE)
    points = list(map(tuple, POINTS))
    assert points_of(traces[0]) == [*points[:2], None, *points[4:]]
    assert points_of(traces[3]) == [*points[1:5], None]
    assert points_of(traces[1]) == []
    assert [trace["name"] for trace in traces] == loops.GRATINGS
    assert [trace["line"]["color"] for trace in traces] == list(PALETTE.series)
    assert record.bounds.tolist() == [[0, 0, -700], [7, 70, 0]]


def test_a_long_trajectory_is_thinned_and_keeps_its_gratings():
    steps = np.arange(8000)
    record = loops.loops_of(steps[:, None] * np.ones(3), stimulus=steps // 1000)
    assert sum(line.shape[1] for line in record.lines) < loops.MOST_POINTS + 20
    middles = [np.nanmedian(line) for line in record.lines]
    assert middles == pytest.approx(range(500, 8000, 1000), abs=10)


@pytest.mark.parametrize("part", ["feeding", "reservoir", "readouts"])
def test_the_trajectory_is_that_of_the_chosen_circuits_part(draw, circuits, part):
    path = circuits["Chosen"].responses.trajectory(part)
    figure = draw(trajectories.trajectory, part=part)
    assert_just_holds(figure["layout"]["scene"], path.points)
    last_grating = figure["data"][path.stimulus[-1]]
    assert points_of(last_grating)[-1] == pytest.approx(path.points[-1], abs=1e-4)


def test_compared_trajectories_share_a_scale_unless_each_is_to_have_its_own(draw, circuits):
    points = [circuit.responses.trajectory("readouts").points for circuit in circuits.values()]
    shared = draw(trajectories.trajectories, part="readouts")["layout"]
    own = draw(trajectories.trajectories, part="readouts", own_scale=True)["layout"]
    for scene, own_points in zip(("scene", "scene2", "scene3", "scene4"), points, strict=True):
        assert_just_holds(shared[scene], np.concatenate(points))
        assert_just_holds(own[scene], own_points)


def test_each_circuits_loops_lie_in_the_scene_under_its_name():
    stimulus = np.zeros(8, int)
    records = {"small": loops.loops_of(POINTS, stimulus), "large": loops.loops_of(2 * POINTS, stimulus)}
    figure = trajectories.draw_trajectories(records, PALETTE)
    layout = figure["layout"]
    assert {title["text"]: title["x"] for title in layout["annotations"]} == {"small": 0.25, "large": 0.75}
    drawn = [trace for trace in figure["data"] if len(trace["x"])]
    places = [(max(trace["x"]), layout[trace["scene"]]["domain"]["x"]) for trace in drawn]
    assert places == [(7, [0, 0.5]), (14, [0.5, 1])]
    assert [trace["name"] for trace in figure["data"] if trace["showlegend"]] == loops.GRATINGS


@pytest.mark.parametrize(("duration", "frames"), [(5, 400), (50, 1000)])
def test_the_slider_the_marker_and_the_stimulus_show_the_same_steps(draw, run, circuits, duration, frames):
    view = {"if_stimulus_steps": duration, "part": "reservoir"}
    model = run.model()
    evaluator = type(model)(model.settings.replace(stimulus_steps=duration), model.inputs).evaluator
    activity = responses.Responses(evaluator, circuits["Chosen"].circuit)

    slider = json.loads(getattr(draw(playback.time_player, **view), "data-slider"))
    steps = slider["labels"]
    assert slider["values"] == list(range(frames))
    assert (steps[0], steps[-1]) == (0, len(activity.pixels) - 1)

    path = draw(playback.in_time, **view)["layout"]["meta"]["path"]
    states = [[state[letter] for letter in "xyz"] for state in path]
    np.testing.assert_allclose(states, activity.trajectory("reservoir").points[steps], atol=1e-4)

    pictures = [
        frame["z"][0].ravel() for frame in draw(playback.stimulus, **view)["layout"]["meta"]["frames"]
    ]
    np.testing.assert_allclose(pictures, activity.pixels[steps], atol=0.006)


def test_tuning_is_relative_to_each_units_strongest_response():
    shares = tuning.relative_tuning(np.array([[1, 2, 4, 0], [30, 0, 0, 15], [0, 0, 0, 0]]))
    assert shares.tolist() == [[0.25, 0.5, 1, 0], [1, 0, 0, 0.5], [0, 0, 0, 0]]


def test_tuning_has_orientations_across_and_layers_down(draw, circuits):
    figure = draw(tuning.tuning)
    (cells,) = figure["data"]
    assert list(cells["x"]) == ["0°", "45°", "90°", "135°"]
    expected = [unit / unit.max() for unit in circuits["Chosen"].responses.tuning()]
    np.testing.assert_allclose(cells["z"], expected, atol=1e-3)
    units = figure["layout"]["yaxis"]
    assert units["tickvals"] == [7.5, 23.5, 39.5]
    assert list(units["ticktext"]) == ["Input", "Hidden", "Feeding"]
    assert [shape["y0"] for shape in figure["layout"]["shapes"]] == [15.5, 31.5]


def circuit_with(base, volumes):
    """Each measure of each part has a value of its own."""
    paths = {
        part: SimpleNamespace(
            explained=base + index, dimension=base + 10 + index, separation=base + 20 + index, volume=volume
        )
        for index, (part, volume) in enumerate(
            zip(("feeding", "reservoir", "readouts"), volumes, strict=True)
        )
    }
    return SimpleNamespace(responses=SimpleNamespace(trajectory=paths.get))


def test_geometry_has_each_measure_under_its_title_and_volumes_relative_to_each_parts_largest():
    shapes = geometry.geometry_of(
        {"Top": circuit_with(0, [2, 10, 0]), "Bottom": circuit_with(100, [8, 5, 0])}
    )
    assert shapes.volume.tolist() == [[0.25, 1, 0], [1, 0.5, 0]]
    figure = geometry.draw_geometry(shapes, PALETTE)
    top = figure["data"][::2]
    bottom = figure["data"][1::2]
    assert dict(zip(titles(figure), (bars["y"].tolist() for bars in bottom), strict=True)) == {
        "Variance explained": [100, 101, 102],
        "Dimension": [110, 111, 112],
        "Separation": [120, 121, 122],
        "Volume": [1, 0.5, 0],
    }
    assert top[0]["x"] == ["Feeding", "Whole", "Readouts"]
    assert {(bars["name"], bars["marker"]["color"]) for bars in top} == {("Top", PALETTE.series[1])}
    assert {(bars["name"], bars["marker"]["color"]) for bars in bottom} == {("Bottom", PALETTE.series[0])}


def test_the_compared_circuits_differ_in_colour(draw):
    colours = {bars["name"]: bars["marker"]["color"] for bars in draw(geometry.geometry)["data"]}
    assert len(set(colours.values())) == 4
    assert colours["Chosen"] == PALETTE.accent


def test_the_stimulus_uses_the_whole_scale_of_greys(draw):
    figure = draw(playback.stimulus)
    (cells,) = figure["data"]
    pictures = np.array([frame["z"] for frame in figure["layout"]["meta"]["frames"]])
    assert (cells["zmin"], cells["zmax"]) == pytest.approx((pictures.min(), pictures.max()))


def test_the_components_are_numbered_along_x_y_and_z(draw):
    scene = draw(playback.in_time)["layout"]["scene"]
    assert [scene[f"{letter}axis"]["title"]["text"] for letter in "xyz"] == ["PC 1", "PC 2", "PC 3"]


def test_each_button_sets_the_part_that_it_names(draw):
    parts, switch = draw(trajectories.trajectories.controls_panel)
    choices = {button.children: json.loads(getattr(button, "data-choice")) for button in parts.children}
    assert {words: (choice["key"], choice["value"]) for words, choice in choices.items()} == {
        "Feeding units": ("part", "feeding"),
        "Whole reservoir": ("part", "reservoir"),
        "Readouts": ("part", "readouts"),
    }
    assert json.loads(getattr(switch, "data-choice"))["key"] == "own_scale"
