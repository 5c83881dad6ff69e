"""A project's settings: `[tool.edgewise]` in pyproject.toml, or `"edgewise"` in package.json."""

import json
import tomllib
from collections.abc import Iterable
from difflib import get_close_matches
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, ClassVar, Self

from pydantic import BaseModel, Field, ValidationError
from pydantic_core import ErrorDetails

from edgewise.errors import UserError
from edgewise.project import Allowances, Language, Project, Runner
from edgewise.runtimes.found import holders
from edgewise.runtimes.node.programs import find_node
from edgewise.runtimes.python.interpreter import find_interpreter

Text = Annotated[str, Field(pattern=r"^[^\x00]*$")]
"""What the operating system accepts as an argument, a path or a variable's value."""


class Settings(BaseModel, extra="forbid", strict=True):
    """What can be set in either language."""

    file: ClassVar[str]
    key: ClassVar[str]
    place: ClassVar[str]
    """Where they are, in a sentence."""
    mapping: ClassVar[str]
    """What the file's format calls a set of keys and values."""

    budget: float = Field(default=10.0, gt=0, allow_inf_nan=False)
    cover: list[str] = []
    env: dict[Annotated[str, Field(pattern=r"^[^=\x00]+$")], Text] = {}
    exclude: list[str] = []
    allow: Allowances = Allowances()

    @property
    def exclusion(self) -> str:
        """Why an excluded property is skipped."""
        return f"It is left out by `exclude` {self.place}."

    def excludes(self, property_id: str) -> bool:
        """Whether a pattern matches the property, or a folder, file or group that holds it."""
        patterns = (pattern.removeprefix("./").rstrip("/") for pattern in self.exclude)
        return any(
            holder == pattern or fnmatchcase(holder, pattern)
            for pattern in patterns
            for holder in holders(property_id)
        )

    @classmethod
    def load(cls, root: Path) -> Self:
        path = root / cls.file
        try:
            parse = json.loads if path.suffix == ".json" else tomllib.loads
            found = parse(path.read_text("utf-8-sig"))
            for part in cls.key.split("."):
                found = found.get(part, {}) if isinstance(found, dict) else {}
            return cls.model_validate(found)
        except FileNotFoundError:
            return cls()
        except ValidationError as error:
            raise UserError(f"{path}: {' '.join(map(cls._describe, error.errors()))}") from error
        except (OSError, ValueError, RecursionError) as error:
            raise UserError(f"{path} cannot be read: {error}") from error

    @classmethod
    def _describe(cls, error: ErrorDetails) -> str:
        place = error["loc"]
        key = ".".join([cls.key, *(part for part in place if isinstance(part, str))])
        if error["type"] != "extra_forbidden":
            is_model = error["type"] == "model_type"
            problem = f"should be {cls.mapping}" if is_model else error["msg"]
            return f"{key}: {problem.replace('Input ', '', 1)}, but it is {error['input']!r}."
        table = Allowances if len(place) > 1 else cls
        known = [field.alias or name for name, field in table.model_fields.items()]
        if close := get_close_matches(str(place[-1]), known, n=1):
            return f"{key} is not a setting. Did you mean {close[0]}?"
        return f"{key} is not a setting. The settings are {', '.join(known)}."


class PythonSettings(Settings):
    file = "pyproject.toml"
    key = "tool.edgewise"
    place = "in [tool.edgewise]"
    mapping = "a table"

    python: Text | None = None
    pytest_args: list[Text] = Field(default=[], alias="pytest-args")


class NodeSettings(Settings):
    file = "package.json"
    key = "edgewise"
    place = 'under "edgewise" in package.json'
    mapping = "an object"

    node: Text | None = None
    runner: Runner | None = None
    runner_args: list[Text] = Field(default=[], alias="runner-args")


def load_settings(root: Path, language: Language = "python") -> PythonSettings | NodeSettings:
    return NodeSettings.load(root) if language == "node" else PythonSettings.load(root)


def load_project(
    root: Path,
    *,
    language: Language = "python",
    python: str | Path | None = None,
    editor_python: str | Path | None = None,
    node: str | None = None,
    cover: Iterable[str] = (),
    runner_arguments: Iterable[str] = (),
) -> Project:
    """`python` and `node` override their settings, and the setting overrides `editor_python`."""
    settings = load_settings(root, language)
    if isinstance(settings, NodeSettings):
        executable = find_node(root, node or settings.node)
        runner, own_arguments = settings.runner, settings.runner_args
    else:
        chosen = python or settings.python or editor_python
        executable = find_interpreter(root, str(chosen) if chosen else None)
        runner, own_arguments = None, settings.pytest_args
    return Project(
        root=root,
        executable=executable,
        language=language,
        runner=runner,
        cover=list(dict.fromkeys([*settings.cover, *cover])),
        runner_arguments=[*own_arguments, *runner_arguments],
        environment=settings.env,
        allow=settings.allow,
    )
