import pytest

from edgewise.errors import UserError
from edgewise.runtimes.python.interpreter import find_interpreter


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Makes interpreters that are symlinks to one program, which leaves a mark if it is run."""
    monkeypatch.setenv("VIRTUAL_ENV", str(tmp_path / "active"))
    monkeypatch.setenv("PATH", str(tmp_path / "system" / "bin"))
    program = tmp_path / "program"
    program.write_text(f"#!/bin/sh\n: > '{tmp_path}/ran'\n")
    program.chmod(0o755)

    def link(environment):
        python = tmp_path / environment / "bin" / "python"
        python.parent.mkdir(parents=True)
        python.symlink_to(program)
        return python

    yield link
    assert not (tmp_path / "ran").exists()


def test_each_source_overrides_those_after_it(tmp_path, install):
    root = tmp_path / "repository" / "project"
    (tmp_path / "repository" / ".git").mkdir(parents=True)
    with pytest.raises(UserError, match="No Python interpreter"):
        find_interpreter(root)
    for place in ("system", "repository/.venv", "repository/project/.venv", "active"):
        python = install(place)
        assert find_interpreter(root) == python


def test_an_environment_above_the_repository_is_not_the_projects(tmp_path, install):
    install(".venv")
    assert install("system") == find_interpreter(tmp_path / "project")


def test_a_choice_is_a_path_an_environment_or_a_command(tmp_path, install):
    install("active")
    python, system = install("my env"), install("system")
    assert find_interpreter(tmp_path, "my env/bin/python") == python
    assert find_interpreter(tmp_path, "my env") == python
    assert find_interpreter(tmp_path, "python") == system


def test_a_missing_choice_is_not_replaced_by_another(tmp_path, install):
    install("active")
    with pytest.raises(UserError, match="gone does not exist"):
        find_interpreter(tmp_path, "gone")
