"""Finds fast-check properties in JavaScript and TypeScript source without running it."""

import os
import re
from pathlib import Path

from edgewise.runtimes.found import FoundProperty
from edgewise.runtimes.node import analyser
from edgewise.runtimes.node.files import read_json
from edgewise.runtimes.node.links import Links, links_from
from edgewise.runtimes.protocol import Span

_RUNS_PROPERTY = re.compile(
    r"fc\.(?:assert|check)\(|\bassert\(\s*(?:\w+\.)?(?:asyncP|p)roperty\(|\b(?:it|test)\.prop\("
)
_DEFINES_TEST = re.compile(r"(?<![.\w])(?:it|test|specify|describe|suite)(?:\.\w+)*\(")
_TEST_FILE = re.compile(r"test|spec|prop")


def find_properties(path: Path, text: str) -> list[FoundProperty]:
    links = _links_if_promising(path, text)
    if links is None:
        return []
    return [
        FoundProperty(
            **found
            | {
                "selector_name": found["name"],
                "span": Span(path=path.as_posix(), **found["span"]),
                "titles": tuple(found["titles"]),
                "preparers": tuple(map(tuple, found["preparers"])),
            }
        )
        for found in analyser.ask("properties", path, text, links=links)
    ]


def looks_like_properties(path: Path, text: str) -> bool:
    return bool(_RUNS_PROPERTY.search(text) or ("fast-check" in text and _is_test(path, text)))


def is_root(folder: Path) -> bool:
    """A package.json that only says how the files beside it are loaded makes no project."""
    manifest = folder / "package.json"
    return os.path.exists(manifest) and set(read_json(manifest)) != {"type"}


def _links_if_promising(path: Path, text: str) -> Links | None:
    """None if the text alone shows that there is no property, so that Node is not needed."""
    if "fast-check" in text or _RUNS_PROPERTY.search(text):
        return links_from(path, text)
    return (links_from(path, text) or None) if _is_test(path, text) else None


def _is_test(path: Path, text: str) -> bool:
    return bool(_TEST_FILE.search(path.name) or _DEFINES_TEST.search(text))
