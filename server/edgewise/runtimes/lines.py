"""Reading and writing whole lines on a socket, with a time limit."""

import socket


class Closed(Exception):
    """The other end has gone."""


class Lines:
    def __init__(self, connection: socket.socket) -> None:
        self.socket = connection
        self._buffer = bytearray()

    def send(self, line: str) -> None:
        try:
            self.socket.settimeout(30)
            self.socket.sendall(line.encode() + b"\n")
        except OSError as error:
            raise Closed from error

    def receive(self, seconds: float) -> bytes | None:
        """None if nothing more arrived for that long."""
        searched = 0
        while (end := self._buffer.find(b"\n", searched)) < 0:
            searched = len(self._buffer)
            try:
                self.socket.settimeout(max(seconds, 0.001))
                chunk = self.socket.recv(1 << 18)
            except TimeoutError:
                return None
            except OSError as error:
                raise Closed from error
            if not chunk:
                raise Closed
            self._buffer += chunk
        line = bytes(self._buffer[:end])
        del self._buffer[: end + 1]
        return line
