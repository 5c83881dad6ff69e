"""The process in which the language server's campaigns run, where they can be killed.

It touches no project until a job names one, so the server can start it ahead of consent.
"""

import json
import os
import queue
import signal
import threading
import time
import traceback
from collections.abc import Callable
from typing import BinaryIO

from edgewise.campaign.campaign import Campaign
from edgewise.campaign.jobs import STOP, Event, Job, Setup, encode
from edgewise.campaign.report import Progress
from edgewise.errors import UserError
from edgewise.runtimes.launch import launch
from edgewise.runtimes.runtime import Runtime
from edgewise.stdio import take_stdio

NICENESS = 10
KEPT_CAMPAIGNS = 3
"""Each holds live workers. An older one resumes from the store instead."""
REPORT_INTERVAL = 1.0
EXIT_GRACE = 2.0

Inbox = queue.SimpleQueue[tuple[Job, threading.Event] | None]


class Host:
    """Does jobs one at a time, keeping the runtime and recent campaigns warm between them."""

    def __init__(self, send: Callable[[Event], None]) -> None:
        self._send = send
        self._live: tuple[Setup, Runtime] | None = None
        self._campaigns: dict[str, Campaign] = {}

    def do(self, job: Job, stop: threading.Event) -> Event:
        started = time.monotonic()
        runtime = self._runtime(job.setup)
        if job.op == "launch":
            return Event()
        if job.op == "collect":
            return _collect(runtime, job.property, stop)
        campaign = self._campaign(runtime, job)
        if job.op == "replay":
            return Event(replayed=campaign.replay(job.witness))
        if job.op == "shrink":
            return Event(shrunk=campaign.shrink(job.witness, job.seconds))
        if job.edge is not None:
            campaign.prefer_edge(job.edge)
        if job.hypothesis is not None:
            campaign.prefer_hypothesis(job.hypothesis)
        report = campaign.run(job.seconds, self._reporter(campaign), started=started, stop=stop)
        return Event(report=report, trace=campaign.decisions())

    def close(self) -> None:
        while self._campaigns:
            self._campaigns.popitem()[1].close()
        if self._live:
            (_, runtime), self._live = self._live, None
            runtime.close()

    def _runtime(self, setup: Setup) -> Runtime:
        if self._live is None or self._live[0] != setup:
            self.close()
            self._live = setup, launch(setup.project)
        return self._live[1]

    def _campaign(self, runtime: Runtime, job: Job) -> Campaign:
        campaign = self._campaigns.pop(job.property, None)
        if len(self._campaigns) >= KEPT_CAMPAIGNS:
            self._campaigns.pop(next(iter(self._campaigns))).close()
        self._campaigns[job.property] = campaign or Campaign(
            runtime, job.property, job.setup.options
        )
        return self._campaigns[job.property]

    def _reporter(self, campaign: Campaign) -> Callable[[Progress], None]:
        """Send news at once, and a report whose counts alone have moved only now and then."""
        revision, reported_at = -1, 0.0

        def report(progress: Progress) -> None:
            nonlocal revision, reported_at
            event = Event(progress=progress)
            if progress.revision != revision or progress.seconds > reported_at + REPORT_INTERVAL:
                revision, reported_at = progress.revision, progress.seconds
                event.report = campaign.report()
            self._send(event)

        return report


def _collect(runtime: Runtime, selector: str, stop: threading.Event) -> Event:
    def poll() -> None:
        if stop.is_set():
            raise UserError("Stopped while importing the tests.")

    return Event(collected=runtime.collect([selector], poll))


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
    os.killpg(os.getpid(), signal.SIGKILL)


def main() -> None:
    """Serve jobs until the pipe closes. The process must lead its own process group."""
    incoming, outgoing = take_stdio()
    os.nice(NICENESS)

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
