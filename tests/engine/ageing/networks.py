"""Random networks for property tests."""

import numpy as np
from hypothesis import strategies as st

from paretoscope.engine.ageing import network


@st.composite
def weights(draw, most=15):
    first = draw(st.integers(1, most))
    second = draw(st.integers(1, most))
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    absent = draw(st.sampled_from([0, 0.2, 0.6]))
    odds = [0.35 * (1 - absent), absent, 0.65 * (1 - absent)]
    return [rng.choice([-1, 0, 1], shape, p=odds) for shape in ((3, first), (first, second), (second, 1))]


def population(matrices, regeneration):
    return network.from_records(
        [{"weights": [matrix.tolist() for matrix in matrices], "regeneration": regeneration}]
    )


TASKS = st.integers(0, 255).map("{:08b}".format)
DAMAGES = st.sampled_from([0, 0.04, 0.3, 0.7, 1])
RATES = st.sampled_from([0.01, 0.2, 0.5, 0.9, 1])
LIFESPANS = st.sampled_from([1, 2, 50, 63, 64, 65, 300, 512])
