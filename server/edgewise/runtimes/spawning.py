"""Workers that are started as programs, and call back on a private socket."""

import contextlib
import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from edgewise.errors import UserError
from edgewise.runtimes import reaper
from edgewise.runtimes.lines import Closed, Lines
from edgewise.runtimes.worker import Poll, State, WorkerLost

LONGEST_OUTPUT = 1 << 16
_FLOOD_BYTES = 16 << 20
_GLANCE_SECONDS = 0.02
_ENDED_BY_US = (None, -9, -15)


class Spawner:
    def __init__(self) -> None:
        self._folder = Path(tempfile.mkdtemp(prefix="edgewise-")).resolve()
        self._processes: set[Spawned] = set()
        self._reaper = reaper.Reaper(str(self._folder))

    def prepare(self) -> "Spawned":
        """A folder and an address for a process that has yet to be started."""
        process = Spawned(Path(tempfile.mkdtemp(dir=self._folder)), self)
        self._processes.add(process)
        return process

    def adopt(self, pid: int) -> None:
        self._reaper.watch(pid)

    def forget(self, process: "Spawned", pid: int | None) -> None:
        self._processes.discard(process)
        if pid is not None:
            self._reaper.forget(pid)

    def close(self) -> None:
        for process in list(self._processes):
            process.end()
        self._reaper.close()


class Spawned:
    """One process and its descendants. Whichever of them calls must first send the token."""

    def __init__(self, folder: Path, spawner: Spawner) -> None:
        self.folder = folder
        self.scratch = folder / "tmp"
        self.slate = folder / "slate"
        """Where the worker keeps the running input, to be read after a hang or a crash."""
        self.token = secrets.token_hex(16)
        self.scratch.mkdir()
        self.slate.touch()
        (folder / "output").touch()
        self._spawner = spawner
        self._listener, self.endpoint = _listen(folder)
        self._process: subprocess.Popen[bytes] | None = None

    def start(self, command: Sequence[str], cwd: Path, environment: Mapping[str, str]) -> None:
        with (self.folder / "output").open("ab") as output:
            try:
                self._process = subprocess.Popen(
                    command,
                    cwd=cwd,
                    env={**environment, reaper.FAMILY: str(self.folder.parent)},
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    start_new_session=True,
                )
            except OSError as error:
                self.end()
                raise UserError(f"{command[0]} cannot be run: {error.strerror}.") from None
        self._spawner.adopt(self._process.pid)

    @property
    def exit_code(self) -> int | None:
        return self._process.poll() if self._process else None

    def accept(self, seconds: float, poll: Poll = None) -> Lines | None:
        """The next call, or None if the process ends first. Raises WorkerLost if it is late."""
        end = time.monotonic() + seconds
        self._listener.settimeout(_GLANCE_SECONDS)
        while True:
            has_ended = self.exit_code is not None
            with contextlib.suppress(TimeoutError):
                if lines := self._greet(self._listener.accept()[0]):
                    return lines
            if has_ended:
                return None
            self._stem_flood()
            if poll:
                poll()
            if time.monotonic() > end:
                raise WorkerLost("late", f"took more than {seconds:.1f} s", None)

    def _greet(self, connection: socket.socket) -> Lines | None:
        if connection.family == socket.AF_INET:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        lines = Lines(connection)
        with contextlib.suppress(Closed):
            if secrets.compare_digest(lines.receive(5) or b"", self.token.encode()):
                return lines
        connection.close()
        return None

    def _stem_flood(self) -> None:
        with contextlib.suppress(OSError):
            if (self.folder / "output").stat().st_size > _FLOOD_BYTES:
                os.truncate(self.folder / "output", 0)

    def output(self) -> str:
        """The end of what it has printed."""
        with (self.folder / "output").open("rb") as output:
            output.seek(max(output.seek(0, os.SEEK_END) - LONGEST_OUTPUT, 0))
            return output.read().decode(errors="replace")

    def end(self) -> None:
        if self._process:
            reaper.end_tree(self._process.pid)
            self._process.kill()
            self._process.wait()
        self._listener.close()
        self._spawner.forget(self, self._process.pid if self._process else None)
        shutil.rmtree(self.folder, ignore_errors=True)

    def peek(self, read_slate: Callable[[bytes], State]) -> State:
        """`read_slate` raises ValueError for a slate that it cannot read."""
        self._stem_flood()
        try:
            return read_slate(self.slate.read_bytes())
        except (ValueError, OSError):
            return {"beat": -1, "input": {}}  # Caught in mid-write, so it is making progress.

    def finish(self) -> int | None:
        """Ends it. One that was already on its way out keeps its own status, which is returned."""
        own = None
        if self._process:
            with contextlib.suppress(subprocess.TimeoutExpired):
                own = self._process.wait(_GLANCE_SECONDS / 4)
        self.end()
        return own if self.exit_code in _ENDED_BY_US else self.exit_code


def _listen(folder: Path) -> tuple[socket.socket, str | int]:
    """A path where possible, since remote editors offer to forward every port that opens."""
    if hasattr(socket, "AF_UNIX"):
        path = str(folder / "call")
        with contextlib.suppress(OSError):  # The path is too long for a socket.
            return socket.create_server(path, family=socket.AF_UNIX), path
    listener = socket.create_server(("127.0.0.1", 0))
    return listener, listener.getsockname()[1]
