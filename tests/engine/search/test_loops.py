import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from paretoscope.engine import catalogue
from paretoscope.engine.pareto.front import costs_of
from paretoscope.engine.search import elitist, nsga2
from paretoscope.engine.search.threads import ONE_THREAD
from tests import plain
from tests.support import small_settings


@given(arrays(float, st.tuples(st.integers(1, 40), st.integers(1, 4)), elements=st.integers(0, 3)))
def test_dominators_are_counted_with_earlier_twins(costs):
    def beats(other, row):
        is_earlier_twin = other < row and (costs[other] == costs[row]).all()
        return is_earlier_twin or plain.dominates(costs[other], costs[row])

    rows = range(len(costs))
    expected = [sum(beats(other, row) for other in rows) for row in rows]
    assert elitist.count_dominators(costs).tolist() == expected


def test_the_paper_loop_keeps_the_non_dominated_in_front_and_scores_them_afresh():
    model = catalogue.model_for(small_settings("paper"))
    rng = np.random.default_rng(0)
    before = elitist.next_generation(model, {}, 40, rng, ONE_THREAD)
    after = elitist.next_generation(model, before, 40, rng, ONE_THREAD)
    kept = plain.front_rows(costs_of(before, model.objectives))
    assert len(after["error"]) == 40
    np.testing.assert_array_equal(after["wiring"][: len(kept)], before["wiring"][kept])
    assert (after["error"][: len(kept)] != before["error"][kept]).any()


def test_nsga2_keeps_better_ranks_and_the_ends_of_a_crowded_one():
    line = np.array([[x, 9.0 - x] for x in range(10)])
    rng = np.random.default_rng(0)
    assert nsga2.survivors(np.vstack([line + 5, line]), 10, rng).tolist() == list(range(10, 20))
    assert {0, 9} <= set(nsga2.survivors(line, 5, rng).tolist())
