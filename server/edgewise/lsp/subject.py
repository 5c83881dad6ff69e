"""The one argument that every command takes."""

from lsprotocol import types
from pydantic import BaseModel

from edgewise.lsp.escaping import label
from edgewise.lsp.options import MarkKind

LONGEST_TITLE = 120


class Subject(BaseModel, frozen=True, extra="forbid"):
    """A property, by its file and name, and something of its campaign. No name means the focus."""

    uri: str | None = None
    name: str | None = None
    property: str | None = None
    """An ID, in place of the file and name."""
    case: str | None = None
    witness: str | None = None
    edge: str | None = None
    """Text, because JavaScript and Lua would round a large number."""
    hypothesis: str | None = None
    function: str | None = None
    mark: str | None = None
    kind: MarkKind | None = None
    quiet: bool | None = None
    """The client shows the result itself."""

    def command(self, title: str, verb: str, **details: str) -> types.Command:
        return types.Command(
            title=label(title, LONGEST_TITLE),
            command=f"edgewise.{verb}",
            arguments=[{key: value for key, value in vars(self).items() if value} | details],
        )
