"""Decides which marks are on show, and keeps the editor up to date with them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from lsprotocol import types

from edgewise.lsp.editor import Editor
from edgewise.lsp.exploring.exploration import Exploration
from edgewise.lsp.files.documents import Document, Documents
from edgewise.lsp.files.following import LineShift
from edgewise.lsp.options import MarkKind, NarrationStyle
from edgewise.lsp.showing import views
from edgewise.lsp.showing.dismissals import Dismissals
from edgewise.lsp.showing.marks import Mark, Marker
from edgewise.lsp.showing.narration import Story
from edgewise.lsp.subject import Subject

SWITCHED_KINDS: dict[MarkKind, str] = {
    "uncovered-edge": "uncovered edges",
    "hypothesis": "hypotheses",
}


@dataclass
class _Shown:
    epoch: int
    basis: object
    """All that the fresh marks were made from."""
    fresh: list[Mark]
    earlier: list[Mark]


class Display:
    def __init__(self, editor: Editor, documents: Documents) -> None:
        self.dismissals = Dismissals()
        self.story: Story | None = None
        """The last replay, until the text changes."""
        self._editor = editor
        self._documents = documents
        self._shown: dict[Exploration, _Shown] = {}
        self._files: dict[Path, list[Mark]] = {}
        self._story_told: Story | None = None

    @property
    def narration(self) -> NarrationStyle:
        refreshes = self._editor.supports("workspace.inlay_hint.refresh_support")
        return self._editor.options.narration or ("hints" if refreshes else "diagnostics")

    def marks_in(self, path: Path) -> list[Mark]:
        return self._files.get(path, [])

    def marker(self, exploration: Exploration) -> Marker:
        shown = partial(self._is_wanted, exploration.root)
        return Marker(exploration, self._documents, shown, self._editor.options.debug)

    def switches(self, exploration: Exploration) -> list[types.Command]:
        """The commands that no mark offers."""
        command = Subject(uri=self._documents.uri(exploration.path), name=exploration.name).command
        shows = self._editor.options.shows
        commands = [
            command(f"{'Hide' if shows(kind) else 'Show'} Edgewise's {marks}", "toggle", kind=kind)
            for kind, marks in SWITCHED_KINDS.items()
        ]
        if self.dismissals.of(exploration.root):
            commands.append(command("Bring back the dismissed marks", "restore"))
        return [*commands, command("Withdraw Edgewise's consent for this workspace", "revoke")]

    def show(self, explorations: Iterable[Exploration], focus: Exploration | None) -> None:
        """Problems of every property; edges and hypotheses, which differ by property, of one."""
        follow = _Follower(self._documents)
        self._shown = {
            e: self._update(e, e is focus, follow) for e in explorations if e.state != "new"
        }
        if self.story and not self.story.holds(self._documents):
            self.story = None
        notes = follow(self.story.marks) if self.story else []
        notes = notes if self._editor.options.shows("replay") else []
        self._files = defaultdict(list)
        for marks in (*(shown.fresh + shown.earlier for shown in self._shown.values()), notes):
            for mark in marks:
                self._files[mark.document.path].append(mark)
        self._publish()
        if (story := self.story if notes else None) is not self._story_told:
            self._story_told = story
            self._narrate(notes)

    def _publish(self) -> None:
        diagnostics, coverage = {}, {}
        with_notes = self.narration == "diagnostics"
        for path, marks in self._files.items():
            uri, version = self._documents.uri(path), marks[0].document.version
            if found := views.diagnostics(m for m in marks if with_notes or m.kind != "replay"):
                diagnostics[uri] = version, found
            if self._editor.options.coverage and (decisions := views.decisions(marks)):
                coverage[uri] = version, decisions
        self._editor.publish(diagnostics)
        self._editor.publish_coverage(coverage)
        self._editor.refresh_lenses()

    def _narrate(self, notes: list[Mark]) -> None:
        if self.narration == "client":
            told = [views.note(mark, self._documents.uri(mark.document.path)) for mark in notes]
            self._editor.notify("edgewise/narration", {"notes": told})
        elif self.narration == "hints":
            self._editor.spawn(self._editor.refresh_hints())

    def _update(self, exploration: Exploration, focused: bool, follow: "_Follower") -> _Shown:
        epoch, root = exploration.epoch, exploration.root
        before = self._shown.get(exploration) or _Shown(epoch, None, [], [])
        earlier = before.earlier
        if exploration.stale or epoch != before.epoch:
            earlier = earlier + [replace(mark, stale=True, related=[]) for mark in before.fresh]
        earlier = [
            mark
            for mark in earlier
            if focused and _awaits_news(mark, exploration) and self._is_wanted(root, mark)
        ]
        basis = (
            *(exploration.news, exploration.state, exploration.stale, exploration.found),
            *(focused, self._editor.options, len(self.dismissals.of(root))),
        )
        fresh = before.fresh
        if basis != before.basis or not all(map(follow.is_current, fresh)):
            fresh = list(self._results(exploration, focused))
        return _Shown(epoch, basis, fresh, follow(earlier))

    def _results(self, exploration: Exploration, focused: bool) -> Iterator[Mark]:
        if not exploration.stale:
            marker = self.marker(exploration)
            yield from marker.problem_marks()
            if focused:
                yield from marker.source_marks()

    def _is_wanted(self, root: Path, mark: Mark) -> bool:
        switched_on = mark.kind is None or self._editor.options.shows(mark.kind)
        return switched_on and mark.key not in self.dismissals.of(root)


class _Follower:
    """Moves marks to the present text, and drops those whose own lines have changed."""

    def __init__(self, documents: Documents) -> None:
        self._present = cache(documents.get)
        self._shifts: dict[Document, LineShift] = {}

    def __call__(self, marks: list[Mark]) -> list[Mark]:
        return list(filter(None, map(self._follow, marks)))

    def is_current(self, mark: Mark) -> bool:
        return mark.document is self._present(mark.document.path)

    def _follow(self, mark: Mark) -> Mark | None:
        then, now = mark.document, self._present(mark.document.path)
        if then is now:
            return mark
        if then not in self._shifts:
            self._shifts[then] = LineShift(then.lines, now.lines)
        moved = self._shifts[then].range(mark.range)
        return replace(mark, document=now, range=moved) if moved else None


def _awaits_news(mark: Mark, exploration: Exploration) -> bool:
    """A mark from earlier text stays until the new search can speak to it, so nothing flickers."""
    state = exploration.state
    if exploration.stale or state == "paused":
        return True
    report = exploration.reports.get(mark.case)
    if state != "running":
        return state in ("idle", "stopped") and not exploration.reports
    if mark.case and mark.kind in ("counterexample", "definition-error"):
        if not report or not report.statuses:
            return not (report and report.definition_errors)
        if mark.kind == "counterexample":
            # An input still fails, and is being confirmed and shrunk.
            settled = report.verdict in ("counterexample", "flaky")
            return bool(report.statuses.get("failed")) and not settled
        return False
    if mark.kind == "hypothesis":
        return not any(report.hypotheses for report in exploration.reports.values())
    return not exploration.has_run
