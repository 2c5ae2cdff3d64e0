import pytest

from kit import CARD, card
from mock_github import GitHub
from workflow import BROKEN, Remote


@pytest.fixture
def remote(tmp_path):
    """A repository with one sound card, and one that has had a fault all along."""
    remote = Remote(tmp_path / "remote")
    remote.commit({f"a/{CARD}": card(), f"old/{CARD}": BROKEN})
    return remote


@pytest.fixture
def api(remote):
    return GitHub(remote)


@pytest.fixture
def post(remote, serve, api):
    """Runs the step on a pull request, with a token and the mock as its API."""
    environment = {"GITHUB_API_URL": serve(api), "GITHUB_RUN_ID": "77"}

    def run(files, *, meanwhile=None, token="dummy", **inputs):
        return remote.run_pull_request(files, meanwhile=meanwhile, environment=environment, token=token, **inputs)

    return run
