import pytest


@pytest.fixture(scope="session")
def shared_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(autouse=True)
def edgewise_home(tmp_path_factory, shared_cache, monkeypatch):
    """Each test has its own consent and results, and none has the developer's."""
    home = tmp_path_factory.mktemp("home")
    (home / "cache").symlink_to(shared_cache)
    monkeypatch.setenv("EDGEWISE_HOME", str(home))
    # Hypothesis turns its database off where it sees these.
    for name in ("CI", "GITHUB_ACTIONS", "HYPOTHESIS_STORAGE_DIRECTORY"):
        monkeypatch.delenv(name, raising=False)
    return home
