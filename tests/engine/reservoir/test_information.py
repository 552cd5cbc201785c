import numpy as np
import pyinform
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paretoscope.engine.reservoir.information import Sources
from tests import plain


def information(sources, targets, bins):
    return Sources(sources, bins).information(np.ascontiguousarray(targets, np.uint8))


@given(
    st.integers(2, 32),
    st.integers(2, 300),
    st.integers(1, 9),
    st.sampled_from([1, 7, 40]),
    st.integers(0, 99),
)
def test_both_measures_are_those_of_plain_counting(bins, steps, pixels, slowness, seed):
    rng = np.random.default_rng(seed)
    sources = rng.integers(bins, size=(steps, pixels))
    targets = rng.integers(bins, size=(2, steps)).repeat(slowness, axis=1)[:, :steps]
    transfer, mutual = information(sources, targets, bins)
    for (row, pixel), value in np.ndenumerate(transfer):
        source = sources[:, pixel]
        target = targets[row]
        assert value == pytest.approx(plain.transfer_entropy(source, target), abs=1e-9)
        assert mutual[row, pixel] == pytest.approx(
            plain.entropy(source[:-1]) + plain.entropy(target[:-1]) - plain.entropy(source[:-1], target[:-1]),
            abs=1e-9,
        )


def test_transfer_entropy_is_pyinforms_on_a_real_circuit(finished):
    evaluator = finished["reservoir"].model().evaluator
    readouts = evaluator.binned_readouts(evaluator.grow(finished["reservoir"].front().table["genome"][0]))
    expected = [
        [pyinform.transfer_entropy(pixel, readout, k=1) for pixel in evaluator.binned_pixels().T]
        for readout in readouts
    ]
    np.testing.assert_allclose(evaluator.sources.information(readouts)[0], expected, atol=1e-9, rtol=0)


def test_a_delayed_copy_carries_all_and_independent_noise_nothing():
    source, noise = np.random.default_rng(0).integers(8, size=(2, 200_000))  # more than 16-bit counts hold
    transfer, _ = information(source[:, None], np.array([np.roll(source, 1), noise, 0 * noise]), 8)
    np.testing.assert_allclose(transfer[:, 0], [3, 0, 0], atol=0.003)
