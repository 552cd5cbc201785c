import numpy as np
import pytest

from paretoscope.components.reservoir import space, strengths, wiring
from tests.components.reservoir.support import PALETTE, axis_of, points_of, titles, weights_with


def test_the_colour_scale_spans_most_links_of_all_matrices_and_ignores_absent_ones():
    weak = np.diag(np.arange(1.0, 51))
    strong = np.diag(-np.arange(51.0, 102))
    assert wiring.weight_matrices({"weak": weak, "strong": strong}).limit == pytest.approx(96)
    assert wiring.weight_matrices({"empty": weights_with({})}).limit == 1


def test_a_matrix_has_senders_across_receivers_down_and_excitation_red():
    matrices = wiring.Matrices({"one": weights_with({(1, 9): 0.5})}, limit=2)
    figure = wiring.draw_matrices(matrices, PALETTE)
    (cells,) = figure["data"]
    assert cells["z"][9][1] == 0.5
    assert cells["hovertemplate"].startswith("%{x} → %{y}")
    assert (cells["zmin"], cells["zmax"]) == (-2, 2)
    assert cells["colorscale"][0] == [0, PALETTE.inhibitory]
    assert cells["colorscale"][-1] == [1, PALETTE.excitatory]
    assert axis_of(figure, cells, "y")["autorange"] == "reversed"
    across = axis_of(figure, cells, "x")
    assert across["tickvals"] == [1.5, 5.5, 9.5]
    assert list(across["ticktext"]) == ["Input", "Hidden", "Feeding"]
    shapes = figure["layout"]["shapes"]
    assert [shape["x0"] for shape in shapes if shape["xref"] == "x"] == [3.5, 7.5]
    assert [shape["y0"] for shape in shapes if shape["yref"] == "y"] == [3.5, 7.5]


def test_the_wiring_panels_show_the_developed_weights(draw, circuits):
    np.testing.assert_allclose(draw(wiring.wiring)["data"][0]["z"], circuits["Chosen"].weights, atol=1e-3)
    figure = draw(wiring.wirings)
    assert [cells["showscale"] for cells in figure["data"]] == [True, False, False, False]
    for name, cells in zip(titles(figure), figure["data"], strict=True):
        np.testing.assert_allclose(cells["z"], circuits[name].weights, atol=1e-3)


def test_consensus_is_the_mean_sign_whatever_the_strength():
    genomes = np.array([[[9, -1], [0, 1]], [[-0.1, -2], [3, 1]]])
    matrices = wiring.consensus_matrices({"two": genomes})
    assert matrices.by_title["two"].tolist() == [[0, -1], [0.5, 1]]
    assert matrices.limit == 1


def test_the_consensus_panel_has_the_highest_and_then_the_lowest(draw, run):
    figure = draw(wiring.consensus)
    assert titles(figure) == ["The 100 highest in te", "The 100 lowest in te"]
    for extreme, cells in zip(("highest", "lowest"), figure["data"], strict=True):
        genomes = run.state()[extreme]["genome"]
        balance = (genomes > 0).sum(axis=0) - (genomes < 0).sum(axis=0)
        np.testing.assert_allclose(cells["z"], balance / 100)


LINKS = {(0, 1): 0.1, (4, 5): -0.2, (8, 9): 0.3, (0, 4): 0.4, (1, 11): -0.5, (10, 2): -0.6}


def test_strengths_are_magnitudes_by_sign_and_group():
    def filled(groups):
        return {group: links.tolist() for group, links in groups.items() if len(links)}

    links = strengths.strengths_of(weights_with(LINKS), side=2)
    assert filled(links.excitatory) == {"Input": [0.1], "Feeding": [0.3], "Forward": [0.4]}
    assert filled(links.inhibitory) == {"Hidden": [0.2], "Forward": [0.5], "Backward": [0.6]}


def test_each_box_has_its_signs_colour_and_its_groups_links():
    figure = strengths.draw_strengths({"one": strengths.strengths_of(weights_with(LINKS), 2)}, PALETTE)
    boxes = [
        (box["name"], box["marker"]["color"], dict(zip(box["x"], box["y"], strict=True)))
        for box in figure["data"]
    ]
    assert boxes == [
        ("Excitatory", PALETTE.excitatory, {"Input": 0.1, "Feeding": 0.3, "Forward": 0.4}),
        ("Inhibitory", PALETTE.inhibitory, {"Hidden": 0.2, "Forward": 0.5, "Backward": 0.6}),
    ]


def test_the_strengths_panel_holds_every_link_of_each_circuit(draw, circuits):
    figure = draw(strengths.strengths)
    for name, box in zip(titles(figure), figure["data"][::2], strict=True):
        weights = circuits[name].weights
        np.testing.assert_allclose(np.sort(box["y"]), np.sort(weights[weights > 0]), atol=1e-4)


def test_links_in_space_run_from_sender_to_receiver_the_strongest_first():
    circuit = space.spatial_circuit(weights_with({(1, 6): 0.2, (11, 0): -0.7, (3, 3): 5}), side=2)
    assert circuit.weights.tolist() == [-0.7, 0.2]
    assert circuit.ends.tolist() == [[[2, 1, 1], [0, 0, 0]], [[0, 0, 1], [1, 1, 0]]]
    assert circuit.link_count == 2


def test_links_in_space_have_their_signs_colour_and_stronger_ones_are_bolder():
    weights = weights_with({(1, 6): 0.2, (11, 0): -0.7, (4, 9): 0.5})
    traces = space.draw_spatial_circuit(space.spatial_circuit(weights, 2), PALETTE)["data"]
    lines = [trace for trace in traces if trace.get("mode") == "lines" and len(trace["x"])]
    assert [(points_of(line), line["line"]["color"]) for line in lines] == [
        ([(2, 1, 1), (0, 0, 0), None], PALETTE.inhibitory),
        ([(1, 0, 0), (2, 0, 1), None], PALETTE.excitatory),
        ([(0, 0, 1), (1, 1, 0), None], PALETTE.excitatory),
    ]
    assert lines[0]["line"]["width"] > lines[1]["line"]["width"] > lines[2]["line"]["width"]


@pytest.mark.parametrize("side", [2, 4])
def test_each_layers_units_lie_on_a_plane_that_fits_the_scene(side):
    figure = space.draw_spatial_circuit(space.spatial_circuit(weights_with({}, side), side), PALETTE)
    planes = [trace for trace in figure["data"] if trace["type"] == "mesh3d"]
    units = [trace for trace in figure["data"] if trace.get("mode") == "markers"]
    assert [trace["name"] for trace in units] == ["Input units", "Hidden units", "Feeding units"]
    for layer, (plane, members) in enumerate(zip(planes, units, strict=True)):
        assert set(plane["x"]) == set(members["x"]) == {layer}
        assert len(set(points_of(members))) == side**2
        assert side - 1 < max(plane["y"]) < figure["layout"]["scene"]["yaxis"]["range"][1]


def test_the_space_panel_says_how_many_links_it_leaves_out(draw, circuits, monkeypatch):
    weights = circuits["Chosen"].weights
    count = np.count_nonzero(weights) - np.count_nonzero(weights.diagonal())
    monkeypatch.setattr(space, "MOST_LINKS", count)
    assert draw(space.space).note == ""
    monkeypatch.setattr(space, "MOST_LINKS", 2)
    assert draw(space.space).note == f"The strongest 2 of {count:,} links between units."


def test_the_space_panel_shows_the_developed_weights(draw, circuits):
    expected = space.draw_spatial_circuit(space.spatial_circuit(circuits["Chosen"].weights, 4), PALETTE)
    np.testing.assert_equal(draw(space.space).figure["data"], expected["data"])
