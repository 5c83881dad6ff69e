"""One editor's session: follows the cursor and the text, and starts and stops searches."""

import asyncio
import math
from functools import partial
from pathlib import Path

from lsprotocol import types

from edgewise.lsp.editor import Editor
from edgewise.lsp.exploring.child import Child
from edgewise.lsp.exploring.exploration import Exploration
from edgewise.lsp.exploring.explorer import Aim, Explorer
from edgewise.lsp.exploring.setups import Setups
from edgewise.lsp.files.documents import Documents, path_of
from edgewise.lsp.files.outlines import Outlines, property_at, property_named
from edgewise.lsp.pacing import CURSOR_REST, EDIT_REST, TYPING_REST, Debounce, Typing
from edgewise.lsp.permission import Permission
from edgewise.lsp.showing.display import Display
from edgewise.lsp.showing.marks import Mark
from edgewise.lsp.showing.status import Announcer
from edgewise.runtimes.found import FoundProperty


class Session:
    def __init__(self, editor: Editor, child: Child) -> None:
        self.editor = editor
        self.documents = documents = Documents()
        self.explorations: dict[tuple[Path, str], Exploration] = {}
        self.focus: Exploration | None = None
        self.client_reports_cursor = False
        self.test_run = asyncio.Lock()
        """Held while a client waits for a search, which the cursor must not interrupt."""
        self.outlines = Outlines(editor, documents)
        self.permission = Permission(editor, documents)
        self.setups = Setups(editor, documents, self.permission)
        self.display = Display(editor, documents)
        self.announcer = Announcer(editor, documents, self.stop)
        self.explorer = Explorer(
            editor,
            documents,
            self.outlines,
            self.setups,
            on_change=self._changed,
            on_progress=self._tell,
            on_rest=self._revisit_failures,
            child=child,
        )
        self._under_cursor: Exploration | None = None
        self._cursor_rest = Debounce()
        self._typing_rest = Debounce()
        self._typing = Typing()
        self._revision_seen = 0
        self._warmed_up: set[str] = set()

    def reconfigure(self, changes: object) -> None:
        self.editor.configure(changes)
        focus = self.focus
        if focus and focus.state == "cannot-run" and self.editor.options.mode != "manual":
            self.explorer.start(focus)
        self.show()

    def exploration(self, path: Path, found: FoundProperty, keep: bool = True) -> Exploration:
        if not (exploration := self.explorations.get((path, found.name))):
            exploration = Exploration(self.documents.root_of(path), path, found)
        if exploration.state == "new":
            exploration.found = found
        if keep:
            self.explorations[path, found.name] = exploration
        return exploration

    async def marks(self, uri: str, near: types.Range | None = None) -> list[Mark]:
        """A file's marks. With `near`, those of properties elsewhere in it are not made."""
        if not (path := path_of(uri)):
            return []
        properties = await self.outlines.to_show(path)
        document = self.documents.get(path)
        self.check_text()
        first, last = (near.start.line + 1, near.end.line + 1) if near else (1, math.inf)
        here = [p for p in properties if p.first_line <= last and first <= p.last_line]
        consented = bool(here) and self.permission.given(self.documents.root_of(path))
        marker = self.display.marker
        own = [
            marker(self.exploration(path, found, keep=False)).property_mark(
                document, found, consented
            )
            for found in here
        ]
        if near and own and consented and not self.client_reports_cursor:
            # An editor with no plugin has no other way to these commands.
            switches = partial(self.display.switches, self.exploration(path, here[0], keep=False))
            own.append(Mark(document, own[0].range, actions=switches, lines=own[0].lines))
        return own + self.display.marks_in(path)

    def show(self) -> None:
        if not self.check_text():
            self.display.show(self.explorations.values(), self.focus)

    async def opened(self, path: Path) -> None:
        """Start each language's runtime when its first test file is opened."""
        for found in (await self.outlines.of(self.documents.get(path)) or [])[:1]:
            exploration = self.exploration(path, found, keep=False)
            wanted = (
                self.editor.options.mode != "manual" and exploration.language not in self._warmed_up
            )
            if wanted and self.permission.given(exploration.root):
                self._warmed_up.add(exploration.language)
                await self.explorer.prepare(exploration)

    def cursor_moved(self, uri: str, line: int) -> None:
        self._cursor_rest.call(CURSOR_REST, lambda: self._cursor_rested(uri, line))

    async def explore(self, exploration: Exploration, aim: Aim | None, asked: bool) -> None:
        """Bring a property into focus and search, once there is consent."""
        self._hold_cursor(exploration)
        self.focus = exploration
        if await self.permission.obtain(exploration.root, insist=asked) and self.focus:
            self._typing_rest.cancel()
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
        self._typing_rest.cancel()
        self.outlines.close()
        self.editor.cancel_tasks()

    def check_text(self) -> bool:
        """After any change of text: stop what is stale, and search again when typing rests."""
        was_stale = {e: e.stale for e in self.explorations.values() if e.state != "new"}
        self.explorer.check(*was_stale)
        flipped = [e for e, stale in was_stale.items() if e.stale != stale]
        if not flipped and self._revision_seen == self.documents.revision:
            return False
        self._revision_seen = self.documents.revision
        if (search := self.explorer.search) and search.exploration.stale:
            self.explorer.stop()
        for exploration in flipped:
            self._tell(exploration)
        self.display.show(self.explorations.values(), self.focus)
        if (focus := self.focus) and (focus.stale or focus in flipped):
            if focus.stale and focus in flipped and not self.explorer.search:
                self.editor.spawn(self.explorer.prepare(focus))
            self._typing_rest.call(self._typing.rest_after_edit(), self._search_again)
        elif any(each.stale and each.failing for each in self.explorations.values()):
            self._typing_rest.call(TYPING_REST, self._revisit_when_idle)
        return True

    def saved(self) -> None:
        self.check_text()
        if not (focus := self.focus):
            return
        # The test framework can only be given a counterexample that was found on saved files.
        unstored = focus.ran_unsaved and focus.counterexamples() and not self.setups.unsaved(focus)
        if self.editor.options.mode == "save" and (unstored or _has_more_to_do(focus)):
            self.editor.spawn(self.explore(focus, None, asked=False))
        elif unstored:
            self._typing_rest.call(EDIT_REST, self._search_again)

    def _runs_by_itself(self, exploration: Exploration) -> bool:
        mode = self.editor.options.mode
        return (
            (mode == "cursor" or (mode == "save" and not self.setups.unsaved(exploration)))
            and exploration.state not in ("new", "stopped")
            # Results that disagree with text that has not changed would only do so again.
            and exploration.revision != self.documents.revision
            and not self.test_run.locked()
            and self.permission.given(exploration.root)
        )

    async def _search_again(self) -> None:
        if not (focus := self.focus) or not self._runs_by_itself(focus):
            return
        message = await self.explorer.broken_edit(focus)
        outline = await self.outlines.present(focus.path)
        if message:
            self.explorer.pause(focus, message)
        elif outline is None or property_named(outline, focus.name):
            self.explorer.start(focus)
        else:
            self.explorations.pop((focus.path, focus.name), None)
            self.announcer.forget(focus)
            self.focus = None
            self.show()

    async def _revisit_when_idle(self) -> None:
        if not self.explorer.search:
            self._revisit_failures()

    def _revisit_failures(self) -> None:
        """An edit has hidden other properties' errors, whether or not it mended them."""
        for each in self.explorations.values():
            unsettled = each.failing and (each.stale or not each.has_run)
            if unsettled and each is not self.focus and self._runs_by_itself(each):
                return self.explorer.start(each)

    async def _cursor_rested(self, uri: str, line: int) -> None:
        if not (path := path_of(uri)) or (outline := await self.outlines.present(path)) is None:
            return
        if self.test_run.locked():
            return
        found = property_at(outline, line)
        entered = self.exploration(path, found) if found else None
        previous, self._under_cursor = self._under_cursor, entered
        if not entered or (entered is previous and entered.state != "new"):
            return
        if self.editor.options.mode == "cursor":
            if entered is not self.focus or _has_more_to_do(entered):
                self.editor.spawn(self.explore(entered, None, asked=False))
        elif entered is not self.focus and (
            self.editor.options.mode == "save" or not self.explorer.search
        ):
            self.focus = entered
            self._changed(entered)

    def _hold_cursor(self, exploration: Exploration) -> None:
        """A command counts as the cursor's arrival, so that resting there does not undo it."""
        self._cursor_rest.cancel()
        self._under_cursor = exploration

    def _tell(self, exploration: Exploration) -> None:
        self.announcer.tell(exploration, focused=exploration is self.focus)

    def _changed(self, exploration: Exploration) -> None:
        self.show()
        if exploration is self.focus and exploration.has_run and not exploration.stale:
            self._typing.answered()
        self._tell(exploration)


def _has_more_to_do(exploration: Exploration) -> bool:
    if exploration.state != "idle":
        return exploration.state != "running"
    endings = [report.ended for report in exploration.reports.values()]
    return exploration.stale or not endings or "deadline" in endings or "stopped" in endings
