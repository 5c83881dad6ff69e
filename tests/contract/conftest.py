import shutil
from pathlib import Path

import pytest

from support.projects import write_project

FIXTURES = Path(__file__).parents[2] / "fixtures"


@pytest.fixture(scope="module")
def copy_of(tmp_path_factory):
    """Makes a project of a scratch copy of a fixture."""

    def copy(name):
        project = write_project(tmp_path_factory.mktemp(name), {})
        shutil.copytree(FIXTURES / name, project.root, dirs_exist_ok=True)
        return project

    return copy
