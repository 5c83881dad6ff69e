"""What each `edgewise.*` command does."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Literal

from lsprotocol import types

from edgewise.campaign.jobs import Event
from edgewise.campaign.report import Hypothesis, Witness
from edgewise.errors import UserError
from edgewise.lsp import wording
from edgewise.lsp.arguments import read_subject
from edgewise.lsp.documents import Document
from edgewise.lsp.editor import ProgressBar
from edgewise.lsp.exploration import Exploration
from edgewise.lsp.explorer import Aim
from edgewise.lsp.session import Session
from edgewise.lsp.subject import Subject
from edgewise.runtimes.python.pinning import SourceEdit, assertion_edits, pin_edits

Handler = Callable[[Session, Subject], Awaitable[object]]


async def execute(session: Session, handler: Handler, argument: object = None) -> object:
    """Run a command. What the user can put right becomes a message, not a protocol error."""
    try:
        session.check_text()
        return await handler(session, read_subject(session, argument))
    except UserError as error:
        session.editor.say(f"Edgewise: {error}", types.MessageType.Warning)
        return None


async def run(session: Session, subject: Subject) -> None:
    await session.explore(_exploration(session, subject), None, asked=True)


async def stop(session: Session, subject: Subject) -> None:
    session.stop(_exploration(session, subject) if subject.name else None)


async def reach(session: Session, subject: Subject) -> None:
    exploration = _current(session, subject)
    for case, edge in exploration.edges():
        if str(edge.id) == subject.edge:
            return await session.explore(exploration, Aim(case, edge=edge.id), asked=True)
    raise UserError("That edge is no longer part of the campaign.")


async def challenge(session: Session, subject: Subject) -> None:
    exploration = _current(session, subject)
    case, hypothesis = _hypothesis(exploration, subject)
    await session.explore(exploration, Aim(case, hypothesis=hypothesis.id), asked=True)


async def replay(session: Session, subject: Subject) -> object:
    replayed = (await _examine(session, "replay", subject)).replayed
    assert replayed
    session.editor.say(f"Replayed {wording.arguments(replayed.witness)}: {replayed.message}")
    if details := "\n".join(filter(None, [replayed.output, replayed.witness.traceback])):
        session.editor.log(details)
    return replayed.model_dump()


async def shrink(session: Session, subject: Subject) -> object:
    shrunk = await _shrunk(session, subject)
    session.editor.say(f"The simplest input found: {wording.arguments(shrunk)}")
    return shrunk.model_dump()


async def pin(session: Session, subject: Subject) -> None:
    exploration, _, identifier = _witness(session, subject)
    known = exploration.witness(identifier)
    # A pin's imports are those that the test file lacked when it was made.
    usable = known and known[1].pin and not exploration.stale
    witness = known[1] if known and usable else await _shrunk(session, subject)
    if not witness.pin:
        raise UserError(f"This input cannot be pinned, only replayed: {witness.pin_refusal}")
    document = session.documents.get(exploration.path)
    found = document.property_named(exploration.name)
    if not found:
        raise UserError(f"{exploration.name} is gone from its file, or the file does not parse.")
    await _apply(session, "Pin the input", document, pin_edits(document.source, found, witness.pin))


async def insert_assertion(session: Session, subject: Subject) -> None:
    exploration = _current(session, subject)
    _, hypothesis = _hypothesis(exploration, subject)
    document = session.documents.get(exploration.file(hypothesis.path))
    await _apply(session, "Insert assert", document, assertion_edits(document.source, hypothesis))


async def summary(session: Session, subject: Subject) -> None:
    exploration = _exploration(session, subject)
    if not session.permission.given(exploration.root):
        return await run(session, subject)
    scopes = [] if exploration.stale else [r.scope for r in exploration.reports.values()][:1]
    session.editor.say(". ".join([f"{exploration.name}: {wording.status(exploration)}", *scopes]))


async def hypotheses(session: Session, subject: Subject) -> None:
    lines = [
        f"{wording.claim(h)}: {'held' if h.status == 'supported' else 'refuted'} {wording.place(h)}"
        for _, h in _current(session, subject).hypotheses()
        if subject.function in (None, h.function)
    ]
    session.editor.say(";\n".join(lines) or "No hypotheses yet.")


async def explain(session: Session, subject: Subject) -> object:
    """For each case, the report and the decisions of the last search that ended."""
    exploration = _exploration(session, subject)
    stale = {"evidence": "stale", "scope": "The code has changed since this campaign ran."}
    campaigns = [
        {
            "report": report.model_dump() | (stale if exploration.stale else {}),
            "trace": trace.model_dump() if (trace := exploration.traces.get(case)) else None,
        }
        for case, report in exploration.reports.items()
    ]
    status = wording.status(exploration)
    return {"state": exploration.state, "status": status, "campaigns": campaigns}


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
    switched = {subject.kind: not session.options.shows(subject.kind)}
    session.configure({"diagnostics": session.options.diagnostics | switched})
    session.show()


async def trust(session: Session, subject: Subject) -> None:
    for root in _projects(session, subject):
        session.permission.grant(root)
        session.editor.log(f"Edgewise may run the code in {session.permission.workspace(root)}.")
    if subject.name or session.focus:
        await run(session, subject)
    session.show()


async def revoke(session: Session, subject: Subject) -> None:
    roots = _projects(session, subject)
    for root in roots:
        session.permission.revoke(root)
    session.stop()
    await session.explorer.child.close()
    session.show()
    folders = ", ".join(str(session.permission.workspace(root)) for root in roots)
    session.editor.say(f"Edgewise no longer runs the code in {folders}.")


COMMANDS: dict[str, Handler] = {
    "run": run,
    "stop": stop,
    "reach": reach,
    "challenge": challenge,
    "replay": replay,
    "shrink": shrink,
    "pin": pin,
    "assert": insert_assertion,
    "summary": summary,
    "hypotheses": hypotheses,
    "explain": explain,
    "dismiss": dismiss,
    "restore": restore,
    "toggle": toggle,
    "trust": trust,
    "revoke": revoke,
}


def _exploration(session: Session, subject: Subject) -> Exploration:
    if not (subject.uri and subject.name):
        if not session.focus:
            raise UserError("No property is in focus. Put the cursor in one.")
        return session.focus
    if document := session.documents.at(subject.uri):
        if found := document.property_named(subject.name):
            return session.exploration(document, found)
        if known := session.explorations.get((document.path, subject.name)):
            return known
    raise UserError(f"There is no property {subject.name} in {subject.uri}.")


def _projects(session: Session, subject: Subject) -> list[Path]:
    """That of the property named or in focus; with neither, the workspace's folders."""
    if subject.name or session.focus or not session.documents.folders:
        return [_exploration(session, subject).root]
    return [folder.resolve() for folder in session.documents.folders]


def _current(session: Session, subject: Subject) -> Exploration:
    exploration = _exploration(session, subject)
    if exploration.stale:
        raise UserError("The code has changed since then. Explore the property again.")
    return exploration


def _witness(session: Session, subject: Subject) -> tuple[Exploration, str, str]:
    """The property, case and ID of the witness named, or else of the first counterexample."""
    if subject.witness and subject.case:
        return _exploration(session, subject), subject.case, subject.witness
    exploration = _exploration(session, subject)
    for case, witness in exploration.counterexamples():
        return exploration, case, witness.id
    raise UserError(f"{exploration.name} has no counterexample.")


def _hypothesis(exploration: Exploration, subject: Subject) -> tuple[str, Hypothesis]:
    for case, hypothesis in exploration.hypotheses():
        if hypothesis.id == subject.hypothesis and hypothesis.status == "supported":
            return case, hypothesis
    raise UserError("That hypothesis has been refuted or dropped.")


async def _examine(session: Session, op: Literal["replay", "shrink"], subject: Subject) -> Event:
    exploration, case, witness = _witness(session, subject)
    cancel = asyncio.Event()
    bar = ProgressBar(session.editor, f"Edgewise: {op} an input of {exploration.name}", cancel.set)
    try:
        return await session.explorer.examine(op, exploration, case, witness, cancel)
    finally:
        bar.end("cancelled" if cancel.is_set() else "done")


async def _shrunk(session: Session, subject: Subject) -> Witness:
    shrunk = (await _examine(session, "shrink", subject)).shrunk
    assert shrunk
    return shrunk


async def _apply(session: Session, label: str, document: Document, edits: list[SourceEdit]) -> None:
    """Have the editor make the edits. It refuses them if its text has moved on."""
    if not session.editor.supports("workspace.apply_edit"):
        by_hand = "; ".join(f"on line {edit.line}, `{edit.text.strip()}`" for edit in edits)
        raise UserError(
            "This editor does not accept edits from a language server. "
            f"Add to {document.path.name}: {by_hand}"
        )
    changes = [
        types.TextEdit(
            range=document.range(e.line, e.column, e.end_line, e.end_column), new_text=e.text
        )
        for e in edits
    ]
    uri = session.documents.uri(document.path)
    result = await session.editor.apply(label, uri, document.version, changes)
    if not result.applied:
        raise UserError(f"The editor did not make the edit. {result.failure_reason or ''}")
