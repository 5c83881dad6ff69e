"""The server's handle on its campaign process."""

import asyncio
import json
from collections.abc import Callable

from edgewise.children import child_command
from edgewise.hosting.jobs import STOP, Event, Job, encode
from edgewise.runtimes.reaper import end_tree

OVERRUN_GRACE = 10.0
STOP_GRACE = 3.0
LONGEST_MESSAGE = 256 * 2**20


class ChildLost(Exception):
    """The campaign process hung or died in a job. The next job gets a new one."""


class Child:
    def __init__(self) -> None:
        self._process: asyncio.subprocess.Process | None = None
        self._turn = asyncio.Lock()

    async def start(self) -> None:
        """Pay for the process's imports before anyone waits for them."""
        async with self._turn:
            await self._living()

    async def ask(
        self,
        job: Job,
        on_event: Callable[[Event], None] = lambda event: None,
        stop: asyncio.Event | None = None,
    ) -> Event:
        """Do a job after those asked for earlier, and return its last event."""
        stop = stop or asyncio.Event()
        async with self._turn:
            if stop.is_set():
                return Event(done=True)
            try:
                return await _converse(await self._living(), job, on_event, stop)
            except TimeoutError:
                await self._kill()
                raise ChildLost("The campaign process stopped answering and was ended.") from None
            except BaseException:
                await self._kill()
                raise

    async def close(self) -> None:
        """End the process once its jobs are over. A later job starts another."""
        async with self._turn:
            await self._kill()

    async def _kill(self) -> None:
        process, self._process = self._process, None
        if process:
            end_tree(process.pid)
            await process.communicate(b"")

    async def _living(self) -> asyncio.subprocess.Process:
        if self._process is None or self._process.returncode is not None:
            self._process = await asyncio.create_subprocess_exec(
                *child_command("edgewise.hosting.process", "-I"),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                limit=LONGEST_MESSAGE,
                start_new_session=True,
            )
        return self._process


async def _converse(
    process: asyncio.subprocess.Process,
    job: Job,
    on_event: Callable[[Event], None],
    stop: asyncio.Event,
) -> Event:
    jobs, events = process.stdin, process.stdout
    assert jobs and events

    # Work on a witness cannot be interrupted, and has no last words to wait for.
    grace = 0.0 if job.op in ("replay", "shrink") else STOP_GRACE

    async def pass_on_stop(limit: asyncio.Timeout) -> None:
        await stop.wait()
        jobs.write(STOP)
        if not limit.expired():
            limit.reschedule(asyncio.get_running_loop().time() + grace)

    jobs.write(encode(job))
    async with asyncio.timeout(job.seconds + OVERRUN_GRACE) as limit:
        stopper = asyncio.create_task(pass_on_stop(limit))
        try:
            while (line := await events.readline()).endswith(b"\n"):
                event = Event.model_validate(json.loads(line))
                on_event(event)
                if event.done:
                    return event
        finally:
            stopper.cancel()
    raise ChildLost("The campaign process died.")
