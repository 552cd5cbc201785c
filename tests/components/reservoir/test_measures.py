from dataclasses import asdict
from types import SimpleNamespace

import numpy as np
import pytest

from paretoscope.components.reservoir import information, measures
from tests.components.reservoir.support import PALETTE, axis_of, titles, weights_with


def test_flows_share_one_scale_with_pixels_across_and_readouts_down():
    flows = {
        "weak": information.Flow(np.array([[0, 0.1], [0, 0]]), te=0.05),
        "strong": information.Flow(np.array([[0, 0], [0.8, 0]]), te=0.4),
    }
    figure = information.draw_flows(flows, PALETTE)
    assert titles(figure) == ["weak: te 0.05", "strong: te 0.40"]
    assert [(cells["zmin"], cells["zmax"]) for cells in figure["data"]] == [(0, 0.8), (0, 0.8)]
    weak = figure["data"][0]
    assert weak["z"].tolist() == [[0, 0.1], [0, 0]]
    assert axis_of(figure, weak, "x")["title"]["text"] == "Pixel"
    assert axis_of(figure, weak, "y")["title"]["text"] == "Readout"


def test_silent_circuits_still_have_a_scale():
    figure = information.draw_flows({"silent": information.Flow(np.zeros((2, 2)), te=0)}, PALETTE)
    assert figure["data"][0]["zmax"] == 1


def test_the_top_circuits_flow_adds_up_to_the_te_that_the_run_recorded(run, circuits):
    flow = information.flow_of(circuits["Top"])
    assert flow.te == pytest.approx(run.state()["highest"]["te"].max(), rel=0.02)
    assert flow.pairwise.sum() / 16 == pytest.approx(flow.te)


def test_the_information_panel_shows_each_circuit_under_its_name(draw, circuits):
    figure = draw(information.information)
    for title, cells in zip(titles(figure), figure["data"], strict=True):
        pairwise, _ = circuits[title.partition(":")[0]].audit
        np.testing.assert_allclose(cells["z"], pairwise, atol=1e-4)


def test_the_measures_of_two_rings_of_three_units():
    rings = {(0, 1): 1, (1, 2): -1, (2, 0): 1, (8, 9): 1, (9, 10): 1, (10, 8): -1}
    audit = {"mutual_information": 4, "te_floor": 3, "fresh_te": 2, "te": 1}
    circuit = SimpleNamespace(weights=weights_with(rings), audit=(None, audit))
    assert asdict(measures.measures_of(circuit, side=2)) == pytest.approx(
        audit
        | {
            "cost": 2 * (2 + np.sqrt(2)),
            "density": 6 / 144,
            "modularity": 0.5,
            "clustering": 0.25,  # a half for each of six units, of twelve
            "path_length": 1.5,
        }
    )


def cells_by_heading(table):
    head, body = table.children.children
    headings = [cell.children for cell in head.children.children]
    rows = [[cell.children for cell in row.children] for row in body.children]
    return [dict(zip(headings, row, strict=True)) for row in rows]


def test_each_measure_stands_under_its_heading():
    table = measures.draw_measures({"Top": measures.CircuitMeasures(*range(1, 10))})
    assert cells_by_heading(table) == [
        {
            "Circuit": "Top",
            "te": "1.000",
            "Fresh te": "2.000",
            "te floor": "3.000",
            "Mutual information": "4.000",
            "Cost": "5.000",
            "Density": "6.000",
            "Modularity": "7.000",
            "Clustering": "8.000",
            "Path length": "9.000",
        }
    ]


def test_the_table_agrees_with_the_scores_of_the_run(draw, run):
    rows = {row["Circuit"]: row for row in cells_by_heading(draw(measures.graph_measures, selected=3))}
    assert list(rows) == ["Chosen", "Top", "Random", "Bottom"]
    assert float(rows["Chosen"]["Cost"]) == pytest.approx(run.front().table["cost"][3], abs=0.01)


def test_the_audit_is_the_chosen_circuits(draw, circuits):
    _, audit = circuits["Chosen"].audit
    assert [part.children for part in draw(measures.audit).children] == [
        "te on a fresh signal",
        f"{audit['fresh_te']:.3f}",
        "Its floor, input shifted",
        f"{audit['te_floor']:.3f}",
    ]
