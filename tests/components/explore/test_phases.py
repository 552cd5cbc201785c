from dataclasses import replace

import numpy as np
import pytest

from paretoscope.components.explore.phases import BORDER, CORNERS, diagram_of, draw_diagram, triangle
from paretoscope.components.explore.reach import reach, reach_of
from paretoscope.engine.errors import UserError
from tests.components.explore.support import LIGHT, beams, bowl, front_of, named, titles


@pytest.mark.parametrize("normalize", [True, False])
def test_each_regions_design_is_what_the_sliders_pick_there(showing, normalize):
    context = showing(bowl(), normalize=normalize)
    regions = diagram_of(context).regions
    assert set(regions) == {1, 2, 3, 4}
    for row, corners in regions.items():
        weights = corners.mean(axis=0) * context.weight_limits
        assert showing(bowl(), normalize=normalize, weights=weights.tolist()).design.row == row


def test_shades_follow_the_first_objective(showing):
    assert diagram_of(showing(bowl())).shades == {1: 39, 2: 0, 3: 0, 4: 28}


def test_a_jump_is_the_largest_change_across_a_border(showing):
    # The knee, at (0.3, 0.4, 0.5), borders on each of the three extremes.
    jumps = diagram_of(showing(bowl())).jumps
    assert sorted(jumps) == pytest.approx([0.6, 0.7, 0.7])


def test_a_corner_bears_the_name_of_the_objective_that_wins_there(showing):
    front = front_of("abc", a=[0.0, 1, 0.8], b=[1.0, 0, 1], c=[1.0, 1, 0])
    figure = triangle.draw(showing(front)).figure
    top, left, right = figure["layout"]["annotations"]
    assert [top["text"], left["text"], right["text"]] == ["Only a", "Only b", "Only c"]
    assert [top["x"], left["x"], right["x"]] == [0.5, 0, 1]
    regions = [trace for trace in figure["data"] if "fillcolor" in trace]
    highest = max(regions, key=lambda region: np.nanmax(region["y"]))
    assert highest["fillcolor"] == LIGHT.shade(39.5 / 40)


def test_the_note_warns_when_the_sliders_choose_otherwise(showing):
    assert "Chebyshev" in triangle.draw(showing(bowl(), rule="chebyshev")).note
    assert "Chebyshev" not in triangle.draw(showing(bowl())).note


def test_two_objectives_have_no_triangle(showing):
    with pytest.raises(UserError, match="three objectives"):
        diagram_of(showing(beams()))


def test_a_design_in_a_hollow_is_out_of_reach_and_grey(showing):
    found = reach_of(showing(bowl()))
    assert found.winners.drawn.rows.tolist() == [1, 2, 3, 4]
    assert found.out_of_reach.drawn.rows.tolist() == [5]

    figure = reach.draw(showing(bowl())).figure
    assert named(figure, "Out of reach: 1")["marker"]["color"] == LIGHT.faint
    assert named(figure, "Can win: 4")["marker"]["color"] == LIGHT.series[0]
    assert titles(figure["layout"]) == ["a", "c"]
    assert titles(reach.draw(showing(bowl(), z="")).figure["layout"]) == ["a", "b"]


def test_larger_jumps_get_thicker_borders(showing):
    diagram = replace(diagram_of(showing(bowl())), jumps=np.array([0.05, 0.15, 0.3]))
    traces = draw_diagram(diagram, LIGHT).figure["data"]
    borders = [trace for trace in traces if trace.get("line", {}).get("color") == BORDER]
    assert {trace["line"]["width"]: np.isnan(trace["x"]).sum() for trace in borders} == {
        0.25: 3,
        1.5: 2,
        3.5: 1,
    }
    _, second, third = diagram.borders[2].T
    assert borders[-1]["x"][:2] == pytest.approx(0.5 + (third - second) / 2)


def test_the_colour_bar_has_the_best_shade_at_the_best_value(showing):
    marker = triangle.draw(showing(bowl())).figure["data"][-1]["marker"]
    assert marker["color"] == [0, 1]
    assert marker["colorscale"][0] == [0, LIGHT.shade(1)]


def test_a_clicked_design_is_marked_in_its_own_region_or_not_at_all(showing):
    for row in (1, 2, 3, 4):
        (place,) = triangle.draw(showing(bowl(), selected=row)).figure["layout"]["meta"]["path"]
        shares = np.linalg.solve([*CORNERS.T, [1, 1, 1]], [place["x"], place["y"], 1])
        assert showing(bowl(), weights=shares.tolist()).design.row == row
    beaten = triangle.draw(showing(bowl(), selected=5))
    assert (beaten.figure["layout"]["meta"]["path"], beaten.note) == (
        None,
        "The clicked design wins for no mix.",
    )
