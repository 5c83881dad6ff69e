"""JSON lines over a private socket, which nothing that user code prints can reach."""

from __future__ import annotations

import codecs
import json
import socket
from typing import Any

Message = dict[str, Any]
# Made now, because fixtures may patch the functions of `json` for as long as a worker serves.
_ENCODER, _DECODER = json.JSONEncoder(ensure_ascii=False), json.JSONDecoder()


def call(endpoint: str | int, token: str) -> socket.socket:
    """The endpoint is a socket's path or a loopback port."""
    if isinstance(endpoint, str):
        connection = socket.socket(socket.AF_UNIX)
        connection.connect(endpoint)
    else:
        connection = socket.socket()
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        connection.connect(("127.0.0.1", endpoint))
    connection.sendall(f"{token}\n".encode())
    return connection


class Channel:
    def __init__(self, connection: socket.socket) -> None:
        self.socket = connection
        self._lines = self.socket.makefile("rb")

    def send(self, message: Message) -> None:
        # Lone surrogates in messages and reprs are not valid JSON text; spell them out.
        text = _ENCODER.encode(message)
        spelled = text.encode("utf-8", "edgewise-escape")
        self.socket.sendall(spelled + b"\n")

    def receive(self) -> Message | None:
        """None once the other side has closed."""
        line = self._lines.readline()
        return _DECODER.decode(line.decode()) if line else None

    def close(self) -> None:
        self._lines.close()
        self.socket.close()


def _escape(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    surrogates = error.object[error.start : error.end]
    return "".join(f"\\\\u{ord(character):04x}" for character in surrogates), error.end


codecs.register_error("edgewise-escape", _escape)
