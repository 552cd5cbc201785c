import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from paretoscope.engine.errors import UserError
from paretoscope.engine.pareto import choice, export
from paretoscope.engine.pareto.front import ApproximationWarning, Front, Measure, hypervolume, psi
from paretoscope.engine.pareto.knees import knees
from paretoscope.engine.pareto.phases import phases
from paretoscope.engine.pareto.polygon import in_polygon
from tests import plain


def front_of(values, maximise=None):
    values = np.asarray(values, float)
    directions = maximise or [False] * values.shape[1]
    return Front(
        {f"f{index}": column for index, column in enumerate(values.T)},
        tuple(Measure(f"f{index}", maximise=up) for index, up in enumerate(directions)),
    )


@st.composite
def fronts(draw, objectives=st.integers(1, 6), cells=st.integers(-2, 2).map(float)):  # noqa: B008
    """Few values, so that ties, twins and constant columns are common."""
    count = draw(objectives)
    values = draw(arrays(float, (draw(st.integers(1, 25)), count), elements=cells))
    return front_of(values, draw(st.lists(st.booleans(), min_size=count, max_size=count)))


@given(fronts(cells=st.sampled_from([0.0, 1.0, 2.0, 3.0, np.nan, np.inf, -np.inf])))
def test_the_front_is_that_of_brute_force(front):
    assert front.optimal.tolist() == plain.front_rows(front.costs)


@given(fronts(), st.data(), st.booleans(), st.sampled_from(["sum", "chebyshev"]))
def test_a_pick_is_that_of_brute_force(front, data, normalize, rule):
    weights = [data.draw(st.sampled_from([0, 0.5, 1, 3])) for _ in front.objectives]
    rows = plain.front_rows(front.costs)
    low, high = front.costs[rows].min(axis=0), front.costs[rows].max(axis=0)

    def omega(row):
        costs = front.costs[row] - (low if normalize or rule == "chebyshev" else 0)
        parts = [
            weight * (cost / (size or 1) if normalize else cost)
            for weight, cost, size in zip(weights, costs, high - low, strict=True)
        ]
        return sum(parts) if rule == "sum" else max(parts)

    assert choice.pick(front, weights, normalize, rule) == min(rows, key=omega)


@given(fronts(objectives=st.integers(1, 3)))
def test_hypervolume_counts_the_dominated_cells(front):
    objectives = [
        Measure(measure.name, maximise=measure.maximise, span=(-3 * measure.sign, 3 * measure.sign))
        for measure in front.objectives
    ]
    cells = list(itertools.product(range(-3, 3), repeat=len(objectives)))
    covered = sum((front.costs <= cell).all(axis=1).any() for cell in cells)
    assert hypervolume(front.costs, objectives) == pytest.approx(covered / len(cells))


def test_a_maximised_objective_is_right_everywhere():
    front = front_of([[1, 1], [2, 5], [3, 4]], [False, True])
    assert front.optimal.tolist() == [0, 1]
    assert choice.pick(front, [1, 10]) == 1
    assert front.hypervolume([4, 0]) == front_of([[1, -1], [2, -5], [3, -4]]).hypervolume([4, 0]) == 11
    assert export.front_csv(front, front.optimal) == "f0,f1\n1.0,1.0\n2.0,5.0\n"


def test_psi_counts_later_twins_as_dominated():
    assert psi(np.array([[0.0, 1], [0, 1], [1, 0], [2, 2]])) == 1.0


def test_filters_are_constraints():
    front = front_of([[0, 0], [1, 2], [2, 1], [3, 3]])
    assert front.within({"f0": (0.5, None)}).optimal.tolist() == [1, 2]
    assert front.inside(["f0", "f1"], np.array([[1.5, 0], [9, 0], [9, 9], [1.5, 9]])).optimal.tolist() == [2]
    with pytest.raises(UserError, match="no design to pick"):
        choice.pick(front.within({"f0": (7, 8)}), [1, 1])


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=1, max_size=9))
def test_points_in_a_polygon_are_those_of_the_plain_twin(corners):
    """On a small grid, so that loops cross themselves, and rays meet corners and run along edges."""
    points = list(itertools.product(range(-1, 8), repeat=2))
    inside = in_polygon(np.array(points, float), np.array(corners, float))
    assert inside.tolist() == [plain.in_polygon(point, corners) for point in points]


def test_a_loop_has_straight_edges_on_the_axes_it_was_drawn_on():
    front = front_of([[2, 2], [30, 30], [0, 2], [-1, 2], [np.nan, 2], [2, np.inf]])
    triangle = np.array([[1, 1], [100, 1], [1, 100]])
    assert np.flatnonzero(front.inside(["f0", "f1"], triangle).eligible).tolist() == [0, 1]
    assert np.flatnonzero(front.inside(["f0", "f1"], triangle, [True, True]).eligible).tolist() == [0]
    assert not front.inside(["f0", "f1"], -triangle, [True, True]).eligible.any()


def test_chebyshev_reaches_a_hollow_that_no_sum_can():
    front = front_of([[0, 1], [0.7, 0.7], [1, 0]])
    assert 1 not in {choice.pick(front, [share, 1 - share]) for share in np.linspace(0, 1, 101)}
    assert choice.pick(front, [1, 1], rule="chebyshev") == 1


def bent(across, up, count):
    x = np.linspace(0, 1, count)
    return np.column_stack([x, np.interp(x, across, up)])


def on_a_sphere(count, objectives):
    points = np.abs(np.random.default_rng(0).normal(size=(count, objectives)))
    return points / np.linalg.norm(points, axis=1, keepdims=True)


@pytest.mark.parametrize(
    ("values", "rows"),
    [
        (bent([0, 0.2, 1], [1, 0.2, 0], 51), [10]),
        ([[0, 10], [0.5, 5], [1, 1], [5, 0.5], [10, 0]], [2]),
        (bent([0, 0.1, 0.5, 0.6, 1], [1, 0.5, 0.45, 0.05, 0], 101), [10, 60]),
        (bent([0, 1], [1, 0], 50), []),
        (np.random.default_rng(0).dirichlet(np.ones(3), 300), []),
        (on_a_sphere(300, 3), []),
        ([[1, 1]], []),
    ],
    ids=["a bend", "an L", "a W", "a line", "a plane", "a hollow", "a point"],
)
def test_knees_are_where_a_front_bends_towards_the_ideal(values, rows):
    assert knees(front_of(values)).tolist() == rows
    assert knees(front_of(-1000 * np.array(values), [True] * len(values[0]))).tolist() == rows


def test_a_hypervolume_needs_a_reference_and_so_tells_a_worse_front():
    good = np.array([[1, 2], [2, 1]])
    assert front_of(good).hypervolume([30, 30]) == 29 * 29 - 1
    assert front_of(10 * good).hypervolume([30, 30]) == 20 * 20 - 100
    assert front_of(100 * good).hypervolume([30, 30]) == 0
    for reference in (None, [30], [30, np.nan]):
        with pytest.raises(UserError, match="reference point"):
            front_of(good).hypervolume(reference)


def test_in_ten_objectives_the_hypervolume_is_estimated_and_says_so():
    points = on_a_sphere(100, 10)
    samples = np.random.default_rng(1).uniform(0, 1.1, (40_000, 10))
    share = (points[:, None] <= samples).all(axis=2).any(axis=0).mean()
    with pytest.warns(ApproximationWarning, match="approximate"):
        assert front_of(points).hypervolume([1.1] * 10) == pytest.approx(share * 1.1**10, rel=0.02)


@pytest.mark.parametrize("weights", [[1], [1, -1], [1, np.nan], [1, np.inf]])
def test_bad_weights_are_refused(weights):
    with pytest.raises(UserError, match="eight"):
        choice.pick(front_of([[0, 1]]), weights)


@given(fronts(objectives=st.just(3), cells=st.integers(0, 9).map(float)))
def test_the_phases_tile_the_triangle_with_the_winners_of_pick(front):
    regions = phases(choice.terms(front)).regions
    area = sum(
        np.sum(corners[:, 0] * np.roll(corners[:, 1], -1) - corners[:, 1] * np.roll(corners[:, 0], -1))
        for corners in regions.values()
    )
    assert area == pytest.approx(1)
    for winner, corners in regions.items():
        assert choice.pick(front, corners.mean(axis=0)) == front.optimal[winner]


def test_on_a_real_front_borders_part_equals_and_every_pick_has_a_region(finished):
    front = finished["exact"].front()
    terms = choice.terms(front, normalize=True)
    found = phases(terms)
    for mix in np.random.default_rng(0).dirichlet(np.ones(3), 200):
        assert choice.best(terms, mix) in found.regions
    middles = found.borders.mean(axis=1)
    one, other = ((terms[side] * middles).sum(axis=1) for side in found.neighbours.T)
    np.testing.assert_allclose(one, other, atol=1e-9)


@pytest.mark.parametrize("count", [0, 1, export.ROWS_AT_ONCE, 2 * export.ROWS_AT_ONCE + 1])
def test_exported_numbers_come_back_exactly(count):
    rng = np.random.default_rng(0)
    reals = rng.normal(size=count) * 10.0 ** rng.integers(-300, 300, count)
    wholes = rng.integers(-(2**62), 2**62, count)
    front = Front({"real": reals, "whole": wholes}, (Measure("real"),))
    header, *lines, end = export.front_csv(front, np.arange(count)).split("\n")
    rows = [line.split(",") for line in lines]
    assert (header, end) == ("real,whole", "")
    assert [float(real) for real, _ in rows] == reals.tolist()
    assert [int(whole) for _, whole in rows] == wholes.tolist()


def test_exported_text_stays_text_and_numbers_stay_numbers():
    text = export.csv_text(["=name", "b"], [["=1+1", -1.5], ["-2.5", np.nan], ["@x", "-x"], ["+1+1", "a,b"]])
    assert text.splitlines() == ["'=name,b", "'=1+1,-1.5", "-2.5,", "'@x,'-x", '\'+1+1,"a,b"']
