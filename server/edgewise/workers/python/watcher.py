"""The hook through which sampled executions are observed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Protocol

from edgewise.choices import Choice


class Watcher(Protocol):
    work: int

    def enter(self, arguments: dict[str, Any]) -> None:
        """The check is about to be called."""

    def leave(self) -> None:
        """The check has returned or raised."""

    def conclude(self, status: str, choices: Sequence[Choice], origin: str) -> bool:
        """Whether the execution showed what the watcher is looking for."""

    def report(self) -> Any: ...
