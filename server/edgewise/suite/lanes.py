"""A lane does one task at a time, in a thread of this process or in a process of its own."""

import contextlib
import os
import pickle
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from queue import SimpleQueue
from threading import Event, Thread
from typing import IO, Any

from edgewise.children import child_command, stoppable, take_stdio
from edgewise.suite.desk import Failed, Task, serve

CLOSING_SECONDS = 5.0

Listener = Callable[["Lane", object], None]
"""Called from another thread with each Progress and each result."""


class Lane(ABC):
    @abstractmethod
    def give(self, task: Task[object]) -> None: ...

    @abstractmethod
    def stop(self) -> None:
        """Ask the present task to end early, with what it has."""

    @abstractmethod
    def dismiss(self) -> None:
        """No more tasks will come."""

    @abstractmethod
    def join(self, seconds: float) -> None:
        """Wait that long for it to end its workers. They also end by themselves when it is gone."""


class ThreadLane(Lane):
    """Costs nothing to start, which matters to a run of one property."""

    def __init__(self, listener: Listener) -> None:
        self._inbox: SimpleQueue[tuple[Task[object], Event] | None] = SimpleQueue()
        self._stop = Event()
        tasks = iter(self._inbox.get, None)
        self._thread = Thread(target=serve, args=(tasks, partial(listener, self)), daemon=True)
        self._thread.start()

    def give(self, task: Task[object]) -> None:
        self._stop = Event()
        self._inbox.put((task, self._stop))

    def stop(self) -> None:
        self._stop.set()

    def dismiss(self) -> None:
        self.stop()
        self._inbox.put(None)

    def join(self, seconds: float) -> None:
        self._thread.join(seconds)


class ProcessLane(Lane):
    def __init__(self, listener: Listener, environment: Mapping[str, str] | None = None) -> None:
        # In a session of its own, so that Ctrl-C reaches it only as our request to stop.
        self._process = subprocess.Popen(
            child_command(__name__, "-P"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            start_new_session=True,
        )
        assert self._process.stdin and self._process.stdout
        self._outgoing = self._process.stdin
        self._reader = Thread(target=self._read, args=(self._process.stdout, listener), daemon=True)
        self._reader.start()

    def give(self, task: Task[object]) -> None:
        self._send(task)

    def stop(self) -> None:
        self._send(None)

    def dismiss(self) -> None:
        with contextlib.suppress(OSError):
            self._outgoing.close()

    def join(self, seconds: float) -> None:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)
        self._process.kill()
        self._process.wait()
        self._reader.join()

    def _send(self, message: object) -> None:
        with contextlib.suppress(OSError):  # The reader tells of its death.
            _write(self._outgoing, message)

    def _read(self, incoming: IO[bytes], listener: Listener) -> None:
        with incoming:
            for news in _messages(incoming):
                listener(self, news)
        listener(self, Lost("The process that ran the campaign ended unexpectedly."))


class Lost(Failed):
    """The lane is gone, and its task with it."""


def _write(stream: IO[bytes], message: object) -> None:
    stream.write(pickle.dumps(message))
    stream.flush()


def _messages(stream: IO[bytes]) -> Iterator[Any]:
    with contextlib.suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(stream)


def main() -> None:
    """The other end of a ProcessLane. None in place of a task stops the present one."""
    incoming, outgoing = take_stdio()

    def send(news: object) -> None:
        with contextlib.suppress(BrokenPipeError):
            _write(outgoing, news)

    serve(stoppable(_messages(incoming), CLOSING_SECONDS, lambda: os._exit(1)), send)
    os._exit(0)
