import numpy as np
import pytest

from paretoscope.components.explore import axes
from paretoscope.components.explore.axes import Axis
from paretoscope.engine.pareto.front import Measure
from tests.components.explore.support import AGEING, beams, bowl, front_of


@pytest.mark.parametrize(
    ("axis", "values"),
    [(Axis("a", "", False, [2, 6]), [2, 3, 6]), (Axis("a", "", True, [-1, 3]), [0.1, 1, 1e3])],
)
def test_shares_and_values_are_inverses(axis, values):
    assert axis.share(np.array(values)) == pytest.approx([0, 0.25, 1])
    assert axis.value(np.array([0, 0.25, 1])) == pytest.approx(values)


def test_default_columns(showing, context_of):
    single = front_of(["score"], score=[1, 2], size=[3, 4])
    assert axes.chosen_columns(showing(bowl())) == {"x": "a", "y": "b", "z": "c"}
    assert axes.chosen_columns(showing(beams())) == {"x": "mass", "y": "gain"}
    assert axes.chosen_columns(showing(single)) == {"x": "size", "y": "score"}
    assert axes.chosen_columns(showing(front_of("a", a=[1]))) == {"x": "a", "y": "a"}
    assert axes.chosen_columns(context_of(run=AGEING))["z"] == "error"


def test_only_z_may_be_left_out_and_only_numbers_chosen(showing):
    assert axes.chosen_columns(showing(bowl(), x="c", z="")) == {"x": "c", "y": "b"}
    for misfit in ("", "material"):
        assert axes.chosen_columns(showing(beams(), x=misfit))["x"] == "mass"


def test_an_axis_holds_the_front_or_all_eligible_designs():
    assert axes.axis_of(Measure("a"), [bowl()], padding=0).range == [0, 1]
    assert axes.axis_of(Measure("a"), [bowl()], dominated=True, padding=0).range == [0, 2]
    assert axes.axis_of(Measure("mass"), [beams()], dominated=True, padding=0).range == [1, 5]


def test_an_axis_moves_only_when_it_lacks_room():
    def range_with(value):
        fronts = [front_of("ab", a=[0, 10], b=[1, 0]), front_of("a", a=[value])]
        return axes.axis_of(Measure("a"), fronts, padding=0.1).range

    assert range_with(10.5) == [-1, 11]
    assert range_with(20) == [-2, 22]
    assert range_with(-10) == [-12, 12]


def test_visible_rows_lie_within_every_axis():
    box = [Axis("mass", "", False, [1, 4]), Axis("gain", "", False, [20, 100])]
    assert axes.visible(beams(), np.arange(6), box).tolist() == [0, 1, 4]


def test_the_best_design_gets_the_last_shade_in_either_direction():
    rows = np.array([3, 1, 2])
    assert axes.merit(beams(), rows, Axis("mass", "", False, [1, 5]), 10).tolist() == [9, 7, 0]
    assert axes.merit(beams(), rows, Axis("gain", "", False, [10, 50]), 10).tolist() == [0, 5, 9]


def test_thinning_is_repeatable_ordered_and_spread_out():
    rows = np.arange(1000, 3000)
    kept = axes.thinned(rows, 100)
    assert kept.tolist() == sorted(set(kept)) == axes.thinned(rows, 100).tolist()
    assert len(kept) == 100
    assert 1000 <= kept[0] < 1200
    assert kept[-1] > 2800
    assert axes.thinned(rows, 2000).tolist() == rows.tolist()
