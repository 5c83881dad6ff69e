"""Has the editor change a file. The server itself never writes to one."""

from collections.abc import Callable

from lsprotocol import types

from edgewise.errors import UserError
from edgewise.lsp.files.documents import Document
from edgewise.lsp.session import Session
from edgewise.runtimes.edits import SourceEdit


async def apply(
    session: Session, label: str, document: Document, make_edits: Callable[[], list[SourceEdit]]
) -> None:
    edits = await session.outlines.with_parser(document.path, make_edits)
    if session.documents.get(document.path) is not document:
        raise UserError(f"{document.path.name} has changed in the meantime. Try again.")
    if not session.editor.supports("workspace.apply_edit"):
        by_hand = "; ".join(f"on line {edit.line}, `{edit.text.strip()}`" for edit in edits)
        raise UserError(
            "This editor does not accept edits from a language server. "
            f"Add to {document.path.name}: {by_hand}"
        )
    changes = [
        types.TextEdit(
            range=document.range(e.line, e.column, e.end_line, e.end_column), new_text=e.text
        )
        for e in edits
    ]
    uri = session.documents.uri(document.path)
    result = await session.editor.apply(label, uri, document.version, changes)
    if not result.applied:
        raise UserError(f"The editor did not make the edit. {result.failure_reason or ''}")
