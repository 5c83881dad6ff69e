"""Decides which marks are on show, and keeps the editor up to date with them."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from lsprotocol import types

from edgewise.lsp import views, wording
from edgewise.lsp.dismissals import Dismissals
from edgewise.lsp.documents import Documents
from edgewise.lsp.editor import Editor, ProgressBar
from edgewise.lsp.exploration import Exploration
from edgewise.lsp.marks import Mark, Marker
from edgewise.lsp.options import EditorOptions
from edgewise.lsp.text import notice
from edgewise.runtimes.discovery import FoundProperty


class Display:
    def __init__(
        self,
        editor: Editor,
        documents: Documents,
        options: Callable[[], EditorOptions],
        on_cancel: Callable[[], None],
    ) -> None:
        self.dismissals = Dismissals()
        self._editor = editor
        self._documents = documents
        self._options = options
        self._on_cancel = on_cancel
        self._marks: list[Mark] = []
        self._bars: dict[Exploration, ProgressBar] = {}
        self._told: dict[Exploration, str] = {}

    def marks_in(self, path: Path) -> list[Mark]:
        return [mark for mark in self._marks if mark.path == path]

    def marker(self, exploration: Exploration, found: FoundProperty) -> Marker:
        return Marker(exploration, found, self._documents, partial(self._shown, exploration.root))

    def show(self, explorations: Iterable[Exploration], focus: Exploration | None) -> None:
        """Problems of every property; edges and hypotheses, which differ by property, of one."""
        self._marks = [m for e in explorations for m in self._results(e, focused=e is focus)]
        files: dict[str, tuple[int | None, list[types.Diagnostic]]] = {}
        for mark in self._marks:
            if diagnostic := views.diagnostic(mark):
                version = self._documents.get(mark.path).version
                uri = self._documents.uri(mark.path)
                files.setdefault(uri, (version, []))[1].append(diagnostic)
        self._editor.publish(files)
        self._editor.refresh_lenses()

    def tell(self, exploration: Exploration) -> None:
        """Say what is happening to a property: as progress, in the log and as a status."""
        text, state = wording.status(exploration), exploration.state
        if state == "running":
            if exploration not in self._bars:
                title = f"Edgewise: {exploration.name}"
                self._bars[exploration] = ProgressBar(self._editor, title, self._on_cancel)
            if progress := exploration.progress:
                percentage = min(100, int(100 * progress.seconds / progress.budget))
                self._bars[exploration].report(text, percentage)
        elif bar := self._bars.pop(exploration, None):
            bar.end(text)
        shown_state = "stale" if exploration.stale and state != "paused" else state
        if self._told.get(exploration) != shown_state:
            self._told[exploration] = shown_state
            self._editor.log(f"{exploration.selector}: {text}")
        if self._options().status:
            status = {"property": exploration.selector, "state": shown_state, "text": notice(text)}
            self._editor.server.protocol.notify("edgewise/status", status)

    def _results(self, exploration: Exploration, focused: bool) -> Iterator[Mark]:
        if exploration.stale or exploration.state == "new":
            return
        if found := self._documents.get(exploration.path).property_named(exploration.name):
            marker = self.marker(exploration, found)
            yield from marker.problem_marks()
            if focused:
                yield from marker.source_marks()

    def _shown(self, root: Path, mark: Mark) -> bool:
        switched_on = mark.kind is None or self._options().shows(mark.kind)
        return switched_on and mark.key not in self.dismissals.of(root)
