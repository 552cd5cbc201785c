import numpy as np
import pytest

from paretoscope.components.explore.axes import Axis
from paretoscope.components.explore.density import density, density_of, density_traces, histogram_of
from tests.components.explore.support import LIGHT, beams, front_of, lightness, titles

UNIT_SQUARE = [Axis("a", "", False, [0, 1]), Axis("b", "", False, [0, 1])]


def test_counts_are_numpys_and_leave_out_what_is_beyond_the_axes():
    rng = np.random.default_rng(0)
    a = rng.random(900) ** 3
    b = rng.random(900) * 1.2
    histogram = histogram_of(front_of("ab", a=a, b=b), np.arange(900), UNIT_SQUARE)
    expected, _, _ = np.histogram2d(a, b, bins=40, range=[[0, 1], [0, 1]])
    np.testing.assert_array_equal(histogram.counts, np.where(expected.T, expected.T, np.nan))


@pytest.mark.parametrize(("maximise", "best"), [("", 1), ("a", 2)])
def test_a_click_on_a_cell_chooses_its_best_design(maximise, best):
    front = front_of("ab", maximise, a=[0.012, 0.011, 0.013, 0.99], b=[0.51, 0.52, 0.515, 0.01])
    (trace,) = density_traces(LIGHT, front, np.arange(4), UNIT_SQUARE)
    assert trace["z"][20, 0] == 3
    assert trace["customdata"][20, 0] == best
    assert trace["customdata"][0, 39] == 3
    assert np.isfinite(trace["customdata"]).sum() == 2


def test_whole_numbers_get_a_cell_each():
    front = front_of("ab", a=[0, 1, 1, 3], b=[0.5] * 4)
    histogram = histogram_of(front, np.arange(4), [Axis("a", "", False, [0, 3]), UNIT_SQUARE[1]])
    assert histogram.x_edges.tolist() == [-0.5, 0.5, 1.5, 2.5, 3.5]
    assert np.nansum(histogram.counts, axis=0).tolist() == [1, 2, 0, 1]


@pytest.mark.parametrize(
    ("view", "rows"),
    [
        ({}, [0, 1, 2, 3, 4]),
        ({"density_front": True}, [1, 2, 3, 4]),
        ({"where": ["mass>=3"]}, [0, 2, 4]),
        ({"where": ["mass>=99"]}, []),
    ],
)
def test_which_designs_are_counted(showing, view, rows):
    best_rows = density_of(showing(beams(), **view)).best_rows
    assert sorted(best_rows[np.isfinite(best_rows)]) == rows


def test_the_menus_choose_the_axes(showing):
    figure = density.draw(showing(beams(), density_x="stress"))
    assert titles(figure["layout"]) == ["stress", "gain"]
    assert figure["layout"]["meta"]["marks"] == [{"x": "stress", "y": "gain"}]
    assert figure["data"][0]["x"][[0, -1]] == pytest.approx([5.91, 9.09])
    assert figure["data"][0]["y"][[0, -1]] == pytest.approx([8.8, 51.2])


def test_fuller_cells_stand_out_more_and_one_crowd_does_not_set_the_scale():
    a, b = np.meshgrid(np.linspace(0.01, 0.99, 10), np.linspace(0.01, 0.99, 10))
    front = front_of("ab", a=[*a.ravel()] * 3 + [0.01] * 500, b=[*b.ravel()] * 3 + [0.01] * 500)
    (trace,) = density_traces(LIGHT, front, np.arange(800), UNIT_SQUARE)
    assert (trace["zmin"], trace["zmax"]) == (1, 3)
    assert (np.diff([lightness(colour) for _, colour in trace["colorscale"]]) < 0).all()


def test_a_cell_chooses_a_design_of_the_front_if_it_has_one(showing):
    front = front_of("ab", a=[1.0, 1.0, 2.0], b=[9.0, 5.0, 1.0], c=[0.0, 0.0, 0.0], d=[0.0, 1.0, 0.0])
    rows = density_of(showing(front, density_x="c", density_y="d")).best_rows
    assert rows[np.isfinite(rows)].tolist() == [2, 1]
