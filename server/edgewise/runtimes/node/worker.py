"""A worker inside a test runner. It calls back only once the test has reached its property."""

import codecs
import contextlib
import json
import re
import socket
from collections.abc import Callable, Sequence
from pathlib import Path

from edgewise.runtimes.found import FoundProperty
from edgewise.runtimes.lines import Closed, Lines
from edgewise.runtimes.protocol import Collected, Open, Opened
from edgewise.runtimes.spawning import Spawned
from edgewise.runtimes.worker import Poll, State, Worker

_NEVER_REACHED = "The test runner does not run it, or the test ends before it calls fc.assert."
_NO_TESTS = re.compile("No test files? found|No tests found")
_IGNORED = "The test runner is set to leave this file out."
_ERROR_LINE = re.compile(
    r"^\W*(?:\w+ )?(\w*(?:Error|Exception)(?: \[\w+\])?: .*|Cannot find .*|.*error TS\d.*)", re.M
)
_BLOCK = re.compile(r"[\w.]+\(.* would .* To allow it, .*")
_LONGEST_REASON = 600


class NodeWorker(Worker):
    def __init__(
        self,
        property_id: str,
        source: FoundProperty | None,
        process: Spawned,
        restarts: Sequence[Callable[[], Spawned]] = (),
    ) -> None:
        """`restarts` replace, in turn, a process that ends without reaching the property."""
        super().__init__(Lines(socket.socket()))
        self._property = property_id
        self._source = source
        self._process = process
        self._restarts = list(restarts)
        if source and source.skipped:
            self._collected = Collected(skipped={property_id: source.skipped})

    def _peek(self) -> State:
        return self._process.peek(_read_slate)

    def _end(self) -> State:
        state = self._peek()
        # The runner may outlive the process that ran the test, and ending it deletes its output.
        if "heap out of memory" in self._process.output():
            state["out_of_memory"] = True
        # Runners kill the process that ran the test, so it cannot send these as a farewell.
        with contextlib.suppress(FileNotFoundError):
            blocks = (self._process.scratch / ".guard-teardown").read_bytes().splitlines()
            state["blocks"] = [each.decode(errors="replace") for each in blocks]
        return state | {"exit": self._process.finish()}

    def collected(self, seconds: float, poll: Poll = None) -> Collected:
        if self._collected is None:
            try:
                self._collected = self._await_call(seconds, poll)
            except BaseException:
                self.kill()
                raise
        return self._collected

    def _await_call(self, seconds: float, poll: Poll) -> Collected:
        while lines := self._process.accept(seconds, poll):
            try:
                greeting = json.loads(lines.receive(seconds) or b"{}")
            except Closed:
                greeting = {}
            if greeting.get("reached"):
                self._lines.socket.close()
                self._lines = lines
                return Collected(properties=[self._property])
            lines.socket.close()  # It stood by, and its text is there now.
        if self._restarts:
            self._process.end()
            self._process = self._restarts.pop(0)()
            return self._await_call(seconds, poll)
        return account_for(self._process, self._property)

    def open(self, request: Open, seconds: float, poll: Poll = None) -> Opened:
        source, path = self._source, self._property.partition("::")[0]
        lines = source and (source.first_line, source.last_line)
        opened = super().open(request.model_copy(update={"lines": lines}), seconds, poll)
        if opened.status == "definition-error" and (block := _BLOCK.search(opened.message)):
            return Opened(status="blocked", message=block[0])
        location = source and source.span.model_copy(update={"path": path})
        return opened.model_copy(update={"location": location})


def _read_slate(slate: bytes) -> State:
    return dict(json.loads(slate.partition(b"\n")[0])) if slate else {"beat": 0}


def account_for(process: Spawned, subject: str) -> Collected:
    """Why a runner ended without reaching a property, or the properties of a file."""
    output = process.output()
    if _NO_TESTS.search(output):
        return Collected(skipped={subject: _IGNORED})
    if process.exit_code == 0:
        return Collected(skipped={subject: _NEVER_REACHED})
    found = _BLOCK.search(output) or _ERROR_LINE.search(output)
    reason = found[found.lastindex or 0] if found else output.strip()[-_LONGEST_REASON:]
    reason = reason or f"The test runner ended with status {process.exit_code}."
    return Collected(
        errors={subject.partition("::")[0]: reason[:_LONGEST_REASON] + _advice(reason)}
    )


def _advice(reason: str) -> str:
    if "ERR_UNKNOWN_FILE_EXTENSION" in reason:
        return ". Add a loader with `npm install --save-dev tsx`, or use `runner-args`."
    named = re.search(r"(?:[A-Za-z]:\\|/).*\.json\b", reason)
    with contextlib.suppress(OSError, ValueError):
        if named and Path(named[0]).read_bytes().startswith(codecs.BOM_UTF8):
            return ". It starts with a byte order mark. Save it as UTF-8 without one."
    return ""
