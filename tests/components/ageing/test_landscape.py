"""The views of a whole front, and the layers of the 3D one."""

import numpy as np
import pytest

from paretoscope.components.ageing import acceptable, landscape, layers
from paretoscope.components.core.model_views import BENEATH
from paretoscope.engine.ageing.model import OBJECTIVES, AgeingModel
from paretoscope.engine.errors import UserError
from paretoscope.engine.pareto.choice import pick
from paretoscope.engine.pareto.front import Front, non_dominated
from tests.components.ageing.cases import LIGHT, POPULATION, SETTINGS, best_row, titles

COLUMNS = ["regeneration", "connections", "error"]
RANGES = {"regeneration": [0, 1], "connections": [2, 60], "error": [0, 0.5]}
EXACT_RUN = "gallery/exact/maj_0.1_300"
# Three values of C by two of ρ.
GRID = Front(
    {
        "error": np.array([0.4, 0.3, 0.45, 0.1, 0.2, 0.15]),
        "connections": np.repeat([3, 4, 6], 2),
        "regeneration": np.tile([0.5, 1], 3),
    },
    OBJECTIVES,
)


@pytest.mark.parametrize(
    ("view", "rows"),
    [
        ({}, [0, 1, 2, 5]),
        ({"map_front": True}, [0, 1, 2]),
        ({"critical": 0.12}, [0, 1]),
        ({"ranges": {"connections": [15, None]}}, [1, 2, 5]),
    ],
)
def test_the_map_counts_each_acceptable_design_in_its_own_cell(on_run, view, rows):
    figure = landscape.density_map.draw(on_run(**view))
    (cells,) = figure["data"]
    assert titles(figure) == ("Regeneration ρ", "Connections C")
    assert np.nansum(cells["z"]) == len(rows)
    for row in rows:
        up = np.digitize(POPULATION["connections"][row], cells["y"]) - 1
        across = np.digitize(POPULATION["regeneration"][row], cells["x"]) - 1
        assert (cells["z"][up, across], cells["customdata"][up, across]) == (1, row)


def test_the_map_says_when_no_design_within_the_filters_is_acceptable(on_run):
    with pytest.raises(UserError, match=r"No design has an error below 0\.2"):
        landscape.density_map.draw(on_run(ranges={"connections": [None, 5]}))


@pytest.mark.parametrize("panel", [landscape.density_map, landscape.feasibility, landscape.optima])
def test_each_view_says_when_every_design_is_filtered_out(on_run, panel):
    with pytest.raises(UserError, match="Every design is filtered out"):
        panel.draw(on_run(ranges={"error": [5, 6]}))


@pytest.mark.parametrize("panel", [landscape.density_map, landscape.feasibility])
def test_the_maps_watch_the_filters_but_not_the_choice(on_run, panel):
    context = on_run()
    panel.draw(context)
    assert {"critical", "ranges"} <= context.view.read
    assert not {"weights", "row", "selected"} & context.view.read


def test_a_cell_of_an_exact_map_has_the_least_error_with_at_most_its_links_and_selects_that_design():
    record = acceptable.least_errors(GRID, critical=0.25)
    heatmap, boundary = acceptable.map_traces(record, acceptable.connections_axis(7), LIGHT)
    assert (heatmap["x"].tolist(), heatmap["y"].tolist()) == ([0.5, 1], [3, 4, 6])
    assert heatmap["z"].tolist() == [[0.4, 0.3], [0.4, 0.1], [0.2, 0.1]]
    assert heatmap["customdata"].tolist() == [[0, 1], [0, 3], [4, 3]]
    assert heatmap["colorscale"][0][1] == LIGHT.ramp[-1]  # light is good
    assert (boundary["x"].tolist(), boundary["y"].tolist()) == ([0.5, 1], [6, 4])


def test_an_exact_map_leaves_out_what_is_filtered_out():
    record = acceptable.least_errors(GRID.where("connections!=4"), critical=0.25)
    np.testing.assert_array_equal(record.errors, [[0.4, 0.3], [np.nan, np.nan], [0.2, 0.15]])
    assert record.rows[-1].tolist() == [4, 5]


def test_only_an_evolved_run_has_counts_and_a_switch_for_the_front(on_run, context_of):
    exact = context_of(run=EXACT_RUN)
    assert isinstance(landscape.map_of(exact), acceptable.LeastErrors)
    assert len(landscape.density_map.controls(exact)) == 1
    assert landscape.density_map.controls(on_run())[1].children == "Front only"


def test_feasibility_is_drawn_against_error_for_the_optimal_designs(on_run):
    answer = landscape.feasibility.draw(on_run(critical=0.3, ranges={"connections": [None, 99]}))
    dots, fit = answer.figure["data"]
    assert titles(answer.figure) == ("Error ε", "Feasibility")
    assert dots["customdata"].tolist() == [0, 1, 2, 3, 4]
    assert dots["x"].tolist() == [0.1, 0.05, 0.15, 0.3, 0.45]
    assert dots["y"].tolist() == [0.95, 1, 0.8, 0.3, 0.05]
    assert np.interp(dots["x"], fit["x"], fit["y"]) == pytest.approx(dots["y"], abs=0.06)
    assert answer.figure["layout"]["shapes"][0]["x0"] == 0.3


def test_the_fit_uses_every_optimal_design_though_few_are_drawn(monkeypatch):
    monkeypatch.setattr(landscape, "MOST_SAMPLED", 3)
    errors = np.linspace(0, 0.5, 40)
    table = {
        "error": errors,
        "connections": np.arange(40)[::-1],
        "regeneration": np.ones(40),
        "feasibility": 1 / (1 + np.exp(30 * (errors - 0.17))),
    }
    record = landscape.feasibility_of(Front(table, OBJECTIVES), AgeingModel(SETTINGS), critical=0.2)
    assert record.shares.tolist() == table["feasibility"][record.rows].tolist()
    note = landscape.draw_feasibility(record, LIGHT).note
    assert note.startswith("The logistic fit has its midpoint at ε = 0.170. 3 of 40 are drawn")


def test_feasibility_is_sampled_again_under_what_if_values(on_run):
    (dots,) = landscape.feasibility.draw(on_run(if_damage=0.0, ranges={"connections": [20, 20]})).figure[
        "data"
    ]
    assert (dots["x"].tolist(), dots["y"].tolist(), dots["customdata"].tolist()) == ([0.125], [1], [2])


def test_the_optima_are_the_best_designs_for_each_weight_of_the_error(on_run):
    figure = landscape.optima.draw(on_run(weights=[31, 0.0101, 1.03])).figure
    (path,) = figure["data"]
    rows = [best_row(weight, 0.0101, 1.03) for weight in path["x"]]
    assert titles(figure) == ("Weight of error λ₁", "Error ε")
    assert path["x"][[0, -1]].tolist() == [0, 31]
    assert len(set(rows)) > 2
    assert path["customdata"].tolist() == rows
    assert path["y"].tolist() == POPULATION["exact_error"][rows].tolist()


@pytest.mark.parametrize(("normalize", "rule"), [(True, "sum"), (False, "chebyshev")])
def test_the_optima_are_what_the_sliders_would_pick_under_the_same_rule(on_run, normalize, rule):
    context = on_run(weights=[3, 0.1, 1], normalize=normalize, rule=rule)
    (path,) = landscape.optima.draw(context).figure["data"]
    picks = [pick(context.front, [weight, 0.1, 1], normalize, rule) for weight in path["x"]]
    assert path["customdata"].tolist() == picks
    assert picks != [best_row(weight, 0.1, 1) for weight in path["x"]]


@pytest.mark.parametrize(
    ("panel", "mark"),
    [
        (landscape.density_map, {"x": "regeneration", "y": "connections"}),
        (landscape.feasibility, {"x": "error", "y": "feasibility"}),
        (landscape.optima, {"x": 0, "y": "error"}),
    ],
)
def test_the_chosen_design_is_marked_by_the_columns_of_the_axes(on_run, panel, mark):
    assert panel.answer(on_run()).figure["layout"]["meta"]["marks"] == [mark]


@pytest.mark.parametrize("columns", [COLUMNS, COLUMNS[::-1]])
def test_the_plane_spans_the_other_axes_at_the_acceptable_error(on_run, columns):
    face, border = layers.extra_traces(on_run(critical=0.3), columns, RANGES)
    for trace in (face, border):
        by_column = dict(zip(columns, (trace[name] for name in "xyz"), strict=True))
        corners = set(zip(*(by_column[column] for column in COLUMNS), strict=True))
        assert corners == {(0, 2, 0.3), (1, 2, 0.3), (1, 60, 0.3), (0, 60, 0.3)}


def test_a_layer_is_left_out_when_it_is_off_or_does_not_fit_the_axes(on_run):
    assert layers.extra_traces(on_run(show_plane=False), COLUMNS, RANGES) == []
    for third in ("feasibility", "connections"):
        for columns in (["regeneration", "connections", third], ["error", third, third]):
            assert layers.extra_traces(on_run(show_exact=True), columns, RANGES | {third: [0, 1]}) == []


def test_the_path_visits_each_of_figure_5s_optima_once(on_run):
    (path,) = layers.extra_traces(on_run(show_plane=False, show_path=True), COLUMNS, RANGES)
    assert path["customdata"].tolist() == [best_row(weight, 0.009, 2) for weight in (0, 3, 5)]
    assert path["z"].tolist() == [0.45, 0.3, 0.15]
    assert path["meta"] == BENEATH


def test_the_exact_front_is_that_of_the_settings_on_show(on_run):
    def mean_error(damage):
        context = on_run(show_plane=False, show_exact=True, if_damage=damage)
        (mesh,) = layers.extra_traces(context, COLUMNS, RANGES)
        return mesh["z"][mesh["y"] > 10].mean()

    assert mean_error(0.01) < mean_error(0.7) / 2


def test_no_corner_of_the_exact_front_is_dominated(on_run):
    (mesh,) = layers.extra_traces(on_run(show_plane=False, show_exact=True), COLUMNS, RANGES)
    assert non_dominated(np.column_stack([mesh[name] for name in "xyz"])).all()


def test_a_clicked_design_is_marked_on_the_path_only_where_it_wins(on_run):
    weights = [31, 0.0101, 1.03]
    (path,) = landscape.optima.draw(on_run(weights=weights)).figure["data"]
    for row in range(len(POPULATION["error"])):
        answer = landscape.optima.draw(on_run(weights=weights, selected=row))
        if row in path["customdata"]:
            (place,) = answer.figure["layout"]["meta"]["path"]
            assert best_row(place["x"], *weights[1:]) == row and place["y"] == POPULATION["exact_error"][row]
        else:
            assert not answer.figure["layout"]["meta"]["path"] and "not on this path" in answer.note
