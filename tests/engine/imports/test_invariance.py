"""A front depends on the numbers alone."""

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from paretoscope.engine.imports.objectives import open_front
from tests import plain
from tests.engine.imports.tables import FORMATS, front_in

TRAPS = [
    "Design 1",
    "Al 6061 T 6",
    "64,32",
    "1;2;3",
    "1.250",
    "007",
    "#3",
    "//a",
    "failed",
    "nan",
    "7B",
    "=1+1",
]
TRAPS += ["Max", "Min", "Mean", "Sum", '5" pipe', "it's", "a\nb", "a\t1\t2", "cost", "|", "85%", "", "---"]
letters = st.characters(exclude_categories=["Cs", "Cc", "Cn"])
# "# " starts a comment, as documented.
names = (st.sampled_from(TRAPS) | st.text(letters, max_size=12) | st.text(' ,;|"12.', max_size=9)).filter(
    lambda name: not name.lstrip().startswith(("# ", "// "))
)
numbers = st.integers(-9999, 9999).map(lambda number: number / 100)


@st.composite
def tables(draw):
    """No two values of a column are equal, so that no design is another's minimum or mean by chance."""
    count = draw(st.integers(1, 9))
    distinct = st.lists(numbers, min_size=count, max_size=count, unique=True)
    texts = st.lists(names, min_size=count, max_size=count) | names.map(lambda name: [name] * count)
    columns = {name: draw(distinct) for name in ("cost", "mass", "yield")}
    return columns | {"name": draw(texts), "note": draw(texts)}


@settings(max_examples=400)
@given(tables(), st.sampled_from(list(FORMATS)), st.randoms())
def test_order_format_and_names_do_not_change_a_front(table, form, dice):
    values = np.column_stack([table["cost"], table["mass"], table["yield"]])
    expected = values[plain.front_rows(values * [1, 1, -1])]
    order = dice.sample(list(table), len(table))
    rows = dice.sample(list(zip(*(table[name] for name in order), strict=True)), len(values))
    front = front_in(FORMATS[form]([order, *rows]), "cost,mass,yield", maximize=["yield"])
    found = front.to_frame()[["cost", "mass", "yield"]].to_numpy()
    assert len(front) == len(values) and sorted(found.tolist()) == sorted(expected.tolist())


def test_a_sorted_or_filtered_data_frame_gives_the_same_front_under_the_same_labels():
    frame = pd.DataFrame(np.random.default_rng(0).random((30, 2)), columns=["cost", "mass"])
    expected = open_front(frame).to_frame()
    for other in (frame.sort_values("cost"), frame[frame["cost"] < 0.99].iloc[::-1]):
        pd.testing.assert_frame_equal(open_front(other).to_frame().sort_index(), expected)
    assert len(expected) > 1 and expected.equals(frame.loc[expected.index])


def test_a_named_index_is_a_column_but_no_objective():
    frame = pd.DataFrame({"cost": [1.5, 2.5], "mass": [1.0, 3.0]}, index=pd.Index([9, 4], name="pump"))
    assert open_front(frame).to_frame().to_dict("list") == {"pump": [9], "cost": [1.5], "mass": [1]}
