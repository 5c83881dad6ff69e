"""Starting the runtime of a project's language."""

from edgewise.project import Project
from edgewise.runtimes.launcher import Launcher
from edgewise.runtimes.python.command import launcher_command
from edgewise.runtimes.runtime import Runtime


def launch(project: Project) -> Runtime:
    """Raises UserError if the project's interpreter cannot run its tests."""
    command, environment = launcher_command(project)
    return Runtime(project, Launcher(project, command, environment))
