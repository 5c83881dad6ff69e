"""The editor at the other end: its options, and all that it is told or asked unprompted."""

import asyncio
import contextlib
import uuid
from collections.abc import Callable, Coroutine, Iterator
from operator import attrgetter
from typing import Any, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from edgewise.lsp.escaping import notice, one_line
from edgewise.lsp.options import EditorOptions
from edgewise.runtimes.found import NODE_SUFFIXES

REFRESH_INTERVAL = 0.3
WATCHED_SUFFIXES = (".py", ".toml", ".ini", ".cfg", ".json", *NODE_SUFFIXES)
WATCHED_FILES = f"**/*.{{{','.join(suffix[1:] for suffix in WATCHED_SUFFIXES)}}}"

Item = TypeVar("Item")
Files = dict[str, tuple[int | None, list[Item]]]
"""By URI, what is shown in a file, and for which version of it."""


class Editor:
    def __init__(self, server: LanguageServer) -> None:
        self.server = server
        self.options = EditorOptions()
        self._tasks: set[asyncio.Task[object]] = set()
        self._diagnostics: Files[types.Diagnostic] = {}
        self._coverage: Files[dict[str, Any]] = {}
        self._warned: set[str] = set()
        self._lenses_changed = asyncio.Event()

    def configure(self, changes: object) -> None:
        self.options, refusals = self.options.updated(changes)
        if refusals:
            self.warn(" ".join(refusals))

    def spawn(self, work: Coroutine[None, None, object]) -> None:
        """Run in the background. The event loop alone would not keep the task alive."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def cancel_tasks(self) -> None:
        for task in self._tasks:
            task.cancel()

    def supports(self, capability: str) -> bool:
        # Whole groups of capabilities may be missing.
        with contextlib.suppress(AttributeError):
            return bool(attrgetter(capability)(self.server.client_capabilities))
        return False

    @property
    def reads_markdown(self) -> bool:
        documents = self.server.client_capabilities.text_document
        formats = documents and documents.hover and documents.hover.content_format
        return not formats or types.MarkupKind.Markdown in formats

    def notify(self, method: str, params: object) -> None:
        self.server.protocol.notify(method, params)

    def warn(self, text: str) -> None:
        self.say(f"Edgewise: {text}", types.MessageType.Warning)

    def warn_once(self, text: str) -> None:
        if text not in self._warned:
            self._warned.add(text)
            self.warn(text)

    def say(self, text: str, level: types.MessageType = types.MessageType.Info) -> None:
        self.server.window_show_message(types.ShowMessageParams(type=level, message=notice(text)))

    def log(self, text: str) -> None:
        params = types.LogMessageParams(type=types.MessageType.Info, message=notice(text))
        self.server.window_log_message(params)

    async def choose(self, question: str, answers: list[str]) -> str | None:
        """Raises JsonRpcException where the editor cannot ask."""
        params = types.ShowMessageRequestParams(
            type=types.MessageType.Warning,
            message=notice(question),
            actions=[types.MessageActionItem(title=title) for title in answers],
        )
        # Shielded, because the editor still answers after it has cancelled the command that asks.
        answer = await asyncio.shield(self.server.window_show_message_request_async(params))
        return answer.title if answer else None

    async def apply(
        self, label: str, uri: str, version: int | None, edits: list[types.TextEdit]
    ) -> types.ApplyWorkspaceEditResult:
        if self.supports("workspace.workspace_edit.document_changes"):
            document = types.OptionalVersionedTextDocumentIdentifier(uri=uri, version=version)
            change = types.TextDocumentEdit(text_document=document, edits=edits)
            edit = types.WorkspaceEdit(document_changes=[change])
        else:
            edit = types.WorkspaceEdit(changes={uri: edits})
        params = types.ApplyWorkspaceEditParams(label=label, edit=edit)
        return await asyncio.shield(self.server.workspace_apply_edit_async(params))

    async def open_in_browser(self, uri: str) -> bool:
        if self.supports("window.show_document.support"):
            params = types.ShowDocumentParams(uri=uri, external=True)
            with contextlib.suppress(JsonRpcException):
                shown = await asyncio.shield(self.server.window_show_document_async(params))
                return bool(shown and shown.success)
        return False

    async def watch_files(self) -> None:
        """Code that fails to load does not tell which files it needs, so they cannot be polled."""
        if self.supports("workspace.did_change_watched_files.dynamic_registration"):
            watcher = types.FileSystemWatcher(glob_pattern=WATCHED_FILES)
            registration = types.Registration(
                id="edgewise-files",
                method=types.WORKSPACE_DID_CHANGE_WATCHED_FILES,
                register_options=types.DidChangeWatchedFilesRegistrationOptions(watchers=[watcher]),
            )
            with contextlib.suppress(JsonRpcException):
                await self.server.client_register_capability_async(
                    types.RegistrationParams(registrations=[registration])
                )

    def publish(self, files: Files[types.Diagnostic]) -> None:
        """Make these the only diagnostics."""
        for uri, version, found in _differences(self._diagnostics, files):
            self.server.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(uri=uri, version=version, diagnostics=found)
            )
        self._diagnostics = files

    def publish_coverage(self, files: Files[dict[str, Any]]) -> None:
        for uri, version, found in _differences(self._coverage, files):
            self.notify("edgewise/coverage", {"uri": uri, "version": version, "decisions": found})
        self._coverage = files

    async def refresh_hints(self) -> None:
        if self.supports("workspace.inlay_hint.refresh_support"):
            with contextlib.suppress(JsonRpcException):
                await self.server.workspace_inlay_hint_refresh_async(None)

    def refresh_lenses(self) -> None:
        self._lenses_changed.set()

    async def keep_lenses_fresh(self) -> None:
        while self.supports("workspace.code_lens.refresh_support"):
            await self._lenses_changed.wait()
            self._lenses_changed.clear()
            with contextlib.suppress(JsonRpcException):
                await self.server.workspace_code_lens_refresh_async(None)
            await asyncio.sleep(REFRESH_INTERVAL)


def _differences(
    before: Files[Item], now: Files[Item]
) -> Iterator[tuple[str, int | None, list[Item]]]:
    for uri in before | now:
        version, items = now.get(uri, (None, []))
        if before.get(uri) != (version, items):
            yield uri, version, items


class ProgressBar:
    """Shows one piece of work until `end`. It may end before the editor has agreed to show it."""

    def __init__(self, editor: Editor, title: str, on_cancel: Callable[[], None]) -> None:
        self._bars = editor.server.work_done_progress
        self._token = str(uuid.uuid4())
        self._begun = False
        self._last_words: str | None = None
        if editor.supports("window.work_done_progress"):
            editor.spawn(self._begin(title, on_cancel))

    def report(self, text: str, percentage: int) -> None:
        if self._begun:
            report = types.WorkDoneProgressReport(
                message=notice(one_line(text)), percentage=percentage, cancellable=True
            )
            self._bars.report(self._token, report)

    def end(self, text: str) -> None:
        self._last_words = text
        if self._begun:
            self._bars.end(self._token, types.WorkDoneProgressEnd(message=notice(one_line(text))))
            self._bars.tokens.pop(self._token, None)

    async def _begin(self, title: str, on_cancel: Callable[[], None]) -> None:
        try:
            await self._bars.create_async(self._token)
        except JsonRpcException:
            return
        self._bars.tokens[self._token].add_done_callback(lambda _: on_cancel())
        begin = types.WorkDoneProgressBegin(
            title=notice(title), message="starting", percentage=0, cancellable=True
        )
        self._bars.begin(self._token, begin)
        self._begun = True
        if self._last_words is not None:
            self.end(self._last_words)
