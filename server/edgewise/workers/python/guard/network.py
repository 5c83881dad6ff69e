"""Keeps the test's connections and name look-ups to what it started itself."""

import _socket
import ipaddress
import mmap
import os
import socket
import weakref
from collections.abc import Callable
from functools import partial, partialmethod
from typing import Any

from edgewise.digests import digest
from edgewise.workers.python.guard.files import FileRules
from edgewise.workers.python.guard.gate import Checks, Gate, intercept, plain_text

_INTERNET = (socket.AF_INET, socket.AF_INET6)
_UNIX = getattr(socket, "AF_UNIX", None)
_SHARED_SLOTS, _SLOT_BYTES = 1 << 16, len(digest())
_LOCAL = "localhost"

Endpoint = tuple[str, int | None]
"""A host and a port, or the path of a Unix socket and None."""


class _Bindings:
    """What the test's process has bound, and its forks: a fixture may serve from one."""

    def __init__(self) -> None:
        self._own: set[tuple[int, Endpoint]] = set()
        self._shared = mmap.mmap(-1, _SHARED_SLOTS * _SLOT_BYTES)

    def add(self, kind: int, endpoint: Endpoint) -> None:
        self._own.add((kind, endpoint))
        place, mark = _slot(kind, endpoint)
        self._shared[place] = mark

    def has(self, kind: int, endpoint: Endpoint) -> bool:
        place, mark = _slot(kind, endpoint)
        return (kind, endpoint) in self._own or self._shared[place] == mark


def _slot(kind: int, endpoint: Endpoint) -> tuple[slice, bytes]:
    mark = digest(repr((int(kind), endpoint)))
    start = int(mark, 16) % _SHARED_SLOTS * _SLOT_BYTES
    return slice(start, start + _SLOT_BYTES), mark.encode()


class NetworkRules:
    def __init__(self, gate: Gate, root: str, files: FileRules, allowed: list[str]) -> None:
        self._gate = gate
        self._files = files
        self._everything = "*" in allowed
        self._allowed = {_parse_allowance(entry) for entry in allowed}
        self._allowed |= {(_socket_path(entry, root), None) for entry in allowed}
        self._bound = _Bindings()
        self._senders: weakref.WeakSet[socket.socket] = weakref.WeakSet()

    def install(self) -> Checks:
        # These methods resolve a host name before they raise their audit event, and the event
        # of `bind` comes too early to tell which port the system chose.
        methods: dict[str, Callable[..., Any]] = {
            "bind": self._bind,
            "connect": partial(self._send, "connect", 1),
            "connect_ex": partial(self._send, "connect_ex", 1),
            "sendto": partial(self._send, "sendto", 2),
            "sendmsg": partial(self._send, "sendmsg", 4),
        }
        for name, method in methods.items():
            if hasattr(socket.socket, name):
                setattr(socket.socket, name, partialmethod(_call_with_socket, method))
        intercept(_socket, "getaddrinfo", self._resolve)
        intercept(socket, "gethostbyname", self._resolve)
        return {
            "socket.connect": partial(self._reach, "connect"),
            "socket.sendto": partial(self._reach, "sendto"),
            "socket.sendmsg": partial(self._reach, "sendmsg"),
            "socket.getaddrinfo": lambda host, *_: self._look_up("getaddrinfo", host),
            "socket.gethostbyname": partial(self._look_up, "gethostbyname"),
            "socket.gethostbyaddr": partial(self._look_up, "gethostbyaddr", reverse=True),
            "socket.getnameinfo": lambda at: self._look_up("getnameinfo", at[0], reverse=True),
        }

    def _bind(self, sock: socket.socket, address: Any) -> None:
        if sock.family == _UNIX and plain_text(address)[:1] not in ("", "\0"):
            self._files.create("socket.bind", address)
        elif sock.family in _INTERNET and _is_host_and_port(address):
            self._look_up("bind", address[0])
        _socket.socket.bind(sock, address)
        self._bound.add(sock.type, _endpoint(sock, sock.getsockname()))

    def _send(self, call: str, count: int, sock: socket.socket, *arguments: Any) -> Any:
        """Make a call whose last argument is an address if it has at least `count` of them."""
        if len(arguments) >= count:
            self._reach(call, sock, arguments[-1])
            if sock.type == socket.SOCK_DGRAM:
                self._senders.add(sock)
        return getattr(_socket.socket, call)(sock, *arguments)

    def _reach(self, call: str, sock: socket.socket, address: Any) -> None:
        malformed = sock.family in _INTERNET and not _is_host_and_port(address)
        if self._everything or address is None or malformed:
            return
        host, port = endpoint = _endpoint(sock, address)
        if endpoint in self._allowed or (host, None) in self._allowed:
            return
        if self._bound.has(sock.type, endpoint) or self._is_reply(sock, endpoint):
            return
        if port is None:
            entry = host
        else:
            given = plain_text(address[0]) or _LOCAL
            entry = f"[{given}]:{port}" if ":" in given else f"{given}:{port}"
        effect = "reach something that the test did not start"
        self._gate.refuse(f"socket.{call}({address!r})", effect, "connect", entry)

    def _is_reply(self, sock: socket.socket, endpoint: Endpoint) -> bool:
        """A datagram socket gets its port by sending, with no call to `bind`."""
        return sock.type == socket.SOCK_DGRAM and any(
            sender.fileno() >= 0 and _endpoint(sender, sender.getsockname()) == endpoint
            for sender in list(self._senders)
        )

    def _look_up(self, call: str, name: Any, reverse: bool = False) -> None:
        if self._everything or name is None:
            return
        given = plain_text(name)
        host = _host(given)
        if host == _LOCAL or any(host == allowed for allowed, _ in self._allowed):
            return
        if reverse or _address(host) is None:
            self._gate.refuse(f"socket.{call}({given!r})", "look up a host", "connect", given)

    def _resolve(self, real: Callable[..., Any], name: Any, *rest: Any, **keywords: Any) -> Any:
        """Extend the allowances for a name to the addresses that it resolves to."""
        found = real(name, *rest, **keywords)
        addresses = [found] if isinstance(found, str) else [entry[4][0] for entry in found]
        host = _host(plain_text(name or ""))
        ports = [port for allowed, port in self._allowed if allowed == host]
        self._allowed = self._allowed | {(_host(at), port) for at in addresses for port in ports}
        return found


def _call_with_socket(sock: socket.socket, method: Callable[..., Any], *arguments: Any) -> Any:
    return method(sock, *arguments)


def _is_host_and_port(address: Any) -> bool:
    return (
        isinstance(address, tuple)
        and len(address) >= 2
        and isinstance(address[0], str | bytes | bytearray)
        and hasattr(address[1], "__index__")
    )


def _endpoint(sock: socket.socket, address: Any) -> Endpoint:
    if sock.family in _INTERNET:
        return _host(plain_text(address[0])), int(address[1])
    if sock.family == _UNIX:
        return _socket_path(plain_text(address)), None
    return "*", None


def _socket_path(path: str, folder: str = "") -> str:
    if "\0" in path:
        return path.replace("\0", "@")
    return path if path.startswith("@") else os.path.realpath(os.path.join(folder, path))


def _host(name: str) -> str:
    """One spelling for each host. Clients try `localhost` as both IPv6 and IPv4, in turn."""
    name = name.lower().rstrip(".")
    address = _address(name)
    if address is not None:
        return _LOCAL if address.is_loopback or address.is_unspecified else str(address)
    return _LOCAL if name in ("", socket.gethostname().lower()) else name


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def _parse_allowance(entry: str) -> Endpoint:
    host, _, port = entry.rpartition(":")
    if host and port.isdecimal() and _address(entry) is None:
        return _host(host.strip("[]")), int(port)
    return _host(entry.strip("[]")), None
