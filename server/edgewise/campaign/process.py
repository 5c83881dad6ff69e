"""The process in which the language server's campaigns run, where they can be killed.

It touches no project until a job names one, so the server can start it ahead of consent.
"""

import json
import os
import queue
import threading
import time
import traceback
from typing import BinaryIO

from edgewise.campaign.host import Host
from edgewise.campaign.jobs import STOP, Event, Job, encode
from edgewise.errors import UserError
from edgewise.runtimes.reaper import end_tree
from edgewise.stdio import take_stdio

NICENESS = 10
EXIT_GRACE = 2.0

Inbox = queue.SimpleQueue[tuple[Job, threading.Event] | None]


def _listen(incoming: BinaryIO, inbox: Inbox) -> None:
    stop = threading.Event()
    for line in incoming:
        if line == STOP:
            stop.set()
        else:
            stop = threading.Event()
            inbox.put((Job.model_validate(json.loads(line)), stop))
    stop.set()
    inbox.put(None)
    # The server is gone, so nobody else would end a job that hangs.
    time.sleep(EXIT_GRACE)
    end_tree(os.getpid())


def main() -> None:
    """Serve jobs until the pipe closes. The process must lead its own process group."""
    incoming, outgoing = take_stdio()
    if hasattr(os, "nice"):
        os.nice(NICENESS)  # Workers inherit it.

    def send(event: Event) -> None:
        outgoing.write(encode(event))
        outgoing.flush()

    inbox: Inbox = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(incoming, inbox), daemon=True).start()
    host = Host(send)
    try:
        while task := inbox.get():
            try:
                event = host.do(*task)
            except UserError as error:
                event = Event(error=str(error))
            except BrokenPipeError:
                raise
            except Exception as error:
                traceback.print_exc()
                host.close()
                event = Event(error=f"Edgewise itself failed, not your code: {error!r}")
            event.done = True
            send(event)
    except BrokenPipeError:
        return
    finally:
        host.close()
