"""Edgewise's own child processes: how one is started, and how it takes tasks on a pipe."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from queue import SimpleQueue
from threading import Event, Thread
from typing import BinaryIO, TypeVar

Task = TypeVar("Task")


def child_command(module: str, isolation: str) -> list[str]:
    """Calls the module's `main`. `isolation` is Python's option that keeps the user's files away.

    It may also drop the folder that Edgewise is installed in, so that one is put back.
    """
    script = f"import sys; sys.path.append(sys.argv[1]); from {module} import main; main()"
    return [sys.executable, isolation, "-c", script, str(Path(__file__).parents[1])]


def take_stdio() -> tuple[BinaryIO, BinaryIO]:
    """Move both streams to private descriptors. From here on, `print` goes to standard error."""
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return incoming, outgoing


def stoppable(
    messages: Iterable[Task | None], grace: float, give_up: Callable[[], None]
) -> Iterator[tuple[Task, Event]]:
    """Each task, with an event that is set by a None after it or by the end of the messages.

    At that end the parent may be dead, and then nobody else would end a task that hangs. So
    `give_up` is called if the process still runs `grace` seconds later.
    """
    inbox: SimpleQueue[tuple[Task, Event] | None] = SimpleQueue()

    def listen() -> None:
        stop = Event()
        for task in messages:
            if task is None:
                stop.set()
            else:
                stop = Event()
                inbox.put((task, stop))
        stop.set()
        inbox.put(None)
        time.sleep(grace)
        give_up()

    Thread(target=listen, daemon=True).start()
    return iter(inbox.get, None)
