"""Marks as diagnostics, lenses, code actions and hovers."""

from lsprotocol import types

from edgewise.lsp.marks import Mark
from edgewise.lsp.options import MarkKind
from edgewise.lsp.subject import Subject
from edgewise.lsp.text import one_line

SEVERITIES: dict[MarkKind, types.DiagnosticSeverity] = {
    "counterexample": types.DiagnosticSeverity.Error,
    "definition-error": types.DiagnosticSeverity.Error,
    "incident": types.DiagnosticSeverity.Warning,
    "uncovered-edge": types.DiagnosticSeverity.Information,
    "hypothesis": types.DiagnosticSeverity.Hint,
}


def diagnostic(mark: Mark) -> types.Diagnostic | None:
    if not (mark.kind and mark.message):
        return None
    return types.Diagnostic(
        range=mark.range,
        message=mark.message,
        severity=SEVERITIES[mark.kind],
        code=mark.kind,
        source="edgewise",
        related_information=mark.related or None,
    )


def lenses(marks: list[Mark]) -> list[types.CodeLens]:
    return [types.CodeLens(range=m.range, command=command) for m in marks for command in m.lenses]


def actions(marks: list[Mark], selection: types.Range) -> list[types.CodeAction]:
    here = [mark for mark in marks if _offered(mark, selection)]
    commands = [command for mark in here for command in (*mark.lenses, *mark.actions)]
    for mark in here:
        if mark.message:
            title = f"Dismiss: {one_line(mark.message, 60)}"
            commands.append(Subject().command(title, "dismiss", mark=mark.key))
    distinct = {repr(command): command for command in commands}.values()
    return [
        types.CodeAction(title=command.title, kind=types.CodeActionKind.QuickFix, command=command)
        for command in distinct
    ]


def hover(marks: list[Mark], position: types.Position) -> types.Hover | None:
    here = [m for m in marks if m.hover and m.range.start <= position <= m.range.end]
    if not here:
        return None
    # Conditions nest, as `a` does in `a and b`: the innermost comes first.
    here.sort(key=lambda mark: mark.range.end)
    here.sort(key=lambda mark: mark.range.start, reverse=True)
    text = "\n\n---\n\n".join(dict.fromkeys(mark.hover() for mark in here if mark.hover))
    return types.Hover(
        contents=types.MarkupContent(kind=types.MarkupKind.Markdown, value=text),
        range=here[0].range,
    )


def _offered(mark: Mark, selection: types.Range) -> bool:
    first, last = mark.lines or (mark.range.start.line, mark.range.end.line)
    return first <= selection.end.line and selection.start.line <= last
