"""The `edgewise` command. Each subcommand imports only what it needs, to start quickly."""

import os
import sys
import time
import traceback
from argparse import Namespace
from collections.abc import Sequence

from edgewise.cli import exit_codes
from edgewise.cli.arguments import parse_arguments
from edgewise.cli.terminal import complain
from edgewise.errors import UserError


def main(argv: Sequence[str] | None = None) -> int:
    started = time.monotonic()
    arguments = parse_arguments(argv)
    try:
        return _dispatch(arguments, started)
    except UserError as error:
        complain(str(error))
    except KeyboardInterrupt:
        return exit_codes.INTERRUPTED
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception:
        # Python's own status for this is 1, which scripts would read as a counterexample.
        complain(f"This is a fault in Edgewise, not in your code.\n{traceback.format_exc()}")
    return exit_codes.ERROR


def _dispatch(arguments: Namespace, started: float) -> int:
    match arguments.command:
        case "serve":
            from edgewise.lsp.server import serve

            return serve()
        case "run":
            from edgewise.cli.run.command import run

            return run(arguments, started)
        case "list":
            from edgewise.cli.listing import list_properties

            return list_properties(arguments)
        case "replay":
            from edgewise.cli.witnesses import replay

            return replay(arguments)
        case "shrink":
            from edgewise.cli.witnesses import shrink

            return shrink(arguments)
        case "explain":
            from edgewise.cli.explain import explain

            return explain(arguments)
        case _:
            from edgewise.cli.trust import trust

            return trust(arguments)
