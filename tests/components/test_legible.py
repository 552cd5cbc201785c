import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paretoscope.components.core.legible import digits_of, shortened, unmistakable
from paretoscope.components.core.widgets import shown


def as_shown(*values):
    return [shown(value, digits_of(np.array(values))) for value in values]


def test_numbers_get_the_digits_that_tell_them_apart():
    assert as_shown(101.28, 101.3, 250.0) == ["101.28", "101.3", "250"]
    assert as_shown(2262233.4, 1 / 3) == ["2,262,233", "0.3333"]
    assert as_shown(1e6 + 1 / 3, 1e6 + 2 / 3) == ["1,000,000", "1,000,001"]
    assert as_shown(0.1 + 0.2, 0.3, np.nan) == ["0.3", "0.3", "–"]


@given(st.lists(st.integers(-(10**10), 10**10), min_size=1, max_size=40, unique=True), st.integers(-12, 0))
def test_the_values_of_a_small_table_never_look_alike(wholes, power):
    assert len(set(as_shown(*(whole * 10.0**power for whole in wholes)))) == len(wholes)


def test_long_names_keep_the_part_in_which_they_differ():
    names = ["Operating cost in the north", "Operating cost in the south", "Lifetime revenue lost", "risk"]
    assert shortened(names, 14) == ["Oper…the north", "Oper…the south", "Lifetime reve…", "risk"]
    assert unmistakable(names, 14)[1:] == ["Oper…the south", "Lifetime revenue lost", "risk"]


@pytest.mark.parametrize("most", [8, 14, 30])
@given(st.lists(st.text("ab", max_size=8), min_size=1, max_size=10, unique=True), st.integers(0, 60))
def test_different_names_stay_different(most, middles, common):
    assert len(set(shortened([f"{'x' * common}{middle} (kg)" for middle in middles], most))) == len(middles)
