import shutil

import pytest

from paretoscope.engine.runs.folder import Run
from paretoscope.engine.workspace import GALLERY, HeldFront


@pytest.fixture
def showing(workspace, context_of):
    """Makes the context of a front from memory."""

    def showing(front, **view):
        workspace.held["held"] = HeldFront(front)
        return context_of(run="held", **view)

    return showing


@pytest.fixture
def own_run(workspace):
    """A finished ageing run called "own", which a test may change."""
    shutil.copytree(GALLERY / "ageing-majority", workspace.root / "own")
    return Run(workspace.root / "own")
