"""How long a study will take."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from threadpoolctl import threadpool_limits

from paretoscope.engine import catalogue
from paretoscope.engine.model import Model
from paretoscope.engine.runs.job import NEVER
from paretoscope.engine.runs.warm_up import warm_up
from paretoscope.engine.search.replicates import advance
from paretoscope.engine.search.stopping import stoppable
from paretoscope.engine.search.threads import ONE_THREAD
from paretoscope.engine.studies.folder import StudyManifest, members_of
from paretoscope.engine.studies.schedule import FIRST_PASS_DIVISOR
from paretoscope.engine.table import State

TRIAL_SECONDS = 0.7


def estimate(manifest: StudyManifest, should_stop: Callable[[], bool] = NEVER.is_set) -> float:
    """Seconds of one core that a study needs, from a few timed generations of its middle condition.

    Raises `Stopped` once `should_stop` says so.
    """
    return stoppable(partial(_estimate, manifest), should_stop)


def _estimate(manifest: StudyManifest) -> float:
    conditions = sorted((member.settings for member in members_of(manifest)), key=lambda own: own.effort())
    middle = conditions[len(conditions) // 2]
    trial = middle.parts()[0]
    model_class = catalogue.model_class(manifest.model)
    warm_up(manifest.model)
    model = model_class(trial, model_class.read_inputs(trial))
    seconds_per_effort = _pace(model) * trial.generations / middle.effort()

    limit = manifest.seconds_each or float("inf")
    seconds = sum(min(limit, seconds_per_effort * settings.effort()) for settings in conditions)
    if model.sharing_group() and len(conditions) > 1:
        seconds += seconds / FIRST_PASS_DIVISOR
    return seconds * len(middle.parts())


def _pace(model: Model[Any]) -> float:
    """The seconds of the quickest generation. The first, a random start, counts only if it is alone."""
    state: State = {}
    times: list[float] = []
    with threadpool_limits(1):
        for generation in range(1, model.settings.generations + 1):
            began = time.monotonic()
            one = range(generation, generation + 1)
            state = advance(model.step, state, model.settings.seed, range(1), one, ONE_THREAD)
            times.append(time.monotonic() - began)
            if generation > 1 and sum(times) > TRIAL_SECONDS:
                break
    return min(times[1:] or times)
