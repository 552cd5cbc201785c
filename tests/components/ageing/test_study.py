"""The views of an ageing study."""

import numpy as np
import pytest

from paretoscope.components.ageing import study
from paretoscope.components.ageing.condition_map import condition_map, draw_condition_map
from paretoscope.components.ageing.pressure_grid import draw_pressure, pressure_of
from paretoscope.engine.errors import UserError
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.workspace import GALLERY
from tests.components.ageing.cases import LIGHT, POPULATION, best_row, opened_run, outcome, titles

OUTCOMES = [  # out of order, and without δ 0.1 at τ 20
    outcome(0.5, 300, 40, [7, 8, 12]),
    outcome(0.1, 300, 30, [4, 5, 9]),
    outcome(0.5, 20, 20, [1, 2, 6]),
]


def traces_on(figure, axis):
    return [trace for trace in figure["data"] if trace["yaxis"] == axis]


def test_pressure_has_a_line_for_each_value_of_the_fixed_setting():
    record = pressure_of([*OUTCOMES, outcome(0.9, 20, None, [None])], "s")
    points = {
        plot.title: [(line.name, line.places.tolist(), line.merged) for line in lines]
        for plot, lines in record.lines.items()
    }
    assert points == {
        "Lifespan τ": [("δ 0.1", [300], [30]), ("δ 0.5", [20, 300], [20, 40])],
        "Damage rate δ": [("τ 20", [0.5], [20]), ("τ 300", [0.1, 0.5], [30, 40])],
        "δ · τ": [("τ 20", [10], [20]), ("τ 300", [30, 150], [30, 40])],
    }


def test_merged_pressure_stands_above_the_mean_and_range_of_single_replicates():
    figure = draw_pressure(pressure_of(OUTCOMES, "s"), LIGHT)
    layout = figure["layout"]
    assert layout["yaxis"]["title"]["text"] == "Ψ, replicates merged"
    assert layout["yaxis4"]["title"]["text"] == "Ψ, single replicates"
    assert layout["xaxis5"]["title"]["text"] == "Damage rate δ"
    assert (layout["xaxis2"]["matches"], layout["yaxis5"]["matches"]) == ("x5", "y4")
    assert {axis["type"] for name, axis in layout.items() if "axis" in name} == {"log"}
    merged = traces_on(figure, "y")[-1]
    *_, band, mean = traces_on(figure, "y4")
    assert (merged["y"], mean["y"], band["y"].tolist()) == ([20, 40], [3, 9], [1, 7, 12, 6])
    assert list(map(opened_run, mean["customdata"])) == ["s/0.5_20", "s/0.5_300"]


def test_each_line_of_pressure_has_one_colour_and_one_entry_in_the_legend():
    traces = draw_pressure(pressure_of(OUTCOMES, "s"), LIGHT)["data"]
    legend = [(trace["name"], trace["line"]["color"]) for trace in traces if trace.get("showlegend", True)]
    assert [name for name, _ in legend] == ["δ 0.1", "δ 0.5", "τ 20", "τ 300"]
    assert len({colour for _, colour in legend}) == 4
    assert {(trace["legendgroup"], trace["line"]["color"]) for trace in traces} == set(legend)


def test_one_replicate_has_no_merged_pressure():
    layout = draw_pressure(pressure_of([outcome(0.1, 20, 3, [3])], "s"), LIGHT)["layout"]
    assert layout["yaxis"]["title"]["text"] == "Ψ, single replicates"
    assert "yaxis4" not in layout


def test_a_map_has_damage_across_and_lifespan_up_and_a_gap_for_what_is_unfinished():
    figure = draw_condition_map(condition_map(OUTCOMES, "psi", [0.5, 0.1], [300, 20], "s"), LIGHT)
    (cells,) = figure["data"]
    assert titles(figure) == ("Damage rate δ", "Lifespan τ")
    assert (cells["x"], cells["y"]) == (["0.1", "0.5"], ["20", "300"])
    assert cells["z"] == [[None, 20], [30, 40]]
    assert opened_run(cells["customdata"][1][0]) == "s/0.1_300"
    assert cells["text"][1][0] == "Replicates merged: 30<br>Single replicates: 6.0 ± 2.6<br>Click to open"


@pytest.mark.parametrize("name", ["hypervolume", "ruggedness"])
@pytest.mark.parametrize("task", ["mux", "maj"])
def test_each_map_shows_its_own_figure_for_the_chosen_task(context_of, registry, name, task):
    context = context_of(study="gallery/exact", task=task)
    (cells,) = registry.panels[f"{name}-map"].draw(context).figure["data"]
    summary, _ = Run(GALLERY / "exact" / f"{task}_0.04_300").summaries()
    assert cells["z"][1][2] == summary[name]
    assert opened_run(cells["customdata"][1][2]) == f"gallery/exact/{task}_0.04_300"


def test_runs_side_by_side_each_have_their_front_map_and_optima(on_run):
    figure = study.side_by_side({"All": on_run(), "Small": on_run(ranges={"connections": [None, 20]})})
    assert [note["text"] for note in figure["layout"]["annotations"][:2]] == ["<b>All</b>", "<b>Small</b>"]
    all_dots, small_dots, all_map, small_map, optima, _ = figure["data"]
    for dots, rows in ((all_dots, [0, 1, 2, 3, 4]), (small_dots, [0, 2, 3, 4])):
        assert dots["x"].tolist() == POPULATION["regeneration"][rows].tolist()
        assert dots["y"].tolist() == POPULATION["exact_error"][rows].tolist()
        assert dots["marker"]["color"].tolist() == POPULATION["connections"][rows].tolist()
    assert (np.nansum(all_map["z"]), np.nansum(small_map["z"])) == (4, 2)
    for weight in (0.1, 3, 4.98):
        error = POPULATION["exact_error"][best_row(weight, 0.009, 2)]
        assert np.interp(weight, optima["x"], optima["y"]) == pytest.approx(error)
    assert all(trace["customdata"] is None for trace in figure["data"])


def test_the_rows_of_runs_side_by_side_name_their_axes(on_run):
    figure = study.side_by_side({"One": on_run()})
    assert [titles(figure, subplot) for subplot in ("", "2", "3")] == [
        ("Regeneration ρ", "Error ε"),
        ("Regeneration ρ", "Connections C"),
        ("λ₁", "Error ε"),
    ]


def test_the_runs_across_damage_are_of_the_chosen_lifespan(context_of):
    figure = study.across_damage.draw(context_of(study="gallery/pressure", lifespan=300)).figure
    headings = [note["text"] for note in figure["layout"]["annotations"][:5]]
    assert headings == [f"<b>δ {damage}</b>" for damage in (0.01, 0.04, 0.1, 0.3, 0.7)]
    front = Run(GALLERY / "pressure" / "mux_0.04_300").front()
    assert np.isin(figure["data"][1]["y"], front.table["error"][front.optimal]).all()


def test_many_damage_rates_are_thinned_evenly_from_the_least_to_the_most():
    outcomes = [outcome(percent / 100, 50, 1, [1]) for percent in range(17, 0, -1)]
    shown = study.spread_over_damage(outcomes, 50)
    assert [each.condition["damage"] for each in shown] == [percent / 100 for percent in range(1, 18, 2)]
    with pytest.raises(UserError, match="No condition with this lifespan"):
        study.spread_over_damage(outcomes, 300)


@pytest.mark.parametrize(("name", "first"), [("pressure", "pressure-card"), ("exact", None)])
def test_a_study_has_pressure_unless_it_is_exact_and_a_menu_if_it_has_several_tasks(context_of, name, first):
    cards = study.cards(context_of(study=f"gallery/{name}"))
    expected = [first, "hypervolume-map-card", "ruggedness-map-card", "across-damage-card"]
    assert [getattr(card, "id", None) for card in cards] == expected
