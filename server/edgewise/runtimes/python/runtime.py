"""Python's runtime: pytest and Hypothesis, in the project's interpreter."""

from edgewise.project import Project
from edgewise.runtimes.protocol import Build, Collected
from edgewise.runtimes.python.launcher import Launcher
from edgewise.runtimes.runtime import COLLECTION_SECONDS, Runtime
from edgewise.runtimes.worker import Poll, Worker, WorkerLost


class PythonRuntime(Runtime):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._launcher = Launcher(project)
        self._warm: Worker | None = None

    def collect(self, selectors: list[str], poll: Poll = None) -> Collected:
        self._discard_warm()
        self._warm = self._launcher.start("probe", selectors, self.project.buffers)
        try:
            return self._warm.collected(COLLECTION_SECONDS, poll)
        except WorkerLost as lost:
            self._warm = None
            files = (selector.partition("::")[0] for selector in selectors)
            return Collected(errors=dict.fromkeys(files, f"Importing it {lost.detail}."))

    def start(self, build: Build, property_id: str) -> Worker:
        if build == "probe" and self._warm and self._warm.has_collected(property_id):
            worker, self._warm = self._warm, None
            return worker
        return self._launcher.start(build, [property_id], self.project.buffers)

    def stand_by(self, build: Build, property_id: str) -> None:
        """The launcher always stands by."""

    def use_buffers(self, buffers: dict[str, str]) -> None:
        super().use_buffers(buffers)
        self._discard_warm()

    def _discard_warm(self) -> None:
        if self._warm:
            self._warm.close()
            self._warm = None

    def close(self) -> None:
        self._launcher.close()
