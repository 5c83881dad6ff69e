"""Keeps z3 in a child process, because it can overrun its own limits."""

import json
import select
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from edgewise.choices import Choice, decode_choice


@dataclass(frozen=True)
class Verdict:
    status: str
    """`sat`, `unsat`, `unknown`, `timeout`, or `error` if z3 refused the script."""
    values: dict[str, Choice] = field(default_factory=dict)
    resources: int = 0
    message: str = ""


class Z3Process:
    def __init__(self) -> None:
        self.child: subprocess.Popen[bytes] | None = None
        self._has_started = False

    def ask(self, request: dict[str, Any], seconds: float) -> Verdict:
        if seconds <= 0:
            return Verdict("timeout")
        if self.child is None:
            self.child = subprocess.Popen(
                [sys.executable, "-P", "-m", "edgewise.solver.smt.server"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
        child = self.child
        assert child.stdin and child.stdout
        if not self._has_started:
            # One that is slow to start is left to it: a successor would be no quicker.
            if not select.select([child.stdout], [], [], seconds)[0]:
                return Verdict("timeout")
            self._has_started = bool(child.stdout.readline())
        watchdog = threading.Timer(seconds, child.kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            child.stdin.write(json.dumps(request).encode() + b"\n")
            child.stdin.flush()
            reply = json.loads(child.stdout.readline())
        except (OSError, ValueError):
            self.close()
            return Verdict("timeout")
        finally:
            watchdog.cancel()
        values = {name: decode_choice(token) for name, token in reply.get("values", {}).items()}
        return Verdict(reply["status"], values, reply.get("work", 0), reply.get("message", ""))

    def close(self) -> None:
        if self.child is not None:
            child, self.child, self._has_started = self.child, None, False
            with suppress(BrokenPipeError), child:
                child.kill()
