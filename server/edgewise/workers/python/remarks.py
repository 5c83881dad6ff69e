"""What a user should know about how a property was loaded."""

from __future__ import annotations

import os
import sys
from importlib.util import find_spec
from typing import TYPE_CHECKING

from edgewise.workers.python.collection import inner_properties

if TYPE_CHECKING:
    import pytest

    from edgewise.workers.python.adapter.given_test import GivenTest
    from edgewise.workers.python.loader import Loader


def remarks(item: pytest.Item, given: GivenTest, loader: Loader, root: str) -> list[str]:
    notes = [
        f"`{name}` is imported from an installed copy, not from the project, so it has no edges. "
        f"Install it in editable mode, or name it in `cover` or with --cover {name}."
        for name in _installed_copies(loader, root)
    ]
    notes += [
        f"There is no module `{name}` to cover. `cover` takes import names."
        for name in loader.cover
        if not _exists(name.partition(".")[0])
    ]
    if inner_properties(item, loader) > 1:
        notes.append(
            f"The test holds several Hypothesis tests. Only `{given.function.__name__}` was "
            "explored; give each of the others a test of its own."
        )
    return notes


def _exists(package: str) -> bool:
    return package in sys.modules or (package.isidentifier() and find_spec(package) is not None)


def _installed_copies(loader: Loader, root: str) -> list[str]:
    """The project's packages that the tests have imported from somewhere else."""
    names = set()
    for folder in filter(os.path.isdir, (root, os.path.join(root, "src"))):
        for entry in os.listdir(folder):
            name = entry.removesuffix(".py")
            loaded = getattr(sys.modules.get(name), "__dict__", {}).get("__file__") or ""
            is_code = name != entry or os.path.isfile(os.path.join(folder, entry, "__init__.py"))
            if is_code and "-packages/" in loaded and not loader.under_test(loaded):
                names.add(name)
    return sorted(names)
