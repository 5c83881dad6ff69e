"""Starts the language server."""

import asyncio
import contextlib
import gc
import threading
from typing import BinaryIO

from edgewise.children import take_stdio
from edgewise.lsp.exploring.child import Child

OBJECTS_BETWEEN_COLLECTIONS = 100_000
"""A long file's syntax tree and lenses are many objects, and none of them is in a cycle."""


def serve() -> int:
    """Speak LSP on standard input and output until the editor leaves."""
    incoming, outgoing = take_stdio()
    with asyncio.Runner() as runner:
        return _serve(runner, incoming, outgoing)


def _serve(runner: asyncio.Runner, incoming: BinaryIO, outgoing: BinaryIO) -> int:
    # The campaign process does its imports while we do LSP's, which take longer.
    child = Child()
    runner.run(child.start())

    from pygls.io_ import StdinAsyncReader, StdoutWriter, run_async

    from edgewise.lsp.handlers import Server

    server = Server(child)
    server.protocol.set_writer(StdoutWriter(outgoing))
    reader = StdinAsyncReader(incoming, server.thread_pool)
    # A full collection that walked LSP's many classes would hold up a reply.
    gc.freeze()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    with contextlib.suppress(BrokenPipeError, KeyboardInterrupt, SystemExit):
        runner.run(
            run_async(threading.Event(), reader, server.protocol, None, server.report_server_error)
        )
    server.session.close()
    return server.exit_code
