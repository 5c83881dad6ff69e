"""The process in which the language server's campaigns run, where they can be killed.

It touches no project until a job names one, so the server can start it ahead of consent.
"""

import json
import os
import traceback

from edgewise.children import stoppable, take_stdio
from edgewise.errors import UserError
from edgewise.hosting.host import Host
from edgewise.hosting.jobs import STOP, Event, Job, encode
from edgewise.runtimes.reaper import end_tree

NICENESS = 10
EXIT_GRACE = 2.0


def main() -> None:
    """Serve jobs until the pipe closes. The process must lead its own process group."""
    incoming, outgoing = take_stdio()
    if hasattr(os, "nice"):
        os.nice(NICENESS)  # Workers inherit it.

    def send(event: Event) -> None:
        outgoing.write(encode(event))
        outgoing.flush()

    jobs = (None if line == STOP else Job.model_validate(json.loads(line)) for line in incoming)
    host = Host(send)
    try:
        for job, stop in stoppable(jobs, EXIT_GRACE, lambda: end_tree(os.getpid())):
            try:
                event = host.do(job, stop)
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
