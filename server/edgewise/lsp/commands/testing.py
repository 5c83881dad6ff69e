"""What an editor's view of tests asks for: the properties, and the result of running one."""

import asyncio
from collections import defaultdict
from pathlib import Path
from typing import Any

from lsprotocol import types

from edgewise.lsp.commands.arguments import exploration_of
from edgewise.lsp.exploring.exploration import Exploration
from edgewise.lsp.files.documents import Document
from edgewise.lsp.session import Session
from edgewise.lsp.showing import views, wording
from edgewise.lsp.showing.marks import Mark, Marker
from edgewise.lsp.subject import Subject
from edgewise.runtimes.discovery import property_files
from edgewise.runtimes.found import FoundProperty

Json = dict[str, Any]


async def properties_in(session: Session, path: Path) -> list[Json] | None:
    outline = await session.outlines.present(path)
    document = session.documents.get(path)
    return None if outline is None else [_describe(session, document, p) for p in outline]


async def all_properties(session: Session) -> list[Json]:
    """Files that are not open are read and forgotten, since there may be thousands."""
    documents, described = session.documents, []
    folders = [folder.resolve() for folder in documents.folders]
    on_disk = await asyncio.to_thread(
        lambda: [path.resolve() for folder in folders for path in property_files(folder)]
    )
    opened = {path for path in documents.open_paths() if documents.folder_holding(path)}
    for path in sorted({*on_disk, *opened}):
        if path in opened:
            outline, document = await session.outlines.to_show(path), documents.get(path)
        else:
            document = documents.read(path)
            outline = await session.outlines.read(document) or []
        described += [_describe(session, document, found) for found in outline]
    return described


def _describe(session: Session, document: Document, found: FoundProperty) -> Json:
    exploration = session.exploration(document.path, found, keep=False)
    separator = "::" if exploration.language == "python" else " > "
    start, end = document.line_range(found.first_line), document.line_range(found.last_line)
    return {
        "uri": session.documents.uri(document.path),
        "name": found.name,
        "property": exploration.selector,
        "titles": found.name.split(separator, len(found.titles) - 1),
        "language": exploration.language,
        "range": types.Range(start=start.start, end=end.end),
        "selectionRange": document.span(found.span),
    }


async def run_test(session: Session, subject: Subject) -> Json:
    exploration = await exploration_of(session, subject)
    async with session.test_run:
        try:
            await session.explore(exploration, None, asked=True)
            while (search := session.explorer.search) and search.exploration is exploration:
                await search.ended.wait()
        except asyncio.CancelledError:
            session.stop(exploration)
            raise
    status = session.announcer.status(exploration, exploration is session.focus)
    if not session.permission.given(exploration.root):
        status |= {"outcome": None, "text": wording.NEEDS_CONSENT}
    marker, fresh = Marker(exploration, session.documents), not exploration.stale
    return status | {
        "outcome": status["outcome"] or "skipped",
        "seconds": sum(report.seconds for report in exploration.reports.values()),
        "problems": _problems(session, exploration, marker) if fresh else [],
        "coverage": _coverage(session, marker) if fresh else [],
    }


def _problems(session: Session, exploration: Exploration, marker: Marker) -> list[Json]:
    uri = session.documents.uri(exploration.path)
    problems: dict[tuple[str, str], Json] = {}
    # A problem's first mark is the one in the test.
    for mark in marker.problem_marks():
        problem: Json = {
            "kind": mark.kind,
            "message": mark.message,
            "location": types.Location(uri=uri, range=mark.range),
            "frames": [{"location": r.location, "label": r.message} for r in mark.related],
        }
        if mark.witness:
            subject = Subject(uri=uri, name=exploration.name, case=mark.case, witness=mark.witness)
            problem["subject"] = subject.model_dump(exclude_none=True)
        problems.setdefault((mark.key, mark.message), problem)
    return list(problems.values())


def _coverage(session: Session, marker: Marker) -> list[Json]:
    files: dict[Document, list[Mark]] = defaultdict(list)
    for mark in marker.source_marks():
        if mark.outcomes:
            files[mark.document].append(mark)
    uri = session.documents.uri
    return [
        {
            "uri": uri(document.path),
            "version": document.version,
            "decisions": views.decisions(marks),
        }
        for document, marks in files.items()
    ]
