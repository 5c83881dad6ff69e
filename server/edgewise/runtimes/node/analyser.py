"""The one Node process that reads JavaScript and TypeScript for us. It runs no project code."""

import atexit
import json
import subprocess
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from edgewise.errors import UserError
from edgewise.runtimes.node.parser import parser_module
from edgewise.runtimes.node.programs import (
    INSTALL_NODE,
    SOURCES,
    trusted_environment,
    trusted_program,
)
from edgewise.source_text import BOM

_ANSWER_SECONDS = 60.0


def ask(operation: str, path: Path, text: str, **details: object) -> Any:
    """Raises SyntaxError if the text does not parse, and UserError if it cannot be done."""
    request = {"op": operation, "path": str(path), "text": text.removeprefix(BOM), "links": {}}
    reply = _analyser.exchange(json.dumps(request | details))
    if "syntax" in reply:
        raise SyntaxError(reply["syntax"], (str(path), reply.get("line"), reply.get("column"), ""))
    if "refusal" in reply:
        raise UserError(reply["refusal"])
    if "fault" in reply:
        raise UserError(f"Edgewise failed to read {path}. This is its own fault.\n{reply['fault']}")
    return reply["result"]


class _Analyser:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def exchange(self, request: str) -> dict[str, Any]:
        with self._lock:
            # Something may have killed it since the last request, so it gets a second life.
            line = self._try(request) or self._try(request)
            if not line:
                node = trusted_program("node")
                raise UserError(f"{node} could not run Edgewise's parser. {INSTALL_NODE}")
            reply: dict[str, Any] = json.loads(line)
            return reply

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()

    def _try(self, request: str) -> bytes:
        process = self._process = self._process or _start()
        assert process.stdin and process.stdout
        watchdog = threading.Timer(_ANSWER_SECONDS, process.kill)
        watchdog.daemon = True
        watchdog.start()
        line = b""
        try:
            with suppress(OSError):
                process.stdin.write(f"{request}\n".encode())
                process.stdin.flush()
                line = process.stdout.readline()
        finally:
            watchdog.cancel()
            if not line.endswith(b"\n"):  # Also when interrupted: its answer would come too late.
                line = b""
                self.close()
        return line


def _start() -> subprocess.Popen[bytes]:
    """It ends when its input closes, and so with us, however we end."""
    command = [trusted_program("node"), SOURCES / "static" / "server.js", parser_module()]
    try:
        return subprocess.Popen(
            command,
            # A version manager picks its Node by the files at and above the working folder.
            cwd=SOURCES.anchor,
            env=trusted_environment(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
    except OSError as error:
        raise UserError(f"{command[0]} cannot be started: {error}. {INSTALL_NODE}") from error


_analyser = _Analyser()
atexit.register(_analyser.close)
