import pytest

from components import dashboard, jobs


@pytest.fixture
def manager():
    manager = jobs.JobManager()
    yield manager
    manager.close()


@pytest.fixture
def client(workspace, manager):
    return dashboard.build(workspace, manager).server.test_client()
