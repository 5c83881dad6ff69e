"""The project's settings: `[tool.edgewise]` in the pyproject.toml at its root."""

import re
import tomllib
from collections.abc import Iterable
from difflib import get_close_matches
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError
from pydantic_core import ErrorDetails

from edgewise.errors import UserError
from edgewise.project import Allowances, Project
from edgewise.runtimes.python.interpreter import find_interpreter

_ID_BOUNDARY = re.compile(r"/|::|\[|$")

Text = Annotated[str, Field(pattern=r"^[^\x00]*$")]
"""What the operating system accepts as an argument, a path or a variable's value."""


class Settings(BaseModel, extra="forbid", strict=True):
    python: Text | None = None
    budget: float = Field(default=10.0, gt=0, allow_inf_nan=False)
    cover: list[str] = []
    pytest_args: list[Text] = Field(default=[], alias="pytest-args")
    env: dict[Annotated[str, Field(pattern=r"^[^=\x00]+$")], Text] = {}
    exclude: list[str] = []
    allow: Allowances = Allowances()

    def excludes(self, property_id: str) -> bool:
        """Whether a pattern matches the property, or a folder, file or class that holds it."""
        holders = [property_id[: end.start()] for end in _ID_BOUNDARY.finditer(property_id)]
        patterns = (pattern.removeprefix("./").rstrip("/") for pattern in self.exclude)
        return any(
            holder == pattern or fnmatchcase(holder, pattern)
            for pattern in patterns
            for holder in holders
        )


def load_settings(root: Path) -> Settings:
    path = root / "pyproject.toml"
    try:
        tools = tomllib.loads(path.read_text("utf-8-sig")).get("tool")
        return Settings.model_validate(tools.get("edgewise", {}) if isinstance(tools, dict) else {})
    except FileNotFoundError:
        return Settings()
    except ValidationError as error:
        raise UserError(f"{path}: {' '.join(map(_describe, error.errors()))}") from error
    except (OSError, ValueError) as error:
        raise UserError(f"{path} cannot be read: {error}") from error


def load_project(
    root: Path,
    *,
    python: str | Path | None = None,
    editor_python: str | Path | None = None,
    cover: Iterable[str] = (),
    runner_arguments: Iterable[str] = (),
) -> Project:
    """`python` overrides the setting, and the setting overrides `editor_python`."""
    settings = load_settings(root)
    chosen = python or settings.python or editor_python
    return Project(
        root=root,
        executable=find_interpreter(root, str(chosen) if chosen else None),
        cover=list(dict.fromkeys([*settings.cover, *cover])),
        runner_arguments=[*settings.pytest_args, *runner_arguments],
        environment=settings.env,
        allow=settings.allow,
    )


def _describe(error: ErrorDetails) -> str:
    place = error["loc"]
    key = ".".join(["tool.edgewise", *(part for part in place if isinstance(part, str))])
    if error["type"] != "extra_forbidden":
        problem = "Input should be a table" if error["type"] == "model_type" else error["msg"]
        return f"{key}: {problem.replace('Input ', '', 1)}, but it is {error['input']!r}."
    table = Allowances if len(place) > 1 else Settings
    known = [field.alias or name for name, field in table.model_fields.items()]
    if close := get_close_matches(str(place[-1]), known, n=1):
        return f"{key} is not a setting. Did you mean {close[0]}?"
    return f"{key} is not a setting. The settings are {', '.join(known)}."
