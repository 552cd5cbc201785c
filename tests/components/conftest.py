import pytest

from paretoscope.components import dashboard
from paretoscope.components.core.context import Context
from paretoscope.components.core.view import View
from paretoscope.components.parts import build_registry
from paretoscope.components.server import jobs
from tests.components.client import order, question


@pytest.fixture(scope="session")
def registry():
    return build_registry()


@pytest.fixture
def context_of(workspace, registry):
    """Makes the context of a view, whose keys are given by name."""
    return lambda **view: Context(workspace, View(view), registry)


@pytest.fixture
def manager():
    manager = jobs.JobManager()
    yield manager
    manager.close()


@pytest.fixture
def client(workspace, manager):
    return dashboard.build(workspace, manager).server.test_client()


@pytest.fixture
def act(client):
    return lambda name, values, **view: client.post("/action", json=order(name, values, **view)).json


@pytest.fixture
def ask(client):
    def ask(panel, **view):
        (answer,) = client.post("/panels", json=question(panel, **view)).json
        assert "message" not in answer, answer
        return answer

    return ask
