"""Reads a command's argument. Scripts may give an ID in place of a lens's object."""

import contextlib
from pathlib import Path

from pydantic import ValidationError

from edgewise.errors import UserError
from edgewise.evidence.store import Store
from edgewise.lsp.exploring.exploration import Exploration
from edgewise.lsp.files.documents import path_of
from edgewise.lsp.files.outlines import property_named
from edgewise.lsp.session import Session
from edgewise.lsp.subject import Subject
from edgewise.runtimes.found import language_of


def read_subject(session: Session, argument: object) -> Subject:
    """What is not understood is refused, or the command would fall on the property in focus."""
    if isinstance(argument, str):
        argument = {"property" if "::" in argument else "witness": argument}
    if not isinstance(fields := argument or {}, dict):
        raise UserError(
            "The command's argument is wrong: give a property's ID, a witness's ID or an object."
        )
    try:
        subject = Subject.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        raise UserError(
            f"The command's argument is wrong: {first['loc'][0]}: {first['msg']}."
        ) from None
    if bool(subject.uri) != bool(subject.name):
        raise UserError("The command's argument is wrong: uri and name go together.")
    if subject.witness and not subject.case:
        return subject.model_copy(update=_find_witness(session, subject.witness))
    if subject.property:
        return subject.model_copy(update=_find_property(_roots(session), subject.property))
    return subject


async def exploration_of(session: Session, subject: Subject) -> Exploration:
    if not (subject.uri and subject.name):
        if not session.focus:
            raise UserError("No property is in focus. Put the cursor in one.")
        return session.focus
    if path := path_of(subject.uri):
        if known := session.explorations.get((path, subject.name)):
            return known
        if found := property_named(await session.outlines.present(path), subject.name):
            return session.exploration(path, found)
    raise UserError(f"There is no property {subject.name} in {subject.uri}.")


async def fresh_exploration_of(session: Session, subject: Subject) -> Exploration:
    exploration = await exploration_of(session, subject)
    if exploration.stale:
        raise UserError("The code has changed since then. Explore the property again.")
    return exploration


def _roots(session: Session) -> list[Path]:
    """What an ID may be relative to. The project in focus comes first."""
    focused = [session.focus.root] if session.focus else []
    explored = [exploration.root for exploration in session.explorations.values()]
    folders = [folder.resolve() for folder in session.documents.folders]
    opened = map(session.documents.root_of, session.documents.open_paths())
    return list(dict.fromkeys([*focused, *folders, *explored, *opened]))


def _find_property(roots: list[Path], identifier: str) -> dict[str, str]:
    file, _, name = identifier.partition("::")
    for root in roots:
        if (root / file).is_file():
            test = name.partition("[")[0] if language_of(file) == "python" else name
            return {"uri": (root / file).as_uri(), "name": test.removesuffix("#1")}
    raise UserError(f"The workspace has no file {file}.")


def _find_witness(session: Session, identifier: str) -> dict[str, str]:
    """Among this session's, then among those that the command line or an earlier session left."""
    for exploration in session.explorations.values():
        if found := exploration.witness(identifier):
            return {"uri": exploration.path.as_uri(), "name": exploration.name, "case": found[0]}
    for root in _roots(session):
        with Store(root) as store, contextlib.suppress(UserError):
            stored = store.witness(identifier)
            place = _find_property([root], stored.property)
            return place | {"case": stored.property, "witness": stored.witness.id}
    raise UserError(
        f"There is no witness {identifier} in this workspace. A property's ID is path::name."
    )
