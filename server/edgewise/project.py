"""A project as a campaign sees it."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel

Language = Literal["python", "node"]
Runner = Literal["vitest", "jest", "mocha", "node"]


class Allowances(BaseModel, extra="forbid"):
    """Exceptions to the side-effect guard."""

    write: list[str] = []
    """Files or folders, relative to the root."""
    run: list[str] = []
    """Program names, or `*`."""
    connect: list[str] = []
    """`host`, `host:port`, a socket's path, or `*`."""


class Project(BaseModel):
    root: Path
    executable: Path
    """The project's own interpreter. Symlinks are kept: they select the environment."""
    language: Language = "python"
    runner: Runner | None = None
    """For Node: the test runner, where the project's files do not tell."""
    cover: list[str] = []
    """Packages that count as code under test although they lie outside the workspace."""
    runner_arguments: list[str] = []
    environment: dict[str, str] = {}
    allow: Allowances = Allowances()
    buffers: dict[str, str] = {}
    """Unsaved text by absolute path. It replaces the file on disk."""
