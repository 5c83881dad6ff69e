"""Marks as diagnostics, lenses, code actions, hovers, hints and coverage."""

from collections.abc import Iterable
from types import SimpleNamespace
from typing import Any

from lsprotocol import types

from edgewise.lsp.escaping import one_line, without_markup
from edgewise.lsp.options import MarkKind
from edgewise.lsp.showing.marks import Mark
from edgewise.lsp.subject import Subject

STALE = "Stale: the code has changed since."
SEVERITIES: dict[MarkKind, types.DiagnosticSeverity] = {
    "counterexample": types.DiagnosticSeverity.Error,
    "definition-error": types.DiagnosticSeverity.Error,
    "incident": types.DiagnosticSeverity.Warning,
    "uncovered-edge": types.DiagnosticSeverity.Information,
    "hypothesis": types.DiagnosticSeverity.Hint,
    "replay": types.DiagnosticSeverity.Information,
}


def diagnostics(marks: Iterable[Mark]) -> list[types.Diagnostic]:
    return [
        types.Diagnostic(
            range=mark.range,
            message=f"{mark.message}\n{STALE}" if mark.stale else mark.message,
            severity=SEVERITIES[mark.kind],
            code=mark.kind,
            source="edgewise",
            related_information=mark.related or None,
        )
        for mark in marks
        if mark.kind and mark.message
    ]


def lenses(marks: list[Mark]) -> list[SimpleNamespace]:
    """pygls sends a namespace as it is, and is slow to convert a long file's thousands of types."""
    return [
        SimpleNamespace(
            range={"start": _place(mark.range.start), "end": _place(mark.range.end)},
            command={"title": each.title, "command": each.command, "arguments": each.arguments},
        )
        for mark in marks
        for each in mark.lenses
    ]


def _place(position: types.Position) -> dict[str, int]:
    return {"line": position.line, "character": position.character}


def actions(marks: list[Mark], selection: types.Range) -> list[types.CodeAction]:
    here = [mark for mark in marks if _offered(mark, selection)]
    commands = [command for mark in here for command in (*mark.lenses, *mark.actions())]
    for mark in here:
        if mark.message and mark.key:
            title = f"Dismiss: {one_line(mark.message, 60)}"
            commands.append(Subject().command(title, "dismiss", mark=mark.key))
    distinct = {repr(command): command for command in commands}.values()
    return [
        types.CodeAction(title=command.title, kind=types.CodeActionKind.QuickFix, command=command)
        for command in distinct
    ]


def hover(marks: list[Mark], position: types.Position, markdown: bool) -> types.Hover | None:
    here = [m for m in marks if m.hover and m.range.start <= position <= m.range.end]
    if not here:
        return None
    # Conditions nest, as `a` does in `a and b`: the innermost comes first.
    here.sort(key=lambda mark: mark.range.end)
    here.sort(key=lambda mark: mark.range.start, reverse=True)
    text = "\n\n---\n\n".join(dict.fromkeys(mark.hover() for mark in here if mark.hover))
    if any(mark.stale for mark in here):
        text = f"**{STALE}**\n\n{text}"
    kind = types.MarkupKind.Markdown if markdown else types.MarkupKind.PlainText
    contents = types.MarkupContent(kind=kind, value=text if markdown else without_markup(text))
    return types.Hover(contents=contents, range=here[0].range)


def hints(marks: list[Mark], within: types.Range) -> list[types.InlayHint]:
    """A replay's notes, each at the end of its line."""
    return [
        types.InlayHint(
            position=mark.document.line_range(mark.range.end.line + 1).end,
            label=mark.message,
            tooltip=mark.detail,
            padding_left=True,
        )
        for mark in marks
        if mark.kind == "replay" and within.start.line <= mark.range.end.line <= within.end.line
    ]


def note(mark: Mark, uri: str) -> dict[str, Any]:
    return {"uri": uri, "range": mark.range, "text": mark.message, "detail": mark.detail}


def decisions(marks: Iterable[Mark]) -> list[dict[str, Any]]:
    return [
        {
            "range": mark.range,
            "text": one_line(mark.outcomes[0].text),
            "function": mark.outcomes[0].function,
            "status": _coverage(mark),
            "outcomes": [
                {"outcome": edge.outcome, "status": edge.status, "count": edge.count}
                for edge in mark.outcomes
            ],
        }
        for mark in marks
        if mark.outcomes
    ]


def _coverage(mark: Mark) -> str:
    statuses = {edge.status for edge in mark.outcomes}
    if "unknown" in statuses:
        return "unknown"
    if "covered" not in statuses:
        return "unreached"
    # An outcome that is uncovered but off the frontier here is one that the source asks to ignore.
    return "partial" if any(edge.frontier for edge in mark.outcomes) else "covered"


def _offered(mark: Mark, selection: types.Range) -> bool:
    first, last = mark.lines or (mark.range.start.line, mark.range.end.line)
    return first <= selection.end.line and selection.start.line <= last
