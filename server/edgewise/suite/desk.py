"""Where a lane's tasks are done: one runtime and one campaign at a time, kept between tasks."""

import contextlib
import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from threading import Event
from typing import Protocol, TypeVar

from edgewise.campaign.campaign import Campaign
from edgewise.campaign.options import Options
from edgewise.campaign.report import Incident, Progress
from edgewise.errors import UserError
from edgewise.project import Project
from edgewise.runtimes.launch import launch
from edgewise.runtimes.runtime import Runtime
from edgewise.runtimes.worker import ToolError

Result = TypeVar("Result", covariant=True)


class Task(Protocol[Result]):
    """Tasks and their results are pickled on the way to and from another process."""

    def do(self, desk: "Desk", stop: Event) -> Result: ...


@dataclass(frozen=True)
class Failed:
    """The result of a task that could not be done."""

    message: str


class Desk:
    def __init__(self, tell: Callable[[Progress], None]) -> None:
        self.tell = tell
        self._runtime: Runtime | None = None
        self._campaign: tuple[str, Campaign] | None = None

    def runtime(self, project: Project) -> Runtime:
        if self._runtime is None or self._runtime.project != project:
            self.clear()
            self._runtime = launch(project)
        return self._runtime

    def campaign(self, project: Project, name: str, options: Options, resume: bool) -> Campaign:
        runtime = self.runtime(project)
        if not (resume and self._campaign and self._campaign[0] == name):
            self.end_campaign()
            self._campaign = name, Campaign(runtime, name, options)
        return self._campaign[1]

    def end_campaign(self) -> list[Incident]:
        """Its incidents, which are complete only once its fixtures have been torn down."""
        if not self._campaign:
            return []
        (_, campaign), self._campaign = self._campaign, None
        with campaign:
            return campaign.tear_down()

    def clear(self) -> None:
        try:
            self.end_campaign()
        finally:
            if self._runtime:
                runtime, self._runtime = self._runtime, None
                runtime.close()


def serve(tasks: Iterable[tuple[Task[object], Event]], send: Callable[[object], None]) -> None:
    """Answers each task with any amount of Progress and then its result."""
    desk = Desk(send)
    try:
        for task, stop in tasks:
            send(_attempt(desk, task, stop))
    finally:
        desk.clear()


def _attempt(desk: Desk, task: Task[object], stop: Event) -> object:
    try:
        return task.do(desk, stop)
    except (UserError, ToolError) as error:
        message = str(error)
    except Exception:
        message = f"This is a fault in Edgewise, not in your code.\n{traceback.format_exc()}"
    with contextlib.suppress(Exception):
        desk.clear()
    return Failed(message)
