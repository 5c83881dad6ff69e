"""Starting the runtime of a project's language."""

from edgewise.project import Project
from edgewise.runtimes.runtime import Runtime


def launch(project: Project) -> Runtime:
    """Raises UserError if the project's interpreter cannot run its tests."""
    # Imported here, since start-up is most of the time to a bug.
    if project.language == "node":
        from edgewise.runtimes.node.runtime import NodeRuntime

        return NodeRuntime(project)
    from edgewise.runtimes.python.runtime import PythonRuntime

    return PythonRuntime(project)
