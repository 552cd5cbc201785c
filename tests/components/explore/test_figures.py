import re

import numpy as np
import pytest

from paretoscope.components.core import figures
from paretoscope.components.core.assets import ASSETS
from paretoscope.components.core.theme import PALETTES
from tests.components.explore.support import LIGHT, lightness


@pytest.mark.parametrize("palette", PALETTES.values())
def test_excitation_is_red_and_positive_and_inhibition_blue(palette):
    red, _, blue = bytes.fromhex(palette.excitatory[1:])
    assert red > blue
    red, _, blue = bytes.fromhex(palette.inhibitory[1:])
    assert blue > red
    assert palette.signed_scale == [[0, palette.inhibitory], [0.5, palette.wash], [1, palette.excitatory]]


@pytest.mark.parametrize("palette", PALETTES.values())
def test_shades_grow_lighter_along_the_scale(palette):
    assert [palette.shade(share) for share, _ in palette.scale] == list(palette.ramp)
    assert (np.diff([lightness(palette.shade(share)) for share in np.linspace(0, 1, 11)]) > 0).all()


@pytest.mark.parametrize("name", ["paper", "wash", "line", "ink", "soft", "accent"])
def test_figures_have_the_pages_colours(name):
    in_css = re.findall(rf"--{name}: (#\w+)", (ASSETS / "base.css").read_text("utf-8"))
    assert in_css == [getattr(PALETTES[theme], name) for theme in ("light", "dark")]


def test_small_helpers():
    assert figures.translucent("#ff8001", 0.5) == "rgba(255, 128, 1, 0.5)"
    assert figures.text("<b>%{x}") == "&lt;b&gt;&#37;{x}"
    assert figures.text("abcdef", 4) == "abc…"
    np.testing.assert_array_equal(figures.broken(np.array([[1, 2], [3, 4]])), [1, 2, np.nan, 3, 4, np.nan])


def test_a_band_goes_out_along_the_bottom_and_back_along_the_top():
    band = figures.band(np.array([1, 2]), np.array([3, 4]), np.array([5, 6]), "#000000")
    assert list(zip(band["x"], band["y"], strict=True)) == [(1, 3), (2, 4), (2, 6), (1, 5)]


def test_a_rule_is_upright_at_x_and_level_at_y():
    ends = ("x0", "x1", "xref", "y0", "y1", "yref")
    assert [figures.rule(LIGHT, x=0)[end] for end in ends] == [0, 0, "x", 0, 1, "y domain"]
    assert [figures.rule(LIGHT, y=7)[end] for end in ends] == [0, 1, "x domain", 7, 7, "y"]


@pytest.mark.parametrize(
    ("values", "log", "expected"),
    [
        ([0, 10, np.nan, np.inf], False, [-1, 11]),
        ([-1, 0, 1, 100], True, [-0.2, 2.2]),
        ([-1e20, 0, 4, 6, 10], False, [-1, 11]),
        ([-20, -20], False, [-22, -18]),
        ([0], False, [-0.5, 0.5]),
        ([], False, [0, 1]),
    ],
)
def test_steady_ranges(values, log, expected):
    assert figures.steady_range(np.array(values), log, padding=0.1) == pytest.approx(expected)


def test_a_grid_fills_rows_from_the_top_left():
    grid = figures.Grid(3, columns=2, gaps=(0, 0.4))
    names = [grid.add(title, [{}], {}, {"scaleanchor": "x"}, [figures.rule(LIGHT, x=1)]) for title in "abc"]
    assert names == [["x", "y"], ["x2", "y2"], ["x3", "y3"]]
    figure = grid.figure(LIGHT)
    layout = figure["layout"]
    assert [layout[f"xaxis{n}"]["domain"] for n in ("", 2, 3)] == [[0, 0.5], [0.5, 1], [0, 0.5]]
    assert layout["yaxis2"]["domain"] == pytest.approx([0.625, 1])
    assert layout["yaxis3"]["domain"] == pytest.approx([0, 0.375])
    assert layout["yaxis3"]["scaleanchor"] == "x3"
    assert figure["data"][2] == {"xaxis": "x3", "yaxis": "y3"}
    assert (layout["shapes"][1]["xref"], layout["shapes"][1]["yref"]) == ("x2", "y2 domain")
    assert grid.figure(LIGHT, showlegend=True)["layout"]["margin"]["t"] > layout["margin"]["t"]
