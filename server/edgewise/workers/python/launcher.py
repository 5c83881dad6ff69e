"""The warm parent: imports pytest and Hypothesis once, then forks workers or becomes one.

It never runs the project's code, so each fork is a fresh process as far as that code can tell.
"""

from __future__ import annotations

import contextlib
import gc
import importlib.util
import os
import socket
import traceback
from typing import NoReturn

from edgewise.workers.python.channel import Channel, Message, call
from edgewise.workers.python.resources import CAPS_MEMORY


def serve(connection: socket.socket) -> NoReturn:
    channel = Channel(connection)
    with contextlib.suppress(ConnectionError):  # The campaign is gone, and nobody is left to tell.
        if configuration := channel.receive():
            if problem := _prepare(configuration):
                channel.send({"problem": problem})
            else:
                forks = hasattr(os, "fork")
                channel.send({"forks": forks, "caps_memory": CAPS_MEMORY, "pid": os.getpid()})
                _answer(channel, configuration)
    os._exit(0)


def _prepare(configuration: Message) -> str | None:
    missing = [name for name in ("pytest", "hypothesis") if not importlib.util.find_spec(name)]
    if missing:
        return f"has no {' and no '.join(missing)} installed"
    gc.disable()
    from edgewise.workers.python.adapter.compatibility import find_problem

    problem = find_problem(configuration["cache"])
    if not problem:
        importlib.import_module("edgewise.workers.python.session").preload()
    # What is loaded so far is never garbage; skipping it keeps the forks' collections short.
    gc.freeze()
    gc.enable()
    return problem


def _answer(channel: Channel, configuration: Message) -> None:
    while request := channel.receive():
        if request["op"] == "work":
            _work(channel, {**configuration, **request})
        elif request["op"] == "wait":
            channel.send({"exit": os.waitstatus_to_exitcode(os.waitpid(request["pid"], 0)[1])})
        elif pid := os.fork():
            channel.send({"pid": pid})
        else:
            os.setsid()
            channel.close()
            channel = Channel(call(request["endpoint"], request["token"]))


def _work(channel: Channel, configuration: Message) -> NoReturn:
    from edgewise.workers.python.session import work

    if hasattr(os, "register_at_fork"):
        # A child of the test's would keep the line open after a crash, or speak on it.
        os.register_at_fork(after_in_child=channel.close)
    try:
        work(channel, configuration)
    except BaseException:
        channel.send({"tool_error": traceback.format_exc()})
    finally:
        os._exit(0)
