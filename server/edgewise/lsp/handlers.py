"""Each handler hands one LSP message to the session."""

from collections.abc import Awaitable, Callable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method
from pygls.uris import to_fs_path

from edgewise.errors import UserError
from edgewise.lsp.commands import dispatch, testing
from edgewise.lsp.commands.arguments import read_subject
from edgewise.lsp.editor import Editor
from edgewise.lsp.exploring.child import Child
from edgewise.lsp.files.documents import path_of
from edgewise.lsp.session import Session
from edgewise.lsp.showing import views
from edgewise.lsp.watch import keep_watch


class Refusal(JsonRpcException):
    CODE = types.LSPErrorCodes.RequestFailed


class Protocol(LanguageServerProtocol):
    @lsp_method(types.WORKSPACE_EXECUTE_COMMAND)
    async def lsp_workspace__execute_command(  # type: ignore[override]
        self, params: types.ExecuteCommandParams
    ) -> object:
        """pygls's own answers a cancelled request but leaves its command running."""
        if not (command := self.fm.commands.get(params.command)):
            raise JsonRpcInvalidParams(f"There is no command {params.command}.")
        return await command(*params.arguments or [])


class Server(LanguageServer):
    def __init__(self, child: Child) -> None:
        # pygls misplaces incremental edits after a form feed or U+2028.
        sync = types.TextDocumentSyncKind.Full
        super().__init__("edgewise", version("edgewise"), sync, protocol_cls=Protocol)
        self.session = Session(Editor(self), child)
        self.exit_code = 1
        for method, handler in HANDLERS.items():
            self.feature(method)(handler)
        for verb, command in dispatch.COMMANDS.items():
            self.command(f"edgewise.{verb}")(_command(command))

    def report_server_error(self, error: Exception, source: Any) -> None:
        """A refusal goes to the client that asked, and is no news for the user besides."""
        if not isinstance(error, Refusal):
            super().report_server_error(error, source)


def initialize(ls: Server, params: types.InitializeParams) -> None:
    ls.session.documents.codec = ls.workspace.position_codec
    ls.session.editor.configure(params.initialization_options)
    folders_changed(ls, None)


def initialized(ls: Server, params: types.InitializedParams) -> None:
    ls.session.editor.spawn(keep_watch(ls.session))
    ls.session.editor.spawn(ls.session.editor.keep_lenses_fresh())
    ls.session.editor.spawn(ls.session.editor.watch_files())


def shutdown(ls: Server, params: None) -> None:
    ls.exit_code = 0
    ls.session.close()


def folders_changed(ls: Server, params: object) -> None:
    uris = [folder.uri for folder in ls.workspace.folders.values()] or [ls.workspace.root_uri]
    ls.session.documents.folders = [Path(p) for uri in uris if uri and (p := to_fs_path(uri))]


def configuration_changed(ls: Server, params: types.DidChangeConfigurationParams) -> None:
    settings = params.settings.get("edgewise") if isinstance(params.settings, dict) else None
    if isinstance(settings, dict):
        # Settings can come from a file in the workspace, which must not grant consent.
        ls.session.reconfigure({key: value for key, value in settings.items() if key != "trusted"})


def did_open(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    did_change(ls, params)
    if path := path_of(params.text_document.uri):
        ls.session.editor.spawn(ls.session.opened(path))


def did_change(
    ls: Server, params: types.DidOpenTextDocumentParams | types.DidChangeTextDocumentParams
) -> None:
    item = params.text_document
    if path := path_of(item.uri):
        text = ls.workspace.get_text_document(item.uri).source
        ls.session.documents.put(path, item.uri, text, item.version)
        ls.session.check_text()


def did_save(ls: Server, params: types.DidSaveTextDocumentParams) -> None:
    ls.session.saved()


def did_close(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    if path := path_of(params.text_document.uri):
        ls.session.documents.close(path)
        ls.session.outlines.forget(path)
        ls.session.check_text()


def files_changed(ls: Server, params: types.DidChangeWatchedFilesParams) -> None:
    ls.session.documents.revision += 1
    ls.session.check_text()


def focus(ls: Server, params: Any) -> None:
    try:
        uri, line = str(params.textDocument.uri), params.position.line + 1
    except (AttributeError, TypeError):
        ls.session.editor.log("edgewise/focus was ignored: it takes {textDocument, position}.")
        return
    ls.session.client_reports_cursor = True
    ls.session.cursor_moved(uri, line)


async def code_lens(ls: Server, params: types.CodeLensParams) -> Sequence[object]:
    return views.lenses(await ls.session.marks(params.text_document.uri))


async def code_action(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    uri, wanted = params.text_document.uri, params.context.only
    # Requests for other kinds come from saving a file, not from the cursor.
    if wanted and types.CodeActionKind.QuickFix not in wanted:
        return []
    _infer_cursor(ls, uri, params.range.start)
    return views.actions(await ls.session.marks(uri, params.range), params.range)


async def hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    uri, position = params.text_document.uri, params.position
    _infer_cursor(ls, uri, position)
    marks = await ls.session.marks(uri, types.Range(start=position, end=position))
    return views.hover(marks, position, ls.session.editor.reads_markdown)


def inlay_hint(ls: Server, params: types.InlayHintParams) -> list[types.InlayHint]:
    display, path = ls.session.display, path_of(params.text_document.uri)
    wanted = display.story and display.narration == "hints"
    return views.hints(display.marks_in(path), params.range) if path and wanted else []


async def list_properties(ls: Server, params: Any) -> object:
    if not (document := getattr(params, "textDocument", None)):
        return await testing.all_properties(ls.session)
    path = path_of(str(getattr(document, "uri", "")))
    return await testing.properties_in(ls.session, path) if path else []


async def run_test(ls: Server, params: Any) -> object:
    # pygls makes a named tuple of the parameters of a method that it does not know.
    argument = params._asdict() if hasattr(params, "_asdict") else params
    try:
        ls.session.check_text()
        return await testing.run_test(ls.session, read_subject(ls.session, argument))
    except UserError as error:
        raise Refusal(str(error)) from None


def _infer_cursor(ls: Server, uri: str, position: types.Position) -> None:
    if not ls.session.client_reports_cursor:
        ls.session.cursor_moved(uri, position.line + 1)


def _command(handler: dispatch.Handler) -> Callable[..., Awaitable[object]]:
    async def execute(ls: Server, *arguments: object) -> object:
        return await dispatch.execute(ls.session, handler, *arguments[:1])

    return execute


HANDLERS: dict[str, Callable[[Server, Any], object]] = {
    types.INITIALIZE: initialize,
    types.INITIALIZED: initialized,
    types.SHUTDOWN: shutdown,
    types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: folders_changed,
    types.WORKSPACE_DID_CHANGE_CONFIGURATION: configuration_changed,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES: files_changed,
    types.TEXT_DOCUMENT_DID_OPEN: did_open,
    types.TEXT_DOCUMENT_DID_CHANGE: did_change,
    types.TEXT_DOCUMENT_DID_SAVE: did_save,
    types.TEXT_DOCUMENT_DID_CLOSE: did_close,
    types.TEXT_DOCUMENT_CODE_LENS: code_lens,
    types.TEXT_DOCUMENT_CODE_ACTION: code_action,
    types.TEXT_DOCUMENT_HOVER: hover,
    types.TEXT_DOCUMENT_INLAY_HINT: inlay_hint,
    "edgewise/focus": focus,
    "edgewise/properties": list_properties,
    "edgewise/test": run_test,
}
