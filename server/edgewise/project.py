"""A project as a campaign sees it."""

from pathlib import Path

from pydantic import BaseModel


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
    language: str = "python"
    cover: list[str] = []
    """Import names that count as code under test although they lie outside the workspace."""
    runner_arguments: list[str] = []
    environment: dict[str, str] = {}
    allow: Allowances = Allowances()
    buffers: dict[str, str] = {}
    """Unsaved text by absolute path. It replaces the file on disk."""
