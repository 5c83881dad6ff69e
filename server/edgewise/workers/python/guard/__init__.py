"""The side-effect guard. It prevents accidents; it is not a sandbox."""

import sys
from typing import Any

from edgewise.workers.python.guard.databases import DatabaseRules
from edgewise.workers.python.guard.files import FileRules
from edgewise.workers.python.guard.gate import Blocked, Gate
from edgewise.workers.python.guard.network import NetworkRules
from edgewise.workers.python.guard.processes import ProcessRules

__all__ = ["Blocked", "Guard"]


class Guard(Gate):
    def __init__(self, root: str, scratch: list[str], allow: dict[str, list[str]]) -> None:
        super().__init__()
        files = FileRules(self, root, scratch, allow.get("write", []))
        processes = ProcessRules(self, allow.get("run", []))
        network = NetworkRules(self, root, files, allow.get("connect", []))
        self._rules = (files, DatabaseRules(files), processes, network)

    def install(self) -> None:
        """Guard this process and its forks for good: an audit hook cannot be removed."""
        checks = {}
        for rules in self._rules:
            checks.update(rules.install())
        thread = self.thread

        # This runs for every `id()` and frame access too, so other events cost one look-up.
        def hook(event: str, arguments: tuple[Any, ...]) -> None:
            if event in checks and not thread.lifted:
                checks[event](*arguments)

        sys.addaudithook(hook)
