"""Runs a property without Edgewise: a peer's search, the framework's default run, one example."""

import contextlib
import json
import os
import select
import subprocess
import time

from contest import setups
from contest.outcome import Outcome

START_SECONDS = 180
GRACE_SECONDS = 1
"""After the budget, a peer that is inside one execution or one query is ended."""


class PeerFailed(Exception):
    pass


@contextlib.contextmanager
def _started(mode, project, **job):
    """The time of the launch, and a function that waits for the next answer."""
    reading, writing = os.pipe()
    command, variables = setups.prepare(mode, project, job | {"channel": writing})
    log = project.folder / "peer.log"
    launched = time.time()
    with log.open("wb") as output:
        process = subprocess.Popen(
            command,
            cwd=project.folder,
            env=project.environment | variables,
            pass_fds=[writing],
            stdout=output,
            stderr=output,
        )
    os.close(writing)

    def answer(seconds):
        if not select.select([channel], [], [], seconds)[0]:
            raise PeerFailed("stalled")
        if line := channel.readline():
            return json.loads(line)
        raise PeerFailed(f"crashed: {log.read_text(errors='replace')[-1000:]}")

    try:
        with open(reading, "rb", buffering=0) as channel:
            yield launched, answer
    finally:
        process.kill()
        process.wait()


def search(peer, project, seed, seconds):
    """Raises PeerFailed only if it never reached the property."""
    with _started(peer, project, seed=seed, seconds=seconds) as (launched, answer):
        started = answer(START_SECONDS)["started"]
        try:
            result = answer(seconds + GRACE_SECONDS)
        except PeerFailed as failure:
            result = {"seconds": seconds, "note": str(failure)}
    return Outcome(started=started, startup=started - launched, **result)


def default_failures(project, rounds):
    """In how many of so many runs with its usual 100 examples the framework fails."""
    with _started("default", project, rounds=rounds) as (_, answer):
        return answer(START_SECONDS)["failures"]


def run_example(project, arguments, imports=()):
    """The check alone, on arguments given as source."""
    with _started("example", project, arguments=arguments, imports=imports) as (_, answer):
        try:
            return answer(START_SECONDS)
        except PeerFailed as failure:
            return {"status": str(failure)}
