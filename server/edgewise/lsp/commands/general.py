"""The commands that work on a campaign, its marks, or consent."""

import asyncio
import json
from functools import partial
from pathlib import Path

from edgewise import phrases
from edgewise.campaign.report import DecisionTrace, Hypothesis
from edgewise.digests import digest
from edgewise.errors import UserError
from edgewise.home import cache_directory
from edgewise.lsp.commands import source_edits
from edgewise.lsp.commands.arguments import exploration_of, fresh_exploration_of
from edgewise.lsp.exploring.exploration import Exploration
from edgewise.lsp.exploring.explorer import Aim
from edgewise.lsp.session import Session
from edgewise.lsp.showing import wording
from edgewise.lsp.subject import Subject
from edgewise.page.document import render_page
from edgewise.runtimes.pinning import assertion_edits
from edgewise.suite.outcome import Outcome


async def run(session: Session, subject: Subject) -> None:
    await session.explore(await exploration_of(session, subject), None, asked=True)


async def stop(session: Session, subject: Subject) -> None:
    session.stop(await exploration_of(session, subject) if subject.name else None)


async def reach(session: Session, subject: Subject) -> None:
    exploration = await fresh_exploration_of(session, subject)
    for case, edge in exploration.edges():
        if str(edge.id) == subject.edge:
            return await session.explore(exploration, Aim(case, edge=edge.id), asked=True)
    raise UserError("That edge is no longer part of the campaign.")


async def challenge(session: Session, subject: Subject) -> None:
    exploration = await fresh_exploration_of(session, subject)
    case, hypothesis = _hypothesis(exploration, subject)
    await session.explore(exploration, Aim(case, hypothesis=hypothesis.id), asked=True)


async def insert_assertion(session: Session, subject: Subject) -> None:
    exploration = await fresh_exploration_of(session, subject)
    _, hypothesis = _hypothesis(exploration, subject)
    document = session.documents.get(exploration.file(hypothesis.path))
    edits = partial(assertion_edits, document.path, document.source, hypothesis)
    await source_edits.apply(session, "Insert assert", document, edits)


async def summary(session: Session, subject: Subject) -> None:
    exploration = await exploration_of(session, subject)
    if not session.permission.given(exploration.root):
        return await run(session, subject)
    scopes = [] if exploration.stale else [r.scope for r in exploration.reports.values()][:1]
    session.editor.say(". ".join([f"{exploration.name}: {wording.status(exploration)}", *scopes]))


async def hypotheses(session: Session, subject: Subject) -> None:
    exploration = await fresh_exploration_of(session, subject)
    words = {"supported": "held", "refuted": "refuted"}
    lines = [
        f"{phrases.formula(h)}: {words[h.status]} {phrases.point(h)}"
        for _, h in exploration.hypotheses()
        if subject.function in (None, h.function)
    ]
    session.editor.say(";\n".join(lines) or "No hypotheses yet.")


async def explain(session: Session, subject: Subject) -> object:
    """For each case, the report and the decisions of the last search that ended."""
    exploration = await exploration_of(session, subject)
    stale = {"evidence": "stale", "scope": "The code has changed since this campaign ran."}
    campaigns = [
        {
            "report": report.model_dump() | (stale if exploration.stale else {}),
            "trace": json.loads(exploration.traces.get(case, "null")),
        }
        for case, report in exploration.reports.items()
    ]
    status = wording.status(exploration)
    return {"state": exploration.state, "status": status, "campaigns": campaigns}


async def report(session: Session, subject: Subject) -> object:
    exploration = await fresh_exploration_of(session, subject)
    if not exploration.reports:
        raise UserError(f"{exploration.name} has not been explored yet.")
    cases = [
        (each, exploration.traces.get(case, "{}")) for case, each in exploration.reports.items()
    ]
    buffers = {str(d.path): d.source for d in session.setups.unsaved(exploration)}
    page = cache_directory() / "reports" / f"{digest(str(exploration.path), exploration.name)}.html"

    def write() -> None:
        outcomes = [
            Outcome(exploration.root, each, DecisionTrace.model_validate(json.loads(trace)))
            for each, trace in cases
        ]
        page.parent.mkdir(exist_ok=True)
        page.write_text(render_page(outcomes, buffers=buffers), "utf-8", "backslashreplace")

    try:
        await asyncio.to_thread(write)
    except OSError as error:
        raise UserError(f"The report could not be written: {error}") from error
    if not subject.quiet and not await session.editor.open_in_browser(page.as_uri()):
        session.editor.say(f"The report of {exploration.name} is in {page}")
    return {"uri": page.as_uri()}


async def dismiss(session: Session, subject: Subject) -> None:
    if not subject.mark or not subject.mark.isalnum():
        raise UserError("Name the mark to dismiss.")
    for root in {exploration.root for exploration in session.explorations.values()}:
        session.display.dismissals.add(root, subject.mark)
    session.show()


async def restore(session: Session, subject: Subject) -> None:
    for root in {exploration.root for exploration in session.explorations.values()}:
        session.display.dismissals.clear(root)
    session.show()


async def toggle(session: Session, subject: Subject) -> None:
    if not subject.kind:
        raise UserError("Name the kind of mark to switch.")
    switched = {subject.kind: not session.editor.options.shows(subject.kind)}
    session.editor.configure({"diagnostics": session.editor.options.diagnostics | switched})
    session.show()


async def trust(session: Session, subject: Subject) -> None:
    for root in await _projects(session, subject):
        session.permission.grant(root)
        session.editor.log(f"Edgewise may run the code in {session.permission.workspace(root)}.")
    if subject.name or session.focus:
        await run(session, subject)
    session.show()


async def revoke(session: Session, subject: Subject) -> None:
    roots = await _projects(session, subject)
    for root in roots:
        session.permission.revoke(root)
    session.stop()
    await session.explorer.child.close()
    session.show()
    folders = ", ".join(str(session.permission.workspace(root)) for root in roots)
    session.editor.say(f"Edgewise no longer runs the code in {folders}.")


async def _projects(session: Session, subject: Subject) -> list[Path]:
    """That of the property named or in focus; with neither, the workspace's folders."""
    if subject.name or session.focus or not session.documents.folders:
        return [(await exploration_of(session, subject)).root]
    return [folder.resolve() for folder in session.documents.folders]


def _hypothesis(exploration: Exploration, subject: Subject) -> tuple[str, Hypothesis]:
    for case, hypothesis in exploration.hypotheses():
        if hypothesis.id == subject.hypothesis and hypothesis.status == "supported":
            return case, hypothesis
    raise UserError("That hypothesis has been refuted or dropped.")
