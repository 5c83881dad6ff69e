"""Marks that the user has dismissed, remembered outside the workspace."""

from pathlib import Path

from edgewise.digests import digest
from edgewise.home import state_directory


class Dismissals:
    def __init__(self) -> None:
        self._keys: dict[Path, set[str]] = {}

    def of(self, root: Path) -> set[str]:
        if root not in self._keys:
            file = _file(root)
            self._keys[root] = set(file.read_text().split()) if file.exists() else set()
        return self._keys[root]

    def add(self, root: Path, key: str) -> None:
        self.of(root).add(key)
        with _file(root).open("a") as file:
            print(key, file=file)

    def clear(self, root: Path) -> None:
        self.of(root).clear()
        _file(root).unlink(missing_ok=True)


def _file(root: Path) -> Path:
    return state_directory() / f"dismissed-{digest(str(root))}.txt"
