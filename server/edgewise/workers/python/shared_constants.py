"""Undoing a check's changes to containers that its generators hand out again and again.

Restoring in place, rather than copying, keeps aliases and keeps `is` true of the constant.
"""

from __future__ import annotations

from typing import Any

_MUTABLE = {list, dict, set, bytearray}
_CONTAINERS = {*_MUTABLE, tuple}


class SharedConstants:
    def __init__(self) -> None:
        self.snapshots: dict[int, tuple[Any, Any]] = {}

    def notice(self, value: Any) -> None:
        if type(value) not in _CONTAINERS:
            return
        waiting = [value]
        while waiting:
            container = waiting.pop()
            if type(container) in _CONTAINERS and id(container) not in self.snapshots:
                mutable = type(container) in _MUTABLE
                self.snapshots[id(container)] = container, container.copy() if mutable else None
                if type(container) is not bytearray:
                    waiting.extend(container.values() if type(container) is dict else container)

    def restore(self) -> None:
        for container, before in self.snapshots.values():
            if type(container) in (list, bytearray):
                container[:] = before
            elif before is not None:
                container.clear()
                container.update(before)
        self.snapshots.clear()
