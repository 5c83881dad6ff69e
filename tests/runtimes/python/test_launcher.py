import pytest

from edgewise.errors import UserError
from edgewise.project import Project
from edgewise.runtimes.launch import launch
from edgewise.runtimes.python import launcher


def test_an_interpreter_that_never_calls_back_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(launcher, "START_SECONDS", 0.1)
    program = tmp_path / "python"
    program.write_text("#!/bin/sh\nexec sleep 600\n")
    program.chmod(0o755)
    with pytest.raises(UserError, match=f"{program} did not start as Python 3"):
        launch(Project(root=tmp_path, executable=program))
