"""Turns `PATH[::NAME]` arguments into files, grouped by the project that each belongs to."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, get_args

from edgewise.errors import UserError
from edgewise.project import Language
from edgewise.runtimes.discovery import find_properties, find_root, property_files, read_source
from edgewise.runtimes.found import FoundProperty, is_within, language_of


class Home(NamedTuple):
    """A folder can be the root of a project in each language."""

    root: Path
    language: Language


@dataclass(frozen=True)
class Selector:
    path: str
    """Relative to the project's root."""
    name: str = ""
    searched: bool = field(default=False, compare=False)
    """Whether the file was found in a folder, as opposed to named."""

    def __str__(self) -> str:
        return f"{self.path}::{self.name}" if self.name else self.path

    @property
    def is_case(self) -> bool:
        """Whether it names a pytest parameter, which only the runner knows."""
        return "[" in self.name and language_of(self.path) == "python"

    def found_in(self, root: Path) -> dict[str, FoundProperty]:
        """What the source shows, by ID without parameters.

        Raises OSError, SyntaxError or UserError.
        """
        found = find_properties(root / self.path, read_source(root / self.path))
        by_id = {f"{self.path}::{each.selector_name}": each for each in found}
        wanted = f"{self.path}::{self.name.partition('[')[0]}" if self.is_case else str(self)
        return {key: each for key, each in by_id.items() if is_within(key, wanted)}


def select_projects(arguments: Sequence[str]) -> dict[Home, list[Selector]]:
    """No arguments mean the whole project. Raises UserError for a path that does not exist."""
    projects: dict[Home, dict[Selector, Selector]] = {}
    for argument in arguments or [str(current_root())]:
        path, _, name = argument.partition("::")
        for file in _files(path, name):
            root = find_root(file, Path.cwd())
            selector = Selector(file.relative_to(root).as_posix(), name, os.path.isdir(path))
            selectors = projects.setdefault(Home(root.resolve(), language_of(file)), {})
            if selector not in selectors or not selector.searched:
                selectors[selector] = selector
    return {home: list(selectors.values()) for home, selectors in projects.items()}


def current_root() -> Path:
    return find_root(Path.cwd(), Path.cwd())


def stored_roots(folder: str | None) -> Iterator[Path]:
    """Where to look for stored results: the named project, or this one and those inside it."""
    if folder:
        yield existing_folder(folder)
        return
    # The working folder can lie in a project of each language, with different roots.
    around = (find_root(Path.cwd(), Path.cwd(), language) for language in get_args(Language))
    roots = dict.fromkeys([current_root(), *around])
    yield from roots
    yield from dict.fromkeys(home.root for home in select_projects([]) if home.root not in roots)


def existing_folder(text: str) -> Path:
    if not os.path.isdir(text):
        raise UserError(f"{text} is not a folder.")
    return Path(text).resolve()


def _files(text: str, name: str) -> Iterator[Path]:
    path = Path(os.path.abspath(text))
    if os.path.isfile(path):
        return iter([path])
    if not os.path.isdir(path):
        raise UserError(f"{text}: no such file or folder.")
    if name:
        raise UserError(f"{text} is a folder, so ::{name} cannot follow it. Name the test's file.")
    return property_files(path)
