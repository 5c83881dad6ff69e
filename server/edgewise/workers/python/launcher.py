"""The warm parent: imports pytest and Hypothesis once, then forks a worker for each request.

It never runs the project's code, so each fork is a fresh process as far as that code can tell.
"""

from __future__ import annotations

import contextlib
import gc
import importlib.util
import os
import shutil
import signal
import socket
import tempfile
import traceback

from edgewise.workers.python.channel import Channel, Message
from edgewise.workers.python.watchdog import Slate

NICENESS = 10


def serve(descriptor: int) -> None:
    channel = Channel(descriptor)
    configuration = channel.receive()
    if configuration is None:
        return
    if configuration["background"]:
        os.nice(NICENESS)
    problem = _prepare(configuration)
    if problem:
        channel.send({"problem": problem})
        return
    launcher = Launcher(channel, configuration)
    try:
        channel.send({})
        while request := channel.receive():
            channel.send(launcher.answer(request))
    except OSError:
        pass  # The campaign is gone, and nobody is left to tell.
    finally:
        launcher.close()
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


class Launcher:
    def __init__(self, channel: Channel, configuration: Message) -> None:
        self._channel = channel
        self._configuration = configuration
        self._scratch = os.path.realpath(tempfile.mkdtemp(prefix="edgewise-"))
        self._workers: dict[int, tuple[Slate, str]] = {}

    def answer(self, request: Message) -> Message:
        if request["op"] == "fork":
            return {"pid": self._fork(request)}
        if request["op"] == "peek":
            return self._workers[request["pid"]][0].read()
        return self._end(request["pid"])

    def close(self) -> None:
        for pid in list(self._workers):
            self._end(pid)
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _fork(self, request: Message) -> int:
        self._channel.send({})
        _, (descriptor,), _, _ = socket.recv_fds(self._channel.socket, 1, 1)
        slate, scratch = Slate(), tempfile.mkdtemp(dir=self._scratch)
        pid = os.fork()
        if pid == 0:
            channel = Channel(descriptor)
            try:
                os.setsid()
                self._channel.close()
                from edgewise.workers.python.session import work

                work(channel, {**self._configuration, **request}, slate, scratch)
            except BaseException:
                channel.send({"tool_error": traceback.format_exc()})
            finally:
                os._exit(0)
        os.close(descriptor)
        self._workers[pid] = slate, scratch
        return pid

    def _end(self, pid: int) -> Message:
        slate, scratch = self._workers.pop(pid)
        for kill in (os.killpg, os.kill):
            with contextlib.suppress(OSError):
                kill(pid, signal.SIGKILL)
        _, status = os.waitpid(pid, 0)
        shutil.rmtree(scratch, ignore_errors=True)
        return {**slate.read(), "exit": os.waitstatus_to_exitcode(status)}
