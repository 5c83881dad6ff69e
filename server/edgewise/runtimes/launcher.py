"""The core's end of the launcher, a warm process in the project's runtime that starts workers."""

import contextlib
import json
import socket
import subprocess
import tempfile
from typing import Any

from edgewise.errors import UserError
from edgewise.home import cache_directory
from edgewise.project import Project
from edgewise.runtimes.lines import Closed, Lines
from edgewise.runtimes.protocol import Build
from edgewise.runtimes.worker import ToolError, Worker

START_SECONDS = 120.0
ANSWER_SECONDS = 30.0


class Launcher:
    def __init__(self, project: Project, command: list[str], environment: dict[str, str]) -> None:
        self._project = project
        self._command = command
        self._environment = environment
        self._start()

    def _start(self) -> None:
        project = self._project
        ours, theirs = socket.socketpair()
        self._lines = Lines(ours)
        with theirs, tempfile.TemporaryFile() as output:
            try:
                # In a session of its own, so that it outlives a signal to us and ends its workers.
                self._process = subprocess.Popen(
                    [*self._command, str(theirs.fileno())],
                    cwd=project.root,
                    env=self._environment,
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    pass_fds=[theirs.fileno()],
                    start_new_session=True,
                )
            except OSError as error:
                ours.close()
                reason = error.strerror
                raise UserError(
                    f"The interpreter {project.executable} cannot be run: {reason}."
                ) from None
            theirs.close()
            configuration = {
                "root": str(project.root),
                "cache": str(cache_directory()),
                "cover": project.cover,
                "arguments": project.runner_arguments,
                "background": project.background,
                "allow": project.allow.model_dump(),
            }
            try:
                problem = self._ask(configuration, START_SECONDS).get("problem")
            except ToolError:
                output.seek(0)
                last = output.read().decode(errors="replace").strip().rpartition("\n")[2]
                problem = f"did not start as {project.language.title()} 3" + (
                    f" ({last})" if last else ""
                )
        if problem:
            self.close()
            raise UserError(f"The interpreter {project.executable} {problem}.")

    def start(self, build: Build, selectors: list[str], buffers: dict[str, str]) -> Worker:
        if self._process.poll() is not None:
            self._lines.socket.close()
            self._start()
        ours, theirs = socket.socketpair()
        with theirs:
            self._ask({"op": "fork", "build": build, "selectors": selectors, "buffers": buffers})
            socket.send_fds(self._lines.socket, [b"."], [theirs.fileno()])
        pid = self._receive(ANSWER_SECONDS)["pid"]
        return Worker(Lines(ours), lambda op: self._ask({"op": op, "pid": pid}))

    def close(self) -> None:
        self._lines.socket.close()
        try:
            self._process.wait(2)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def _ask(self, request: dict[str, Any], seconds: float = ANSWER_SECONDS) -> dict[str, Any]:
        with contextlib.suppress(Closed):  # It may have answered before it went.
            self._lines.send(json.dumps(request))
        return self._receive(seconds)

    def _receive(self, seconds: float) -> dict[str, Any]:
        try:
            line = self._lines.receive(seconds)
        except Closed:
            line = None
        if line is None:
            self.close()
            raise ToolError("The process that starts workers has stopped.")
        reply: dict[str, Any] = json.loads(line)
        return reply
