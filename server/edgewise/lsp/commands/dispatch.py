"""Each `edgewise.*` command by name."""

from collections.abc import Awaitable, Callable

from edgewise.errors import UserError
from edgewise.lsp.commands import general, witnesses
from edgewise.lsp.commands.arguments import read_subject
from edgewise.lsp.session import Session
from edgewise.lsp.subject import Subject

Handler = Callable[[Session, Subject], Awaitable[object]]

COMMANDS: dict[str, Handler] = {
    "run": general.run,
    "stop": general.stop,
    "reach": general.reach,
    "challenge": general.challenge,
    "replay": witnesses.replay,
    "clear": witnesses.clear,
    "shrink": witnesses.shrink,
    "pin": witnesses.pin,
    "debug": witnesses.debug,
    "assert": general.insert_assertion,
    "summary": general.summary,
    "hypotheses": general.hypotheses,
    "explain": general.explain,
    "report": general.report,
    "dismiss": general.dismiss,
    "restore": general.restore,
    "toggle": general.toggle,
    "trust": general.trust,
    "revoke": general.revoke,
}


async def execute(session: Session, handler: Handler, argument: object = None) -> object:
    """Run a command. What the user can put right becomes a message, not a protocol error."""
    try:
        session.check_text()
        return await handler(session, read_subject(session, argument))
    except UserError as error:
        session.editor.warn(str(error))
        return None
