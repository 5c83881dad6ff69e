"""Keeps the test from starting programs, and from signalling processes that are not its own."""

import os
import re
import subprocess
import sys
from collections.abc import Callable, Sequence
from typing import Any

from edgewise.workers.python.guard.gate import (
    Checks,
    Gate,
    importer,
    intercept,
    library_caller,
    plain_text,
)

# These run fixed commands, such as `uname -p` and `ldconfig -p`, that only describe the machine.
_PROBING_MODULES = ("platform", "ctypes.util", "uuid", "_osx_support")
# Locks and queues need this helper of the standard library's. It only cleans up after them.
_HELPERS = ("multiprocessing.resource_tracker",)
_INSTALLED = {"site-packages", "dist-packages"}
_WORD = re.compile(r'"[^"]*"|\S+')
_SIMPLE_COMMAND = re.compile(r" *([\w./+-]+)(?: [^;&|<>`$()\n]*)?")


class ProcessRules:
    def __init__(self, gate: Gate, allowed: list[str]) -> None:
        self._gate = gate
        self._allowed = set(allowed)
        self._children: set[int] = set()

    def install(self) -> Checks:
        # Audit events come before the call, so they cannot tell which process it started.
        for name in ("fork", "forkpty", "posix_spawn", "posix_spawnp"):
            intercept(os, name, self._start)
        intercept(subprocess, "_fork_exec", self._start)
        intercept(sys.modules.get("_posixsubprocess"), "fork_exec", self._fork_exec)
        return {
            "subprocess.Popen": lambda path, words, *_: self._run("subprocess.Popen", path, words),
            "os.exec": lambda path, words, _: self._run("os.exec", path, words),
            "os.posix_spawn": lambda path, words, _: self._run("os.posix_spawn", path, words),
            "os.system": lambda command: self._run("os.system", "sh", ["sh", "-c", command]),
            "os.startfile": lambda path, _: self._run("os.startfile", path, [path]),
            "os.spawn": lambda _, path, words, __: self._run("os.spawn", path, words),
            "_winapi.CreateProcess": self._create_process,
            "os.fork": lambda: self._fork("os.fork"),
            "os.forkpty": lambda: self._fork("os.forkpty"),
            "os.kill": lambda process, signal: self._signal("os.kill", process, signal),
            "os.killpg": lambda group, signal: self._signal("os.killpg", group, signal),
        }

    def _start(self, real: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
        started = real(*arguments, **keywords)
        process = started[0] if isinstance(started, tuple) else started
        if process:
            self._children.add(process)
        return started

    def _fork_exec(self, real: Callable[..., int], words: Any, paths: Any, *rest: Any) -> Any:
        """How multiprocessing starts a fresh interpreter, without an audit event."""
        self._run("multiprocessing.Process", paths[0], words)
        return self._start(real, words, paths, *rest)

    def _create_process(self, path: Any, line: str, *_: object) -> None:
        """The same on Windows."""
        if library_caller() != "subprocess":
            self._run("multiprocessing.Process", path, line)

    def _run(self, call: str, path: Any, arguments: Sequence[Any]) -> None:
        if isinstance(arguments, str):  # Windows has one line in place of the words.
            arguments = [word.strip('"') for word in _WORD.findall(arguments)]
        words = [plain_text(word) for word in arguments]
        path = path if path is not None else next(iter(words), "")
        programs = [str(path) if isinstance(path, int) else plain_text(path)]
        shown: object = words
        if os.path.basename(programs[0]) == "sh" and len(words) == 3 and words[1] == "-c":
            shown = words[2]
            if command := _SIMPLE_COMMAND.fullmatch(words[2]):
                programs.append(command[1])
        names = [os.path.basename(program) for program in programs]
        if self._allows(*programs, *names):
            return
        caller = library_caller(through=("subprocess", "os", "multiprocessing.util"))
        # An installed package may look for its tools as it is imported. No input has a say in it.
        is_library = not _INSTALLED.isdisjoint((importer() or "").split(os.sep))
        if caller not in (*_PROBING_MODULES, *_HELPERS) and not is_library:
            self._gate.refuse(f"{call}({shown!r:.200})", "start a program", "run", names[-1])

    def _fork(self, call: str) -> None:
        # A fork inherits the guard, so set-up may make one. A check would make thousands.
        if self._gate.checking and not self._allows("fork"):
            self._gate.refuse(f"{call}()", "start a process", "run", "fork")

    def _signal(self, call: str, process: int, signal: int) -> None:
        own = abs(process) in self._children or (call == "os.kill" and process == os.getpid())
        if signal and not own and not self._allows("kill"):
            effect = "signal a process that the test did not start"
            self._gate.refuse(f"{call}({process}, {signal})", effect, "run", "kill")

    def _allows(self, *names: str) -> bool:
        return not self._allowed.isdisjoint(("*", *names))
