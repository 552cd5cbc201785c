"""The views of the chosen network."""

import json

import numpy as np
import pytest

from paretoscope.components.ageing import cutting, errors, life, truth, wiring
from paretoscope.components.ageing.chosen import chosen_network, live_network
from paretoscope.components.ageing.diagram import diagram_of
from paretoscope.components.core import figures
from paretoscope.engine.ageing.network import SHAPE
from paretoscope.engine.errors import UserError
from tests.components.ageing.cases import (
    CELLS,
    ENDS,
    LIGHT,
    MUX,
    RATE,
    ROW,
    SETTINGS,
    SIGNS,
    WEIGHTS,
    answers,
    ends_of,
    table_text,
    wrong_chances,
)

PANELS = [
    wiring.circuit,
    wiring.matrices,
    errors.errors,
    errors.lifetime,
    truth.truth_table,
    life.watch,
    cutting.cut,
]


def facts_of(context):
    parts = [part.children for part in errors.errors.draw(context).children]
    return dict(zip(parts[::2], parts[1::2], strict=True))


def fully_wired():
    return live_network(np.ones(SHAPE, np.int8), RATE)


def test_the_chosen_network_is_the_live_part_of_its_row(on_run):
    network = chosen_network(on_run())
    assert network.cells.tolist() == CELLS
    assert network.units.tolist() == [2, 3]
    assert network.regeneration == RATE


@pytest.mark.parametrize(
    ("cuts", "expected"),
    [([ROW, 47, 16], (16, 47)), ([ROW + 1, 16], ()), ([ROW, 1, -1, 9999, 16, 16], (16,)), ([], ())],
)
def test_cuts_hold_only_for_their_design_and_its_links(on_run, cuts, expected):
    assert chosen_network(on_run(cuts=cuts)).cuts == expected


def test_the_row_in_the_cuts_is_not_taken_for_a_link(on_run):
    assert chosen_network(on_run(selected=0, cuts=[0, 45])).cuts == (45,)


@pytest.mark.parametrize("panel", PANELS, ids=lambda panel: panel.key)
def test_a_view_of_one_network_watches_its_row_and_cuts_but_no_weight_or_filter(on_run, panel):
    context = on_run()
    panel.draw(context)
    assert {"row", "cuts"} <= context.view.read
    assert not {"weights", "ranges", "where", "lasso", "step"} & context.view.read
    assert ("critical" in context.view.read) == (panel is errors.lifetime)


@pytest.mark.parametrize("panel", PANELS, ids=lambda panel: panel.key)
def test_a_network_with_every_link_cut_is_still_drawn(on_run, panel):
    answer = panel.answer(on_run(cuts=[ROW, *CELLS]))
    assert answer.children is not None or answer.figure["data"]


def test_the_circuit_joins_the_right_units_in_the_colours_of_their_signs(on_run):
    excitatory, inhibitory, cut, hidden, named = wiring.circuit.draw(on_run(cuts=[ROW, 16, 47]))["data"]
    assert excitatory["line"]["color"] == LIGHT.excitatory
    assert ends_of(excitatory) == [ENDS[link] for link in (0, 3, 5, 6, 7, 8, 9)]
    assert inhibitory["line"]["color"] == LIGHT.inhibitory
    assert ends_of(inhibitory) == [ENDS[2]]
    assert cut["line"]["dash"] == "dot"
    assert ends_of(cut) == [ENDS[1], ENDS[4]]
    assert (hidden["x"], hidden["y"]) == ([1, 1, 2, 2, 2], [0.35, -0.35, 0.7, 0, -0.7])
    places = dict(zip(named["text"], zip(named["x"], named["y"], strict=True), strict=True))
    assert places == {"i₁": (0, 0.7), "i₂": (0, 0), "i₃": (0, -0.7), "o": (3, 0)}


def test_the_widest_layers_fit_the_diagram():
    assert diagram_of(fully_wired()).heights[1] == pytest.approx(np.linspace(1, -1, 15))


def test_matrices_have_senders_down_and_cut_links_at_zero(on_run):
    figure = wiring.matrices.draw(on_run(cuts=[ROW, 47]))
    assert [trace["z"] for trace in figure["data"]] == [WEIGHTS[0], [[1, 0, 0], [0, 1, 1]], WEIGHTS[2]]
    assert figure["layout"]["xaxis2"]["tickvals"] == [1, 2, 3]
    assert figure["layout"]["yaxis2"]["tickvals"] == [1, 2]
    assert figure["layout"]["yaxis2"]["range"] == [3.5, 0.5]
    headings = [note["text"] for note in figure["layout"]["annotations"]]
    assert headings == ["Inputs → first", "First → second", "→ Output"]
    first = figure["data"][0]
    assert (first["zmin"], first["colorscale"][0][1]) == (-1, LIGHT.inhibitory)
    assert (first["zmax"], first["colorscale"][-1][1]) == (1, LIGHT.excitatory)


def test_the_scores_are_the_stored_samples_and_the_exact_errors(on_run):
    assert facts_of(on_run(cuts=[ROW, 0])) == {
        "Sampled error": "0.1600",
        "Exact error": f"{wrong_chances().mean():.4f}",
        "Feasibility": "80%",
        "Lost in old age": "16.7%",  # q = (q + 0.2 (1 − q)) / 2
        "With 1 link cut": f"{wrong_chances([0]).mean():.4f}",
    }
    assert errors.with_cuts(on_run()) is None


def test_under_what_if_values_the_scores_are_sampled_again(on_run):
    assert facts_of(on_run(if_damage=0.0)) == {
        "Sampled error": "0.1250",
        "Exact error": "0.1250",
        "Feasibility": "100%",
        "Lost in old age": "0.0%",
    }


def test_the_error_at_each_age_is_the_expected_one(on_run):
    figure = errors.lifetime.draw(on_run(cuts=[ROW, 30], if_damage=0.4, critical=0.9))
    (curve,) = figure["data"]
    assert curve["x"].tolist() == list(range(12))
    assert curve["y"] == pytest.approx(wrong_chances([30], damage=0.4).mean(axis=1))
    (rule,) = figure["layout"]["shapes"]
    assert rule["y0"] == rule["y1"] == 0.9 < figure["layout"]["yaxis"]["range"][1]


def test_the_truth_table_has_the_answers_at_birth_and_their_chances_to_be_wrong(on_run):
    rows = truth.truth_rows(chosen_network(on_run()), SETTINGS)
    assert [row.wanted for row in rows] == MUX
    assert [row.at_birth for row in rows] == [0, 0, 1, 1, 1, 0, 1, 1]
    assert [row.wrong_share for row in rows] == pytest.approx(wrong_chances().mean(axis=0), abs=0.04)


def test_the_truth_table_marks_the_wrong_answers_of_the_network_as_cut(on_run):
    table = truth.truth_table.draw(on_run(cuts=[ROW, 16], if_damage=0.0))
    headings, rows = table_text(table)
    assert dict(zip(headings, rows[3], strict=True)) == {
        "i₁ i₂ i₃": "0 1 1",
        "Task": 1,
        "At birth": 0,
        "Wrong, sampled": "100%",
    }
    lines = table.children.children[1].children
    assert [index for index, line in enumerate(lines) if line.children[2].className == "wrong"] == [3, 7]


def test_at_each_age_the_answers_are_those_of_the_links_that_are_there(on_run):
    record = life.life_of(chosen_network(on_run()), SETTINGS.replace(lifespan=2000), seed=0)
    assert len(record.steps) == life.MOST_FRAMES
    assert record.steps[[0, -1]].tolist() == [0, 1999]
    assert record.is_present[0].all()
    assert record.is_present.mean() == pytest.approx(5 / 6, abs=0.02)
    assert (record.is_wrong == (answers(record.is_present) != MUX)).all()


def test_each_frame_hides_the_missing_links_and_crosses_out_the_wrong_answers(on_run):
    record = life.life_of(chosen_network(on_run()), SETTINGS, seed=ROW)
    figure = life.watch.draw(on_run())
    meta = figure["layout"]["meta"]
    excitatory, inhibitory, right, wrong = (figure["data"][index] for index in meta["animated"])
    assert (excitatory["line"]["color"], inhibitory["line"]["color"]) == (LIGHT.excitatory, LIGHT.inhibitory)
    assert (right["marker"]["symbol"], wrong["marker"]["symbol"]) == ("circle", "x")
    labels = figure["data"][5]
    assert labels["text"][3] == "011 → 1"
    assert not record.is_present.all()
    for step, frame in enumerate(meta["frames"]):
        for sign, trace, heights in zip((1, -1), (excitatory, inhibitory), frame["y"][:2], strict=True):
            shown = [ends for ends in ends_of(trace | {"y": heights}) if ends in ENDS]
            assert shown == [ENDS[link] for link in np.flatnonzero(record.is_present[step] * SIGNS == sign)]
        is_wrong = record.is_wrong[step]
        np.testing.assert_array_equal(frame["y"][2], np.where(is_wrong, np.nan, labels["y"]))
        np.testing.assert_array_equal(frame["y"][3], np.where(is_wrong, labels["y"], np.nan))
        assert meta["path"][step] == {"x": step, "y": is_wrong.sum() / 8, "axes": ["x2", "y2"]}
    assert len(meta["frames"]) == 12


def test_a_life_without_damage_keeps_the_error_that_its_cuts_give_it(on_run):
    strip = life.watch.draw(on_run(cuts=[ROW, 16], if_damage=0.0))["data"][-1]
    assert strip["x"].tolist() == list(range(12))
    assert strip["y"].tolist() == [2 / 8] * 12


def test_the_player_of_a_long_life_counts_frames_but_shows_ages(on_run):
    (row,) = life.watch.controls(on_run(if_lifespan=1199))
    slider = json.loads(getattr(row.children[0], "data-slider"))
    assert slider["values"] == list(range(600))
    assert slider["labels"] == list(range(0, 1199, 2))


def test_each_link_costs_what_toggling_it_changes_the_error_by(on_run):
    costs = cutting.link_costs(chosen_network(on_run(cuts=[ROW, 45])), SETTINGS, ROW)
    now = wrong_chances([45]).mean()
    after = [wrong_chances([] if cell == 45 else [45, cell]).mean() for cell in CELLS]
    assert costs.intact_error == pytest.approx(wrong_chances().mean())
    assert costs.error == pytest.approx(now)
    assert costs.changes == pytest.approx(np.array(after) - now, abs=1e-9)


def test_the_costlier_a_link_the_thicker_it_is_in_the_colour_of_its_sign(on_run):
    traces = cutting.cut.draw(on_run()).figure["data"]
    lines = {ends: trace["line"] for trace in traces if "line" in trace for ends in ends_of(trace)}
    by_cost = np.argsort([wrong_chances([cell]).mean() for cell in CELLS])
    widths = [lines[ENDS[link]]["width"] for link in by_cost]
    assert widths == sorted(widths)
    assert widths[0] < widths[-1]
    for ends, sign in zip(ENDS, SIGNS, strict=True):
        colour = LIGHT.excitatory if sign > 0 else LIGHT.inhibitory
        assert lines[ends]["color"].startswith(figures.translucent(colour, 0).removesuffix("0)"))


def test_a_cut_link_is_drawn_dotted_and_only_so(on_run):
    traces = cutting.cut.draw(on_run(cuts=[ROW, 45])).figure["data"]
    dashes = [trace["line"]["dash"] for trace in traces if "line" in trace and ENDS[3] in ends_of(trace)]
    assert dashes == ["dot"]


def test_a_click_on_a_link_cuts_it_or_mends_it(on_run):
    figure = cutting.cut.draw(on_run(cuts=[ROW, 45])).figure
    handles = figure["data"][-1]
    places = list(zip(handles["x"], handles["y"], strict=True))
    intact = wrong_chances().mean()
    now = wrong_chances([45]).mean()

    whole = places.index((0.5, -0.175))  # the middle of the link in cell 16
    assert json.loads(handles["customdata"][whole])["set"] == {"cuts": [f"1:{ROW}", 16, 45]}
    assert handles["text"][whole] == f"Cut: error {wrong_chances([16, 45]).mean() - now:+.4f}"
    cut = places.index((1.5, 0.525))
    assert json.loads(handles["customdata"][cut])["set"] == {"cuts": None}
    assert handles["text"][cut] == f"Mend: error {intact - now:+.4f}"
    caption = figure["layout"]["annotations"][0]["text"]
    assert caption == f"Exact error <b>{intact:.4f}</b> intact, <b>{now:.4f}</b> with 1 cut"


def test_cutting_is_refused_for_a_huge_network():
    with pytest.raises(UserError, match="285 links"):
        cutting.link_costs(fully_wired(), SETTINGS, ROW)
