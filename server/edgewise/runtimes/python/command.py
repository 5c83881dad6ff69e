"""How the Python launcher is started."""

import os
from pathlib import Path

from edgewise.project import Project

_ENTRY = Path(__file__).parents[2] / "workers" / "python" / "__main__.py"


def launcher_command(project: Project) -> tuple[list[str], dict[str, str]]:
    # A fixed hash seed makes set order, and so a campaign, repeat.
    environment = {"PYTHONHASHSEED": "0", **os.environ, **project.environment}
    environment.pop("PYTEST_CURRENT_TEST", None)
    return [str(project.executable), "-B", str(_ENTRY)], environment
