import numpy as np
import pytest

from paretoscope.components.core import figures
from paretoscope.components.explore.parallel import parallel, parallel_of
from paretoscope.components.explore.projections import PROJECTIONS, projection_of
from paretoscope.engine.errors import UserError
from tests.components.explore.support import LIGHT, beams, bowl, line_of, titles


def test_a_projection_sorts_the_designs_within_the_filters(showing):
    projection = projection_of(showing(beams(), where=["material!=ash"]), "xy")
    assert projection.optimal.rows.tolist() == [2, 3, 4]
    assert projection.dominated.rows.tolist() == [0]
    assert projection.excluded.rows.tolist() == [1, 5]


def test_a_filter_does_not_move_a_projections_axes(showing):
    filtered = projection_of(showing(beams(), where=["mass<=2"]), "xy")
    assert filtered.axes == projection_of(showing(beams()), "xy").axes


def test_the_front_is_blue_and_on_top_and_excluded_designs_are_crosses(showing):
    excluded, dominated, optimal = PROJECTIONS[0].draw(showing(beams())).figure["data"]
    assert optimal["marker"]["color"] == LIGHT.series[0]
    assert optimal["customdata"].tolist() == [1, 2, 3, 4]
    assert optimal["x"].tolist() == [2, 5, 1, 3]
    assert optimal["y"].tolist() == [30, 50, 10, 45]
    assert dominated["marker"]["color"] == LIGHT.faint
    assert excluded["marker"]["symbol"] == "x-thin"


def test_a_lasso_knows_its_columns_and_scales(showing):
    layout = PROJECTIONS[2].draw(showing(bowl(), log_z=True)).figure["layout"]
    assert titles(layout) == ["b", "c"]
    assert layout["yaxis"]["type"] == "log"
    assert layout["meta"]["lasso"] == {"columns": ["b", "c"], "logs": [False, True]}


def test_a_flat_view_has_one_projection(showing):
    with pytest.raises(UserError, match="third axis"):
        projection_of(showing(beams()), "xz")


def test_thinned_pictures_say_so(showing):
    assert PROJECTIONS[0].draw(showing(line_of(2000))).note.startswith("1,500 of 2,000 are drawn")
    assert parallel.draw(showing(line_of(2000))).note.startswith("500 of 2,000 are drawn")
    assert parallel.draw(showing(beams())).note == ""


def test_parallel_lines_run_through_each_objectives_share(showing):
    plot = parallel_of(showing(beams()))
    found = {
        row: (shade, heights.tolist())
        for shade, lines in enumerate(plot.by_shade)
        for row, heights in zip(lines.rows, lines.heights, strict=True)
    }
    assert found == {3: (7, [0, 0]), 1: (6, [0.25, 0.5]), 4: (4, [0.5, 0.875]), 2: (0, [1, 1])}


def test_a_range_is_a_brush_and_what_it_cuts_off_stays_in_grey(showing):
    context = showing(beams(), ranges={"gain": [30, None], "mass": [-5, 3], "stress": [0, 99]})
    plot = parallel_of(context)
    assert plot.brushes == {0: (0, 0.5), 1: (0.5, 1)}
    assert plot.filtered_out.rows.tolist() == [2, 3]

    figure = parallel.draw(context).figure
    grey = figure["data"][0]
    assert grey["line"]["color"] == figures.translucent(LIGHT.line, 0.45)
    np.testing.assert_array_equal(grey["y"], [1, 1, np.nan, 0, 0, np.nan])
    assert grey["customdata"].tolist() == [2, 2, 2, 3, 3, 3]
    brush = figure["layout"]["shapes"][-1]
    assert (brush["x0"], brush["y0"], brush["y1"]) == (1, 0.5, 1)


def test_parallel_axes_tell_their_ends_and_direction(showing):
    layout = parallel.draw(showing(beams())).figure["layout"]
    assert layout["xaxis"]["ticktext"] == ["mass", "gain ↑"]
    assert layout["meta"]["parallel"][1] == {"name": "gain", "low": 10, "high": 50}
    ends = {(label["x"], label["y"]): label["text"] for label in layout["annotations"]}
    assert ends == {(0, 0): "1", (0, 1): "5", (1, 0): "10", (1, 1): "50"}


def test_the_best_line_is_the_lightest(showing):
    _, *traces = parallel.draw(showing(beams())).figure["data"]
    colours = {trace["customdata"][0]: trace["line"]["color"] for trace in traces if len(trace["x"])}
    assert colours[3] == figures.translucent(LIGHT.ramp[-1], 0.45)
    assert colours[2] == figures.translucent(LIGHT.ramp[0], 0.45)
