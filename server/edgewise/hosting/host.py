"""Does the language server's jobs one at a time, keeping runtimes and recent campaigns warm."""

import contextlib
import json
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from edgewise.campaign.campaign import Campaign
from edgewise.campaign.report import Progress
from edgewise.errors import UserError
from edgewise.hosting.jobs import Event, Job, Setup
from edgewise.runtimes.launch import launch
from edgewise.runtimes.runtime import Runtime

KEPT_RUNTIMES = 2
KEPT_CAMPAIGNS = 3
"""Each holds live workers. An older one resumes from the store instead."""
REPORT_INTERVAL = 1.0


@dataclass
class _Warm:
    setup: Setup
    runtime: Runtime


class Host:
    def __init__(self, send: Callable[[Event], None]) -> None:
        self._send = send
        self._projects: dict[tuple[Path, str], _Warm] = {}
        self._campaigns: dict[tuple[Runtime, str], Campaign] = {}
        """Both with the most recently used last."""

    def do(self, job: Job, stop: threading.Event) -> Event:
        started = time.monotonic()
        runtime = self._runtime(job.setup)
        if job.op == "launch":
            runtime.stand_by("probe", job.property)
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
        reporter = self._reporter(campaign, runtime)
        report = campaign.run(job.seconds, reporter, started=started, stop=stop)
        return Event(report=report, trace=json.dumps(campaign.decisions().model_dump()))

    def close(self) -> None:
        while self._projects:
            self._retire(self._projects.popitem()[1].runtime)

    def _runtime(self, setup: Setup) -> Runtime:
        key = setup.project.root, setup.project.language
        if (warm := self._projects.pop(key, None)) and not warm.setup.shares_runtime_with(setup):
            self._retire(warm.runtime)
            warm = None
        if len(self._projects) >= KEPT_RUNTIMES:
            self._retire(self._projects.pop(next(iter(self._projects))).runtime)
        warm = self._projects[key] = warm or _Warm(setup, launch(setup.project))
        if warm.setup != setup:
            self._end_campaigns(warm.runtime)
            warm.runtime.use_buffers(setup.project.buffers)
            warm.setup = setup
        return warm.runtime

    def _retire(self, runtime: Runtime) -> None:
        with runtime:
            self._end_campaigns(runtime)

    def _end_campaigns(self, runtime: Runtime) -> None:
        for key in [key for key in self._campaigns if key[0] is runtime]:
            self._campaigns.pop(key).close()

    def _campaign(self, runtime: Runtime, job: Job) -> Campaign:
        key = runtime, job.property
        campaign = self._campaigns.pop(key, None)
        if len(self._campaigns) >= KEPT_CAMPAIGNS:
            self._campaigns.pop(next(iter(self._campaigns))).close()
        self._campaigns[key] = campaign or Campaign(runtime, job.property, job.setup.options)
        return self._campaigns[key]

    def _reporter(self, campaign: Campaign, runtime: Runtime) -> Callable[[Progress], None]:
        """Send news at once, and a report whose counts alone have moved only now and then."""
        news, reported_at = (-1, False), 0.0

        def report(progress: Progress) -> None:
            nonlocal news, reported_at
            event, had_run = Event(progress=progress), news[1]
            latest = progress.revision, progress.executions > 0
            if latest != news or progress.seconds > reported_at + REPORT_INTERVAL:
                news, reported_at = latest, progress.seconds
                event.report = campaign.report()
            self._send(event)
            if news[1] and not had_run:
                # For the next edit, now that the first marks no longer wait for the processor.
                with contextlib.suppress(UserError):
                    runtime.stand_by("probe", progress.property)

        return report


def _collect(runtime: Runtime, selector: str, stop: threading.Event) -> Event:
    def poll() -> None:
        if stop.is_set():
            raise UserError("Stopped while importing the tests.")

    return Event(collected=runtime.collect([selector], poll))
