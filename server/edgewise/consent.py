"""Which workspaces the user lets Edgewise run code from, unasked.

Each answer is one small file in the state directory, so that an editor and a command never
overwrite each other's. An answer holds for the folders below it, and the nearest one counts.
"""

import hashlib
import json
import os
import tempfile
from pathlib import Path

from edgewise.errors import UserError
from edgewise.home import state_directory

_FORMAT = 1


def is_trusted(root: Path) -> bool:
    root = root.resolve()
    try:
        for folder in (root, *root.parents):
            record = _record(folder)
            if record.exists():
                # A record inside the folder that it vouches for could have come with that folder.
                outside = not record.is_relative_to(folder)
                return outside and json.loads(record.read_bytes()) == _answer(folder, True)
    except (OSError, ValueError):
        pass
    return False


def grant(root: Path) -> None:
    _save(root.resolve(), trusted=True)


def revoke(root: Path) -> None:
    _save(root.resolve(), trusted=False)


def _save(folder: Path, *, trusted: bool) -> None:
    try:
        record = _record(folder)
        if trusted and record.is_relative_to(folder):
            raise UserError(
                f"Consent must be stored outside the workspace, but {record.parent} is inside "
                f"{folder}. Choose a project's own folder, or set EDGEWISE_HOME to another place."
            )
        record.parent.mkdir(exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=record.parent, delete=False) as draft:
            json.dump(_answer(folder, trusted), draft)
        os.replace(draft.name, record)
    except OSError as error:
        raise UserError(f"The answer for {folder} could not be saved: {error}") from error


def _answer(folder: Path, trusted: bool) -> dict[str, object]:
    return {"format": _FORMAT, "root": str(folder), "trusted": trusted}


def _record(folder: Path) -> Path:
    name = hashlib.sha256(os.fsencode(folder)).hexdigest()
    return state_directory().resolve() / "consent" / f"{name}.json"
