"""What the core needs from a language's runtime."""

from collections.abc import Callable
from types import TracebackType
from typing import Self

from edgewise.project import Project
from edgewise.runtimes.launcher import Launcher
from edgewise.runtimes.protocol import Build, Collected
from edgewise.runtimes.worker import Worker, WorkerLost

COLLECTION_SECONDS = 300.0


class Runtime:
    """Starts workers for one project."""

    def __init__(self, project: Project, launcher: Launcher) -> None:
        self.project = project
        self._launcher = launcher
        self._warm: Worker | None = None

    def collect(self, selectors: list[str], poll: Callable[[], None] | None = None) -> Collected:
        """The properties under each `path` or `path::name`. Runs the project's imports."""
        if self._warm:
            self._warm.close()
        self._warm = self._launcher.start("probe", selectors)
        try:
            return self._warm.collected(COLLECTION_SECONDS, poll)
        except WorkerLost as lost:
            self._warm = None
            files = (selector.partition("::")[0] for selector in selectors)
            return Collected(errors=dict.fromkeys(files, f"Importing it {lost.detail}."))

    def start(self, build: Build, property_id: str) -> Worker:
        """A worker that is collecting the property, or has done so. It returns at once."""
        if build == "probe" and self._warm and self._warm.has_collected(property_id):
            worker, self._warm = self._warm, None
            return worker
        return self._launcher.start(build, [property_id])

    def close(self) -> None:
        self._launcher.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        self.close()
