"""What an editor can set, in `initializationOptions` or under `edgewise` in its settings."""

from typing import Literal

from pydantic import BaseModel, Field, PositiveInt, ValidationError
from pydantic.alias_generators import to_camel

MarkKind = Literal[
    "counterexample", "definition-error", "incident", "uncovered-edge", "hypothesis", "replay"
]
RunMode = Literal["cursor", "save", "manual"]
NarrationStyle = Literal["hints", "diagnostics", "client"]


class EditorOptions(BaseModel, alias_generator=to_camel):
    trusted: bool = Field(default=False, strict=True)
    """The client vouches for the user's consent."""
    python: str | None = None
    editor_python: str | None = None
    """The interpreter that the editor has selected. A project's own setting comes first."""
    budget: float | None = Field(default=None, gt=0, allow_inf_nan=False)
    seed: int = 0
    max_executions: PositiveInt | None = None
    automatic: bool = True
    run_on: Literal["cursor", "save"] = "cursor"
    narration: NarrationStyle | None = None
    diagnostics: dict[MarkKind, bool] = {}
    status: bool = False
    """The client wants `edgewise/status` notifications."""
    coverage: bool = False
    """The client wants `edgewise/coverage` notifications."""
    debug: bool = False
    """The client starts a debugger on the result of `edgewise.debug`."""

    @property
    def mode(self) -> RunMode:
        return self.run_on if self.automatic else "manual"

    def shows(self, kind: MarkKind) -> bool:
        return self.diagnostics.get(kind, True)

    def updated(self, changes: object) -> tuple["EditorOptions", list[str]]:
        """With each change that is valid, and what is wrong with the others."""
        # Lua and Lisp clients send an empty list or null for an empty table.
        if not changes:
            return self, []
        if not isinstance(changes, dict):
            return self, ["The editor's settings must be an object."]
        options, refusals = self, []
        for key, value in changes.items():
            try:
                options = self.model_validate(options.model_dump(by_alias=True) | {key: value})
            except ValidationError as error:
                first = error.errors()[0]
                name = ".".join(map(str, first["loc"][:2]))
                refusals.append(f"The setting {name} was ignored: {first['msg']}.")
        return options, refusals
