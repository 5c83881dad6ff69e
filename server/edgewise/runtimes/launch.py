"""Starting the runtime of a project's language."""

from edgewise.project import Project
from edgewise.runtimes.python.runtime import PythonRuntime
from edgewise.runtimes.runtime import Runtime


def launch(project: Project) -> Runtime:
    """Raises UserError if the project's interpreter cannot run its tests."""
    return PythonRuntime(project)
