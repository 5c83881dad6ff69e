"""What an editor can set, in `initializationOptions` or under `edgewise` in its settings."""

from typing import Literal

from pydantic import BaseModel, Field, PositiveInt, ValidationError
from pydantic.alias_generators import to_camel

from edgewise.errors import UserError

MarkKind = Literal["counterexample", "definition-error", "incident", "uncovered-edge", "hypothesis"]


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
    """Whether the cursor and edits start campaigns, or commands alone."""
    diagnostics: dict[MarkKind, bool] = {}
    status: bool = False
    """The client wants `edgewise/status` notifications."""

    def shows(self, kind: MarkKind) -> bool:
        return self.diagnostics.get(kind, True)

    def updated(self, changes: object) -> "EditorOptions":
        # Lua and Lisp clients send an empty list or null for an empty table.
        if not changes:
            return self
        if not isinstance(changes, dict):
            raise UserError("Edgewise's editor settings must be an object.")
        try:
            return self.model_validate(self.model_dump(by_alias=True) | changes)
        except ValidationError as error:
            first = error.errors()[0]
            name = ".".join(map(str, first["loc"][:2]))
            raise UserError(f"The settings were ignored. {name}: {first['msg']}.") from None
