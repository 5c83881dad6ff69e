"""Supervising one worker: a request is answered in time, or the worker is ended."""

import contextlib
import signal
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ValidationError

from edgewise.runtimes.lines import Closed, Lines
from edgewise.runtimes.protocol import Collected, Input, Open, Opened

POLL_SECONDS = 0.1
TEARDOWN_SECONDS = 2.0
MEMORY_CAP = 4 << 30
NOT_COLLECTED = "The test runner does not collect it as a property."
_OUT_OF_MEMORY = f"ran out of memory (Edgewise allows {MEMORY_CAP >> 30} GiB)"
Reply = TypeVar("Reply", bound=BaseModel)
Poll = Callable[[], None] | None
"""Called while waiting. If it raises, the worker is ended."""
State = dict[str, Any]
"""A worker from outside: `beat` and `input`; once ended, `exit`, `out_of_memory` and `blocks`."""


class ToolError(Exception):
    """A fault of Edgewise's own. It says nothing about the user's code."""


class WorkerLost(Exception):
    def __init__(
        self, kind: Literal["timeout", "crash", "late"], detail: str, running: Input | None
    ):
        """`late` means that time ran out while the worker was still making progress."""
        super().__init__(detail)
        self.kind = kind
        self.detail = detail
        self.running = running
        """None where the input is not known, as while it is being generated."""


class _Fault(BaseModel):
    tool_error: str


class _Farewell(BaseModel):
    blocks: list[str] = []


class Worker(ABC):
    def __init__(self, lines: Lines, uncapped: int | None = None) -> None:
        """`uncapped` is the ID of a process that cannot bound its own memory."""
        self._uncapped = uncapped
        self.alive = True
        self._lines = lines
        self._collected: Collected | None = None
        self._opened = False
        self._dismissed = False

    @abstractmethod
    def _peek(self) -> State: ...

    @abstractmethod
    def _end(self) -> State:
        """Ends its processes, and tells what it was doing."""

    def has_collected(self, property_id: str) -> bool:
        return (
            self.alive and self._collected is not None and property_id in self._collected.properties
        )

    def collected(self, seconds: float, poll: Poll = None) -> Collected:
        if self._collected is None:
            self._collected = self._await(Collected, seconds, None, poll)
        return self._collected

    def open(self, request: Open, seconds: float, poll: Poll = None) -> Opened:
        property_id = request.property
        end = time.monotonic() + seconds
        collected = self.collected(seconds, poll)
        path = property_id.partition("::")[0]
        if property_id in collected.properties:
            self._opened = True
            return self.ask(request, Opened, end - time.monotonic(), poll=poll)
        if reason := collected.skipped.get(property_id) or collected.skipped.get(path):
            return Opened(status="skipped", message=reason)
        if collected.errors:
            reason = next(iter(collected.errors.values()))
            return Opened(status="definition-error", message=f"{path} cannot be loaded: {reason}")
        return Opened(status="skipped", message=NOT_COLLECTED)

    def ask(
        self,
        request: BaseModel,
        reply: type[Reply],
        seconds: float,
        *,
        stall: float | None = None,
        poll: Poll = None,
    ) -> Reply:
        """`stall` is how long one execution may take."""
        with contextlib.suppress(Closed):  # Reported by the wait.
            self._lines.send(request.model_dump_json())
        return self._await(reply, seconds, stall, poll)

    def _await(self, reply: type[Reply], seconds: float, stall: float | None, poll: Poll) -> Reply:
        try:
            line = self._wait(seconds, stall, poll)
        except Closed:
            ended = self.kill()
            raise WorkerLost("crash", _death(ended), _running(ended)) from None
        except BaseException:
            self.kill()
            raise
        if line.startswith(b'{"tool_error"'):
            self.close()
            raise ToolError(_Fault.model_validate_json(line).tool_error)
        return reply.model_validate_json(line)

    def _wait(self, seconds: float, stall: float | None, poll: Poll) -> bytes:
        started = since = time.monotonic()
        beat = None
        while (
            line := self._lines.receive(min(POLL_SECONDS, started + seconds - time.monotonic()))
        ) is None:
            if poll:
                poll()
            now = time.monotonic()
            seen = self._peek()
            if self._uncapped and _memory(self._uncapped) > MEMORY_CAP:
                raise WorkerLost("crash", _OUT_OF_MEMORY, _running(seen))
            if seen["beat"] != beat:
                beat, since = seen["beat"], now
            # A worker's first execution also pays for lazy imports and tables.
            elif stall is not None and now - since > stall * (1 if beat else 2):
                detail = f"was still running after {stall:.1f} s"
                raise WorkerLost("timeout", detail, _running(seen))
            if now > started + seconds:
                raise WorkerLost("late", f"took more than {seconds:.1f} s", None)
        return line

    def dismiss(self) -> None:
        """Tell it to tear its fixtures down."""
        if self.alive and self._opened and not self._dismissed:
            self._dismissed = True
            with contextlib.suppress(Closed):
                self._lines.send('{"op": "close"}')

    def close(self, seconds: float = TEARDOWN_SECONDS) -> list[str]:
        """Give its fixtures that long to tear down, then end it. Returns what was blocked then."""
        self.dismiss()
        farewell = _Farewell()
        if self.alive and self._dismissed:
            with contextlib.suppress(Closed, ValidationError):
                farewell = _Farewell.model_validate_json(self._lines.receive(seconds) or "{}")
        return [*farewell.blocks, *self.kill().get("blocks", ())]

    def kill(self) -> State:
        if self.alive:
            self.alive = False
            self._lines.socket.close()
            return self._end()
        return {}


def _running(state: State) -> Input | None:
    is_known = state.get("beat", 0) > 0 and state.get("input") is not None
    return Input.model_validate(state["input"]) if is_known else None


def _memory(pid: int) -> int:
    import psutil  # Slow to load, and most workers bound their own.

    try:
        return psutil.Process(pid).memory_info().rss
    except psutil.Error:
        return 0


def _death(state: State) -> str:
    code = state.get("exit")
    if state.get("out_of_memory"):
        return _OUT_OF_MEMORY
    if code is not None and code < 0:
        names = {each.value: each.name for each in signal.Signals}
        return f"ended the process with {names.get(-code, f'signal {-code}')}"
    return "ended the process" + (f" with exit code {code}" if code is not None else "")
