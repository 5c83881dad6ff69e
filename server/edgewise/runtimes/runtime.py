"""What the core needs from a language's runtime."""

from abc import ABC, abstractmethod
from typing import Self

from edgewise.project import Project
from edgewise.runtimes.protocol import Build, Collected
from edgewise.runtimes.worker import Poll, Worker

COLLECTION_SECONDS = 300.0


class Runtime(ABC):
    """Starts workers for one project."""

    def __init__(self, project: Project) -> None:
        self.project = project

    @abstractmethod
    def collect(self, selectors: list[str], poll: Poll = None) -> Collected:
        """The properties under each `path` or `path::name`. May run the project's imports."""

    @abstractmethod
    def start(self, build: Build, property_id: str) -> Worker:
        """A worker that is collecting the property, or has done so. It returns at once."""

    def start_after_earlier_tests(self, property_id: str) -> Worker | None:
        """A plain worker that first runs its file's earlier tests, where they may matter."""
        return None

    @abstractmethod
    def stand_by(self, build: Build, property_id: str) -> None:
        """Do now what a later `start` can do before it reads the project's sources.

        What waits uses no processor time, and sees the text of the moment when it is started.
        """

    def use_buffers(self, buffers: dict[str, str]) -> None:
        """The project's text has changed. Workers started from now on see this unsaved text."""
        self.project = self.project.model_copy(update={"buffers": buffers})

    @abstractmethod
    def close(self) -> None:
        """End every worker."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
