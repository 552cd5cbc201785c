import pytest

from paretoscope.engine.reservoir.analysis import CircuitAnalysis
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.workspace import GALLERY

CHOSEN_ROW = 7


@pytest.fixture(scope="session")
def run():
    return Run(GALLERY / "reservoir")


@pytest.fixture(scope="session")
def circuits(run):
    """Those that `draw` compares, found without the views."""
    state = run.state()
    highest = state["highest"]
    lowest = state["lowest"]
    genomes = {
        "Chosen": run.front().table["genome"][CHOSEN_ROW],
        "Top": highest["genome"][highest["te"].argmax()],
        "Random": state["random"]["genome"][0],
        "Bottom": lowest["genome"][lowest["te"].argmin()],
    }
    evaluator = run.model().evaluator
    return {name: CircuitAnalysis(evaluator, genome) for name, genome in genomes.items()}


@pytest.fixture
def context_with(context_of):
    """Makes a context for the bundled run, with one circuit selected."""
    return lambda **view: context_of(**{"run": "gallery/reservoir", "selected": CHOSEN_ROW} | view)


@pytest.fixture
def draw(context_with):
    return lambda panel, **view: panel.draw(context_with(**view))
