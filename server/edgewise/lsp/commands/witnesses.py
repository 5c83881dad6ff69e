"""The commands that work on one witness."""

import asyncio
from functools import partial
from typing import Literal

from edgewise import phrases
from edgewise.campaign.report import Witness
from edgewise.errors import UserError
from edgewise.hosting.jobs import Event
from edgewise.lsp.commands import source_edits
from edgewise.lsp.commands.arguments import exploration_of, fresh_exploration_of
from edgewise.lsp.editor import ProgressBar
from edgewise.lsp.exploring.exploration import Exploration
from edgewise.lsp.files.outlines import property_named
from edgewise.lsp.session import Session
from edgewise.lsp.showing.narration import tell_story
from edgewise.lsp.subject import Subject
from edgewise.runtimes.pinning import pin_edits


async def replay(session: Session, subject: Subject) -> object:
    exploration = await exploration_of(session, subject)
    replayed = (await _examine(session, "replay", exploration, subject)).replayed
    assert replayed
    if found := property_named(await session.outlines.present(exploration.path), exploration.name):
        session.display.story = tell_story(replayed, exploration, found, session.documents)
        session.show()
    session.editor.say(f"Replayed {phrases.arguments(replayed.witness)}: {replayed.message}")
    if details := "\n".join(filter(None, [replayed.output, replayed.witness.traceback])):
        session.editor.log(details)
    return replayed.model_dump()


async def clear(session: Session, subject: Subject) -> None:
    session.display.story = None
    session.show()


async def shrink(session: Session, subject: Subject) -> object:
    shrunk = await _shrunk(session, await exploration_of(session, subject), subject)
    session.editor.say(f"The simplest input found: {phrases.arguments(shrunk)}")
    return shrunk.model_dump()


async def pin(session: Session, subject: Subject) -> None:
    exploration = await exploration_of(session, subject)
    known = exploration.witness(_chosen(exploration, subject)[1])
    # A pin's imports are those that the test file lacked when it was made.
    usable = known and known[1].pin and not exploration.stale
    witness = known[1] if known and usable else await _shrunk(session, exploration, subject)
    if not witness.pin:
        raise UserError(f"This input cannot be pinned, only replayed: {witness.pin_refusal}")
    found = property_named(await session.outlines.present(exploration.path), exploration.name)
    if not found:
        raise UserError(f"{exploration.name} is gone from its file, or the file does not parse.")
    document = session.documents.get(exploration.path)
    edits = partial(pin_edits, document.path, document.source, found, witness.pin)
    await source_edits.apply(session, "Pin the input", document, edits)


async def debug(session: Session, subject: Subject) -> object:
    """A debugger's launch configuration, and the line on which to stop."""
    # It brings both runtimes with it, which the server's start-up need not pay for.
    from edgewise.debugging.launch import plan_debugging

    exploration = await fresh_exploration_of(session, subject)
    project = session.setups.of(exploration).project
    if not (known := exploration.witness(_chosen(exploration, subject)[1])):
        raise UserError(
            "That witness is not among the present results. Explore the property again."
        )
    case, witness = known
    places = [
        *((frame.path, frame.line) for frame in exploration.frames_in_sources(witness.failure)),
        *((e.path, e.line) for _, e in exploration.edges() if e.id == witness.edge),
        *((h.path, h.line) for _, h in exploration.hypotheses() if h.id == witness.hypothesis),
    ]
    path, line = places[-1] if places else (str(exploration.path), exploration.found.span.line)
    stop = {"uri": session.documents.uri(exploration.file(path)), "line": line - 1}
    configuration = await asyncio.to_thread(plan_debugging, project, case, witness)
    return {"configuration": configuration, "stop": stop}


def _chosen(exploration: Exploration, subject: Subject) -> tuple[str, str]:
    """The case and ID of the witness named, or else of the first counterexample."""
    if subject.witness and subject.case:
        return subject.case, subject.witness
    for case, witness in exploration.counterexamples():
        return case, witness.id
    raise UserError(f"{exploration.name} has no counterexample.")


async def _examine(
    session: Session, op: Literal["replay", "shrink"], exploration: Exploration, subject: Subject
) -> Event:
    case, witness = _chosen(exploration, subject)
    cancel = asyncio.Event()
    bar = ProgressBar(session.editor, f"Edgewise: {op} an input of {exploration.name}", cancel.set)
    try:
        return await session.explorer.examine(op, exploration, case, witness, cancel)
    finally:
        bar.end("cancelled" if cancel.is_set() else "done")


async def _shrunk(session: Session, exploration: Exploration, subject: Subject) -> Witness:
    shrunk = (await _examine(session, "shrink", exploration, subject)).shrunk
    assert shrunk
    return shrunk
