"""The core's end of the launcher, a warm process in the project's runtime that becomes workers.

Where it can, it forks one for each job. Elsewhere it does the job itself, and another is started.
"""

import contextlib
import json
from collections.abc import Callable
from functools import partial
from typing import Any

from edgewise.errors import UserError
from edgewise.home import cache_directory
from edgewise.project import Project
from edgewise.runtimes.lines import Closed, Lines
from edgewise.runtimes.protocol import Build
from edgewise.runtimes.reaper import end_tree
from edgewise.runtimes.spawning import Spawned, Spawner
from edgewise.runtimes.worker import ToolError, Worker

START_SECONDS = 120.0
ANSWER_SECONDS = 30.0
Message = dict[str, Any]


class Launcher:
    def __init__(
        self,
        project: Project,
        command: list[str],
        environment: dict[str, str],
        read_slate: Callable[[bytes], Message],
    ) -> None:
        self._project = project
        self._command = command
        self._environment = environment
        self._read_slate = read_slate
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
        with contextlib.suppress(TimeoutError):
            self._lines = process.accept(START_SECONDS)
        self._send(
            {
                "root": str(project.root),
                "cache": str(cache_directory()),
                "cover": project.cover,
                "arguments": project.runner_arguments,
                "allow": project.allow.model_dump(),
            }
        )

    def _await_ready(self) -> Message:
        self._ready = self._ready or self._receive(START_SECONDS)
        if self._ready is None:
            # One that is too old to call back prints what it is.
            last = self._process.output().strip().rpartition("\n")[2]
            problem = f"did not start as {self._project.language.title()} 3"
            problem = f"{problem} ({last})" if last else problem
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
        process, lines, pid, control = self._fork() if ready["forks"] else self._hand_over(ready)
        job = {"op": "work", "build": build, "selectors": selectors, "buffers": buffers}
        places = {"folder": str(process.folder), "scratch": str(process.scratch)}
        with contextlib.suppress(Closed):  # Reported by the first wait.
            lines.send(json.dumps({**job, **places, "slate": str(process.slate)}))
        return Worker(lines, control, None if ready["caps_memory"] else pid)

    def _hand_over(self, ready: Message) -> tuple[Spawned, Lines, int, Callable[[str], Message]]:
        process, lines = self._process, self._lines
        assert lines is not None
        self._spawn()
        return process, lines, ready["pid"], partial(process.control, decode=self._read_slate)

    def _fork(self) -> tuple[Spawned, Lines, int, Callable[[str], Message]]:
        process, parent = self._spawner.prepare(), self._process
        self._send({"op": "fork", "endpoint": process.endpoint, "token": process.token})
        forked, lines = self._receive(ANSWER_SECONDS), None
        with contextlib.suppress(TimeoutError):
            lines = process.accept(ANSWER_SECONDS) if forked else None
        if forked is None or lines is None:
            process.end()
            parent.end()
            raise ToolError("The process that starts workers has stopped.")
        pid = forked["pid"]
        self._spawner.adopt(pid)

        def control(op: str) -> Message:
            if op == "peek":
                return process.control(op, self._read_slate)
            end_tree(pid)
            self._spawner.forget(process, pid)
            ending = None
            if parent is self._process:  # Only its parent can tell how it ended.
                self._send({"op": "wait", "pid": pid})
                ending = self._receive(ANSWER_SECONDS)
            return process.control(op, self._read_slate) | (ending or {})

        return process, lines, pid, control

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
