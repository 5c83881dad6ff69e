"""The core's end of the launcher, a warm process in the project's Python that becomes workers.

Where it can, it forks one for each job. Elsewhere it does the job itself, and another is started.
"""

import contextlib
import json
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from edgewise.errors import UserError
from edgewise.home import cache_directory
from edgewise.project import Project
from edgewise.runtimes.lines import Closed, Lines
from edgewise.runtimes.protocol import Build
from edgewise.runtimes.reaper import end_tree
from edgewise.runtimes.spawning import Spawned, Spawner
from edgewise.runtimes.worker import State, ToolError, Worker, WorkerLost
from edgewise.workers.python.slate import read_slate

START_SECONDS = 120.0
ANSWER_SECONDS = 30.0
_ENTRY = Path(__file__).parents[2] / "workers" / "python" / "__main__.py"
Message = dict[str, Any]


def launcher_command(project: Project) -> tuple[list[str], dict[str, str]]:
    """With its whole environment."""
    # A fixed hash seed makes set order, and so a campaign, repeat.
    environment = {"PYTHONHASHSEED": "0", **os.environ, **project.environment}
    environment.pop("PYTEST_CURRENT_TEST", None)
    return [str(project.executable), "-B", str(_ENTRY)], environment


def worker_settings(project: Project) -> Message:
    return {
        "root": str(project.root),
        "cache": str(cache_directory()),
        "cover": project.cover,
        "arguments": project.runner_arguments,
        "allow": project.allow.model_dump(),
    }


class _PythonWorker(Worker):
    def __init__(
        self, lines: Lines, process: Spawned, uncapped: int | None, end_fork: Callable[[], State]
    ) -> None:
        """A fork is not our child, so `end_fork` ends it and tells how it ended."""
        super().__init__(lines, uncapped)
        self._process = process
        self._end_fork = end_fork

    def _peek(self) -> State:
        return self._process.peek(read_slate)

    def _end(self) -> State:
        ending = self._end_fork()
        return self._peek() | {"exit": self._process.finish()} | ending


class Launcher:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._command, self._environment = launcher_command(project)
        self._spawner = Spawner()
        try:
            self._spawn()
            self._await_ready()
        except BaseException:
            self._spawner.close()
            raise

    def _spawn(self) -> None:
        project = self._project
        self._ready: Message | None = None
        process = self._process = self._spawner.prepare()
        address = json.dumps([process.endpoint, process.token])
        environment = {**self._environment, "EDGEWISE_CALL": address}
        try:
            process.start(self._command, project.root, environment)
        except UserError as error:
            raise UserError(f"The interpreter {error}") from None
        self._lines = None
        with contextlib.suppress(WorkerLost):
            self._lines = process.accept(START_SECONDS)
        self._send(worker_settings(project))

    def _await_ready(self) -> Message:
        self._ready = self._ready or self._receive(START_SECONDS)
        if self._ready is None:
            # One that is too old to call back prints what it is.
            last = self._process.output().strip().rpartition("\n")[2]
            problem = "did not start as Python 3" + (f" ({last})" if last else "")
            self._ready = {"problem": last if last.startswith("is ") else problem}
        if "problem" in self._ready:
            raise UserError(f"The interpreter {self._project.executable} {self._ready['problem']}.")
        return self._ready

    def start(self, build: Build, selectors: list[str], buffers: dict[str, str]) -> Worker:
        with contextlib.suppress(ToolError):  # It was killed, and another takes its place.
            return self._start(build, selectors, buffers)
        return self._start(build, selectors, buffers)

    def _start(self, build: Build, selectors: list[str], buffers: dict[str, str]) -> Worker:
        if self._process.exit_code is not None:
            self._hang_up()
            self._process.end()
            self._spawn()
        ready = self._await_ready()
        end_fork: Callable[[], State] = dict
        if ready["forks"]:
            process, lines, pid = self._fork()
            end_fork = partial(self._end_fork, process, pid, self._process)
        else:
            assert self._lines
            process, lines, pid = self._process, self._lines, ready["pid"]
            self._spawn()
        job = {"op": "work", "build": build, "selectors": selectors, "buffers": buffers}
        places = {"folder": str(process.folder), "scratch": str(process.scratch)}
        with contextlib.suppress(Closed):  # Reported by the first wait.
            lines.send(json.dumps({**job, **places, "slate": str(process.slate)}))
        return _PythonWorker(lines, process, None if ready["caps_memory"] else pid, end_fork)

    def _fork(self) -> tuple[Spawned, Lines, int]:
        process = self._spawner.prepare()
        self._send({"op": "fork", "endpoint": process.endpoint, "token": process.token})
        forked, lines = self._receive(ANSWER_SECONDS), None
        with contextlib.suppress(WorkerLost):
            lines = process.accept(ANSWER_SECONDS) if forked else None
        if forked is None or lines is None:
            process.end()
            self._process.end()
            raise ToolError("The process that starts workers has stopped.")
        self._spawner.adopt(forked["pid"])
        return process, lines, forked["pid"]

    def _end_fork(self, process: Spawned, pid: int, parent: Spawned) -> State:
        end_tree(pid)
        self._spawner.forget(process, pid)
        if parent is not self._process:  # Only its parent can tell how it ended.
            return {}
        self._send({"op": "wait", "pid": pid})
        return self._receive(ANSWER_SECONDS) or {}

    def _send(self, request: Message) -> None:
        if self._lines:
            with contextlib.suppress(Closed):  # It may have answered before it went.
                self._lines.send(json.dumps(request))

    def _receive(self, seconds: float) -> Message | None:
        with contextlib.suppress(Closed):
            if self._lines and (line := self._lines.receive(seconds)):
                return dict(json.loads(line))
        return None

    def _hang_up(self) -> None:
        if self._lines:
            self._lines.socket.close()

    def close(self) -> None:
        self._hang_up()
        self._spawner.close()
