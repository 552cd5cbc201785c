import base64

import numpy as np
import pytest

from paretoscope.components.explore.weights import front_data, sampling
from tests.components.explore.support import AGEING, RESERVOIR, beams, front_of


def unpacked(text):
    return np.frombuffer(base64.b64decode(text), "<f8").tolist()


@pytest.mark.parametrize(
    ("view", "term", "negative", "terms"),
    [
        ({}, "gain′", False, [0.5, 0, 1, 0.125]),
        ({"normalize": False}, "gain", True, [-30, -50, -10, -45]),
        ({"normalize": False, "rule": "chebyshev"}, "Δgain", False, [20, 0, 40, 5]),
    ],
)
def test_the_formula_says_what_the_weights_multiply(showing, view, term, negative, terms):
    data = front_data(showing(beams(), **view))
    mass, gain = data["objectives"]
    assert (gain["term"], gain["negative"], mass["negative"]) == (term, negative, False)
    assert unpacked(data["terms"][1]) == terms
    assert unpacked(data["rows"]) == [1, 2, 3, 4]
    assert unpacked(data["values"][1]) == [30, 50, 10, 45]


def test_the_browser_picks_within_the_filters(showing):
    assert unpacked(front_data(showing(beams(), where=["mass>=3"]))["rows"]) == [2, 4]


def test_sliders_open_where_objectives_of_any_size_count_alike(showing):
    data = front_data(showing(beams(), normalize=False, weights=[1, 1]))
    assert data["weights"] == pytest.approx([0.4 / 4, 0.4 / 40])
    assert [objective["most"] for objective in data["objectives"]] == [0.25, 0.025]


def test_a_numbered_column_gets_a_letter(showing):
    assert front_data(showing(front_of("1", **{"1": [0]})))["objectives"][0]["term"] == "f₁′"


def test_only_a_run_with_two_kinds_of_score_has_the_switch(context_of, showing):
    assert len(sampling.draw(context_of(run=AGEING))) == 1
    assert len(sampling.draw(context_of(run=AGEING, sampled=True))) == 1
    assert sampling.draw(context_of(run=AGEING, if_damage=0.5)) == []
    assert sampling.draw(context_of(run=RESERVOIR)) == []
    assert sampling.draw(showing(beams())) == []
