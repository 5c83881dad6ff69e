"""Says what is happening to each property: as progress, in the log and as a status."""

from collections.abc import Callable
from typing import Any

from edgewise.lsp.editor import Editor, ProgressBar
from edgewise.lsp.escaping import notice
from edgewise.lsp.exploring.exploration import Exploration
from edgewise.lsp.files.documents import Documents
from edgewise.lsp.showing import wording
from edgewise.suite.outcome import is_alarm


class Announcer:
    def __init__(self, editor: Editor, documents: Documents, on_cancel: Callable[[], None]) -> None:
        self._editor = editor
        self._documents = documents
        self._on_cancel = on_cancel
        self._bars: dict[Exploration, ProgressBar] = {}
        self._told: dict[Exploration, str] = {}

    def tell(self, exploration: Exploration, focused: bool) -> None:
        status = self.status(exploration, focused)
        text = status["text"]
        if exploration.state == "running":
            if exploration not in self._bars:
                title = f"Edgewise: {exploration.name}"
                self._bars[exploration] = ProgressBar(self._editor, title, self._on_cancel)
            if progress := exploration.progress:
                percentage = min(100, int(100 * progress.seconds / progress.budget))
                self._bars[exploration].report(text, percentage)
        elif bar := self._bars.pop(exploration, None):
            bar.end(text)
        if self._told.get(exploration) != status["state"]:
            self._told[exploration] = status["state"]
            self._editor.log(f"{exploration.selector}: {text}")
        for report in exploration.reports.values():
            if report.storage_problem:
                self._editor.warn_once(report.storage_problem)
        if self._editor.options.status:
            self._editor.notify("edgewise/status", status)

    def status(self, exploration: Exploration, focused: bool) -> dict[str, Any]:
        state, edges = exploration.state, exploration.edges()
        return {
            "uri": self._documents.uri(exploration.path),
            "name": exploration.name,
            "property": exploration.selector,
            "state": "stale" if exploration.stale and state != "paused" else state,
            "outcome": _outcome(exploration),
            "text": notice(wording.status(exploration)),
            "focused": focused,
            "executions": exploration.executions,
            "counterexamples": len(exploration.counterexamples()),
            "covered": sum(edge.status == "covered" for _, edge in edges),
            "edges": len(edges),
        }

    def forget(self, exploration: Exploration) -> None:
        self._told.pop(exploration, None)


def _outcome(exploration: Exploration) -> str | None:
    """As the command line's exit code has it."""
    state, reports = exploration.state, exploration.reports.values()
    if state in ("new", "running"):
        return None
    if exploration.stale:
        return "skipped"
    if exploration.counterexamples():
        return "failed"
    troubled = any(is_alarm(report) for report in reports if report.ended != "stopped")
    if troubled or state in ("paused", "cannot-run"):
        return "errored"
    concluded = state == "idle" and any(report.ended not in (None, "stopped") for report in reports)
    return "passed" if concluded else "skipped"
