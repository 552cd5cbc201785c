"""Small studies, and tasks that misbehave. Workers import this module."""

import os

from paretoscope.engine.studies.folder import Study, plan
from paretoscope.engine.studies.task import run_task
from tests.support import assert_same_state

SIZES = {"population": 60, "generations": 250, "replicates": 3}
AXES = {"damage": [0.04, 0.3], "lifespan": [50, 300]}
HOURS_A_GENERATION = {"population": 20_000, "lifetimes": 100_000}


def new_study(path):
    return Study.create(path, plan("ageing", SIZES, AXES))


def endless_study(path):
    return Study.create(path, plan("ageing", HOURS_A_GENERATION, {"lifespan": [998, 999, 1000]}))


def is_searching(scratch):
    """Whether a task whose temporary files go to this folder is in a generation."""
    manifests = [*scratch.glob("paretoscope-*/run/*.json"), *scratch.glob("paretoscope-*/*/run/*.json")]
    return any('"running"' in file.read_text() for file in manifests)


def assert_same_results(one, other):
    assert [outcome.row() for outcome in one.outcomes()] == [outcome.row() for outcome in other.outcomes()]
    for member in one.members():
        assert_same_state(one.run(member.name).state(), other.run(member.name).state())


def deadly_task(model, settings, *rest, **options):
    """The first replicate of the first condition ends its process."""
    if (settings["damage"], settings["lifespan"], settings["first_replicate"]) == (0.04, 50, 0):
        os._exit(7)
    return run_task(model, settings, *rest, **options)
