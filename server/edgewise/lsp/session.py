"""One editor's session: follows the cursor and the text, and starts and stops searches."""

import asyncio
import math
from collections.abc import Callable
from pathlib import Path

from lsprotocol import types

from edgewise.lsp.display import Display
from edgewise.lsp.documents import Document, Documents
from edgewise.lsp.editor import Editor
from edgewise.lsp.exploration import Exploration
from edgewise.lsp.explorer import Aim, Explorer
from edgewise.lsp.marks import Mark
from edgewise.lsp.options import EditorOptions
from edgewise.lsp.permission import Permission
from edgewise.runtimes.discovery import FoundProperty

CURSOR_REST = 0.2
TYPING_REST = 0.3
DISK_CHECK_INTERVAL = 1.0


class Debounce:
    """Calls the latest action once nothing new has come for a while."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._timer: asyncio.TimerHandle | None = None

    def call(self, action: Callable[[], None]) -> None:
        self.cancel()
        self._timer = asyncio.get_running_loop().call_later(self._seconds, action)

    def cancel(self) -> None:
        if self._timer:
            self._timer.cancel()


class Session:
    def __init__(self, editor: Editor) -> None:
        self.editor = editor
        self.options = EditorOptions()
        self.documents = Documents()
        self.explorations: dict[tuple[Path, str], Exploration] = {}
        self.focus: Exploration | None = None
        self.client_reports_cursor = False
        self.permission = Permission(editor, self.documents, lambda: self.options.trusted)
        self.display = Display(editor, self.documents, lambda: self.options, self.stop)
        self.explorer = Explorer(
            self.documents,
            lambda: self.options,
            self.permission.given,
            self._changed,
            self.display.tell,
            editor.spawn,
        )
        self._under_cursor: Exploration | None = None
        self._cursor_rest = Debounce(CURSOR_REST)
        self._typing_rest = Debounce(TYPING_REST)
        self._revision_seen = 0
        self._warmed_up = False

    async def live(self) -> None:
        """Own the campaign process, and notice the changes that no editor reports."""
        try:
            await self.explorer.child.start()
            while True:
                await asyncio.sleep(DISK_CHECK_INTERVAL)
                self.check_text()
                at_work = [*self.explorer.examinations.values()]
                at_work += [self.explorer.search.exploration] if self.explorer.search else []
                for exploration in at_work:
                    if not self.permission.given(exploration.root):
                        self.stop(exploration)
        finally:
            await self.explorer.child.close()

    def configure(self, changes: object) -> None:
        self.options, refusals = self.options.updated(changes)
        if refusals:
            self.editor.say(f"Edgewise: {' '.join(refusals)}", types.MessageType.Warning)

    def reconfigure(self, changes: object) -> None:
        self.configure(changes)
        focus = self.focus
        if focus and focus.state == "cannot-run" and self.options.automatic:
            self.explorer.start(focus)
        self.show()

    def exploration(self, document: Document, found: FoundProperty) -> Exploration:
        key = document.path, found.name
        if key not in self.explorations:
            root = self.documents.root_of(document.path)
            selector = f"{document.path.relative_to(root).as_posix()}::{found.selector_name}"
            self.explorations[key] = Exploration(root, document.path, found.name, selector)
        return self.explorations[key]

    def marks(self, document: Document, near: types.Range | None = None) -> list[Mark]:
        """A file's marks. With `near`, those of properties elsewhere in it are not made."""
        self.check_text()
        first, last = (near.start.line + 1, near.end.line + 1) if near else (1, math.inf)
        here = [
            p for p in document.properties or [] if p.first_line <= last and first <= p.last_line
        ]
        consented = bool(here) and self.permission.given(self.documents.root_of(document.path))
        markers = (self.display.marker(self.exploration(document, found), found) for found in here)
        own = [marker.property_mark(consented) for marker in markers]
        return own + self.display.marks_in(document.path)

    def show(self) -> None:
        self.display.show(self.explorations.values(), self.focus)

    def opened(self, document: Document) -> None:
        if document.properties and self.options.automatic and not self._warmed_up:
            root = self.documents.root_of(document.path)
            if self.permission.given(root):
                self._warmed_up = True
                self.editor.spawn(self.explorer.warm_up(root))

    def cursor_moved(self, uri: str, line: int) -> None:
        self._cursor_rest.call(lambda: self._cursor_rested(uri, line))

    async def explore(self, exploration: Exploration, aim: Aim | None, asked: bool) -> None:
        """Bring a property into focus and search, once there is consent."""
        self._hold_cursor(exploration)
        self.focus = exploration
        if await self.permission.obtain(exploration.root, insist=asked) and self.focus:
            # The cursor may have moved on while the question was open.
            if self.focus is exploration:
                self.explorer.start(exploration, aim)
            elif self.permission.given(self.focus.root):
                self.explorer.start(self.focus)
        self.show()

    def stop(self, only: Exploration | None = None) -> None:
        """End the search, replays and shrinks, and what is about to start: all, or a property's."""
        if self.focus and only in (None, self.focus):
            self._hold_cursor(self.focus)
            self._typing_rest.cancel()
        for cancel, exploration in self.explorer.examinations.items():
            if only in (None, exploration):
                cancel.set()
        if (search := self.explorer.search) and only in (None, search.exploration):
            self.explorer.stop("stopped")

    def close(self) -> None:
        self.focus = None
        self._cursor_rest.cancel()
        self.editor.cancel_tasks()

    def check_text(self) -> None:
        """After any change of text: hide what is stale, and search again when typing rests."""
        was_stale = {e: e.stale for e in self.explorations.values() if e.state != "new"}
        self.explorer.check(*was_stale)
        flipped = [e for e, stale in was_stale.items() if e.stale != stale]
        if not flipped and self._revision_seen == self.documents.revision:
            return
        self._revision_seen = self.documents.revision
        if (search := self.explorer.search) and search.exploration.stale:
            self.explorer.stop()
        for exploration in flipped:
            self.display.tell(exploration)
        self.show()
        if self.focus and (self.focus.stale or self.focus in flipped):
            self._typing_rest.call(self._search_again)

    def saved(self) -> None:
        """The test framework can only be given a counterexample that was found on saved files."""
        self.check_text()
        focus = self.focus
        if focus and focus.ran_unsaved and focus.counterexamples() and not self.documents.unsaved():
            self._typing_rest.call(self._search_again)

    def _search_again(self) -> None:
        focus = self.focus
        if not focus or focus.state in ("new", "stopped") or not self.options.automatic:
            return
        # Results that disagree with text that has not changed would only do so again.
        if focus.revision == self.documents.revision or not self.permission.given(focus.root):
            return
        document = self.documents.get(focus.path)
        if not document.parses or document.property_named(focus.name):
            self.explorer.start(focus)

    def _cursor_rested(self, uri: str, line: int) -> None:
        document = self.documents.at(uri)
        if not document or not document.parses:
            return
        found = document.property_at(line)
        entered = self.exploration(document, found) if found else None
        previous, self._under_cursor = self._under_cursor, entered
        if not entered or (entered is previous and entered.state != "new"):
            return
        if not self.options.automatic:
            if not self.explorer.search:
                self.focus = entered
                self.show()
        elif entered is not self.focus or _has_more_to_do(entered):
            self.editor.spawn(self.explore(entered, None, asked=False))

    def _hold_cursor(self, exploration: Exploration) -> None:
        """A command counts as the cursor's arrival, so that resting there does not undo it."""
        self._cursor_rest.cancel()
        self._under_cursor = exploration

    def _changed(self, exploration: Exploration) -> None:
        self.check_text()
        self.display.tell(exploration)
        self.show()


def _has_more_to_do(exploration: Exploration) -> bool:
    if exploration.state != "idle":
        return exploration.state != "running"
    endings = [report.ended for report in exploration.reports.values()]
    return exploration.stale or not endings or "deadline" in endings or "stopped" in endings
