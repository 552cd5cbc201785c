from dataclasses import replace

import numpy as np
import pytest
from dash import html

from paretoscope.components.core.model_views import BENEATH
from paretoscope.components.explore import surface_controls
from paretoscope.components.explore.axes import Axis
from paretoscope.components.explore.geometry import triangulated
from paretoscope.components.explore.surface import draw_layers, surface
from paretoscope.components.explore.surface_layers import layers_of
from paretoscope.engine.pareto.front import Measure
from tests.components.explore.support import (
    AGEING,
    LIGHT,
    RESERVOIR,
    beams,
    bowl,
    find,
    front_of,
    lightness,
    line_of,
    named,
    titles,
)


def test_the_front_in_three_dimensions(showing):
    figure = surface.draw(showing(bowl())).figure
    mesh, points = figure["data"]
    for trace in (mesh, points):
        assert trace["customdata"].tolist() == [1, 2, 3, 4, 5]
        assert [trace[name][3] for name in "xyz"] == [0.3, 4, 50]
    assert mesh["intensity"].tolist() == points["marker"]["color"].tolist() == [100, 100, 0, 50, 95]
    assert titles(figure["layout"]["scene"], "xyz") == ["a", "b", "c"]
    assert figure["layout"]["meta"]["marks"] == [{"x": "a", "y": "b", "z": "c"}]


@pytest.mark.parametrize(
    ("view", "types"),
    [({"style": "points"}, ["scatter3d"]), ({"style": "surface"}, ["mesh3d"]), ({"z": ""}, ["scatter"])],
)
def test_styles_and_that_only_all_objectives_are_joined(showing, view, types):
    assert [trace["type"] for trace in surface.draw(showing(bowl(), **view)).figure["data"]] == types


def test_a_mesh_does_not_bridge_a_gap():
    a, b = np.meshgrid([0, 0.05, 0.1, 0.9, 0.95, 1], [0, 0.05, 0.1])
    front = front_of("abc", a=a.ravel(), b=b.ravel(), c=-(a + b).ravel())
    cube = [Axis(name, "", False, [0, 1]) for name in "abc"]
    mesh = triangulated(front, np.arange(18), cube)
    assert len(mesh.triangles) == 16
    assert np.ptp(a.ravel()[mesh.triangles], axis=1).max() < 0.06
    assert triangulated(front, np.arange(6), cube) is None


@pytest.mark.parametrize(("view", "shape"), [({}, "hv"), ({"x": "gain", "y": "mass"}, "vh")])
def test_a_staircase_steps_through_what_is_dominated(showing, view, shape):
    staircase, _, _ = surface.draw(showing(beams(), **view)).figure["data"]
    assert staircase["customdata"].tolist() == [3, 1, 4, 2]
    assert staircase["line"]["shape"] == shape


@pytest.mark.parametrize(("column", "high_is_light"), [("mass", False), ("gain", True), ("stress", True)])
def test_light_is_good(showing, column, high_is_light):
    marker = surface.draw(showing(beams(), colour=column)).figure["data"][1]["marker"]
    (_, low), *_, (_, high) = marker["colorscale"]
    assert (lightness(high) > lightness(low)) == high_is_light
    assert marker["colorbar"]["title"]["text"] == column


def test_the_default_colour_adds_what_the_axes_lack(showing, context_of):
    four = front_of("abcd", a=[1], b=[1], c=[1], d=[1])
    assert surface_controls.chosen_colour(showing(four)) == "d"
    assert surface_controls.chosen_colour(showing(beams(), colour="gone")) == "gain"
    assert surface_controls.chosen_colour(context_of(run=AGEING)) == "feasibility"


@pytest.mark.parametrize(
    ("view", "excluded", "dominated"),
    [
        ({}, [5], []),
        ({"show_excluded": False, "show_dominated": True}, [], [0]),
        ({"ranges": {"mass": [None, 3]}}, [2, 5], []),
        ({"ranges": {"mass": [None, 3]}, "show_dominated": True}, [0, 2, 5], []),
        ({"where": ["mass<=3"]}, [0, 2, 5], []),
    ],
)
def test_which_designs_are_grey(showing, view, excluded, dominated):
    layers = layers_of(showing(beams(), **view))
    assert layers.excluded.rows.tolist() == excluded
    assert layers.dominated.rows.tolist() == dominated


def test_knees_and_numbered_pins(showing):
    figure = surface.draw(showing(bowl(), show_knees=True, show_dominated=True, pins=[3, 99, 1])).figure
    assert named(figure, "Knee points")["customdata"].tolist() == [4]
    assert named(figure, "Dominated")["customdata"].tolist() == [0]
    assert named(figure, "Pinned")["customdata"].tolist() == [3, 1]
    assert named(figure, "Pinned")["text"] == ["1", "2"]


def test_the_camera_turns_with_a_maximised_objective(showing):
    def eye(front):
        camera = surface.draw(showing(front)).figure["layout"]["scene"]["camera"]
        return np.sign([camera["eye"][name] for name in "xyz"]).tolist()

    assert eye(bowl()) == [1, 1, 1]
    for name, expected in {"a": [-1, 1, 1], "c": [-1, -1, 1]}.items():
        objectives = tuple(Measure(other, maximise=other == name) for other in "abc")
        assert eye(replace(bowl(), objectives=objectives)) == expected


def test_the_front_fades_over_what_lies_beneath(showing):
    traces = draw_layers(layers_of(showing(bowl())), LIGHT, [{"meta": BENEATH}])["data"]
    assert [trace.get("opacity") for trace in traces] == [0.3, 0.3, None]


def test_an_overlay_has_its_own_designs_and_colour_and_takes_no_clicks(context_of):
    other = context_of(run="gallery/ageing-majority")
    figure = surface.draw(context_of(run=AGEING, overlay=["gallery/ageing-majority"])).figure
    overlay = named(figure, other.origin.title())
    np.testing.assert_array_equal(overlay["z"], other.front.table["error"][other.front.optimal])
    assert overlay["customdata"] is None
    assert overlay["marker"]["color"] == LIGHT.series[1]
    assert figure["data"][0]["marker"]["color"] == LIGHT.series[0]
    assert layers_of(context_of(run=AGEING, overlay=[RESERVOIR, "deleted"])).overlays == []


def test_the_overlay_menu_offers_other_runs_of_the_model_once(context_of):
    context = context_of(run=AGEING, overlay=["gallery/ageing-majority"])
    menu = find(surface_controls.controls(context), html.Select)[-1]
    offered = {option.value for option in menu.children}
    assert "gallery/ageing-damage-low" in offered
    assert not offered & {AGEING, RESERVOIR, "gallery/ageing-majority"}

    add = surface_controls.add_overlay.perform
    assert add(context, {"another": "new"}).patch == {"overlay": ["gallery/ageing-majority", "new"]}
    assert add(context, {"another": "gallery/ageing-majority"}).patch is None


def test_the_note(showing, context_of):
    def note(front, **view):
        return layers_of(showing(front, **view)).note

    assert note(beams()) == "4 of 5 designs are on the front."
    assert note(beams(), where=["mass>=3"]) == "2 of 3 designs within the filters are on the front."
    assert note(beams(), where=["mass>=99"]).startswith("No row is feasible.")
    assert note(bowl(), log_x=True).endswith("1 lie beyond the axes.")
    assert note(line_of(3001)).endswith("The picture is thinned; picks use all.")
    assert layers_of(context_of(run=AGEING, sampled=True)).note.startswith("Sampled scores.")
    assert layers_of(context_of(run=RESERVOIR, frame=5)).note.startswith("In generation 5, the front has")


def test_a_filter_changes_no_designs_colour(showing):
    for conditions in ([], ["mass<=2"]):
        marker = surface.draw(showing(beams(), where=conditions)).figure["data"][1]["marker"]
        assert (marker["cmin"], marker["cmax"]) == (10, 50)


def test_a_replay_keeps_the_axes_still(context_of):
    first, later = (layers_of(context_of(run=RESERVOIR, frame=frame)) for frame in (1, 51))
    assert first.axes == later.axes


def test_an_overlay_has_the_same_kind_of_scores(context_of):
    layers = layers_of(context_of(run=AGEING, overlay=["gallery/ageing-majority"], sampled=True))
    sampled = context_of(run="gallery/ageing-majority", sampled=True).front
    np.testing.assert_array_equal(layers.overlays[0].points.rows, sampled.optimal)


def test_a_huge_front_is_a_mesh_alone(showing):
    a, b = np.random.default_rng(0).random((2, 3001))
    (mesh,) = surface.draw(showing(front_of("abc", a=a, b=b, c=-a - b))).figure["data"]
    assert (mesh["type"], mesh["opacity"], mesh["showscale"]) == ("mesh3d", 1, True)


def test_three_designs_make_one_triangle_whose_hover_names_each_axis(showing):
    front = front_of("abc", a=[0.0, 1, 1], b=[1.0, 0, 1], c=[1.0, 1, 0])
    mesh, _ = surface.draw(showing(front)).figure["data"]
    assert sorted([*mesh["i"], *mesh["j"], *mesh["k"]]) == [0, 1, 2]
    assert mesh["hovertemplate"].startswith("a: %{x:,.4~g}<br>b: %{y:,.4~g}<br>c: %{z:,.4~g}")


def test_a_text_column_colours_by_its_values(showing):
    figure = surface.draw(showing(beams(), colour="material")).figure
    rows = {trace["name"]: trace["customdata"].tolist() for trace in figure["data"]}
    assert rows == {"ash": [1], "elm": [2], "fir": [3], "yew": [4], "Excluded": [5]}
    assert len({named(figure, name)["marker"]["color"] for name in ("ash", "elm", "fir", "yew")}) == 4


@pytest.mark.parametrize("count", [300, 5000, 60_000])
def test_the_surface_of_a_sampled_sphere_is_an_eighth_of_one(showing, count):
    points = np.abs(np.random.default_rng(0).normal(size=(count, 3)))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    mesh = layers_of(showing(front_of("abc", **dict(zip("abc", points.T, strict=True))))).front.boundary
    corners = np.array(mesh.vertices.coordinates).T[mesh.triangles]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    areas = np.linalg.norm(normals, axis=1) / 2
    outward = np.abs((normals * corners.mean(axis=1)).sum(axis=1)) / 2
    assert areas.sum() == pytest.approx(np.pi / 2, rel=0.15 if count < 1000 else 0.05)
    assert outward.sum() / areas.sum() > 0.98  # a fold or a spike would stand across the sphere


def test_with_one_objective_the_dominated_designs_can_be_switched_off(showing):
    front = front_of("a", a=[1.0, 2.0, 3.0], b=[5.0, 6.0, 7.0])
    assert layers_of(showing(front)).dominated.rows.tolist() == [1, 2]
    assert layers_of(showing(front, show_dominated=False)).dominated.rows.tolist() == []
