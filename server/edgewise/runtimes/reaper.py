"""Ends spawned workers when whoever started them is gone, however that happened.

Run as a script, with a folder to remove. Its input has a line `+PID` for each worker that starts
and `-PID` for each that has been ended.
"""

import contextlib
import glob
import os
import shutil
import signal
import subprocess
import sys

FAMILY = "EDGEWISE_FAMILY"
"""Every descendant inherits this variable, even one that leaves its process group."""


def end_tree(pid: int) -> None:
    """Ends a process that leads its own group, with its descendants."""
    with contextlib.suppress(OSError):
        if hasattr(os, "killpg"):
            os.killpg(pid, signal.SIGKILL)
        elif os.name == "nt":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True)
        else:
            os.kill(pid, signal.SIGTERM)


def end_family(name: str) -> None:
    entry = os.fsencode(f"{FAMILY}={name}")
    for path in glob.glob("/proc/[0-9]*/environ"):
        with contextlib.suppress(OSError), open(path, "rb") as environment:
            if entry in environment.read().split(b"\0"):
                os.kill(int(path.split("/")[2]), getattr(signal, "SIGKILL", signal.SIGTERM))


class Reaper:
    """Runs this script. `folder` also names the family, and goes when that has been ended."""

    def __init__(self, folder: str) -> None:
        # In a session of its own, so that it outlives a signal to us.
        self._process = subprocess.Popen(
            [sys.executable, "-I", "-S", __file__, folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
        )

    def watch(self, pid: int) -> None:
        self._tell(f"+{pid}\n")

    def forget(self, pid: int) -> None:
        self._tell(f"-{pid}\n")

    def _tell(self, line: str) -> None:
        assert self._process.stdin is not None
        with contextlib.suppress(OSError):
            self._process.stdin.write(line.encode())

    def close(self) -> None:
        if self._process.returncode is None:
            self._process.communicate()


if __name__ == "__main__":
    living: set[int] = set()
    for line in sys.stdin:
        (living.add if line[0] == "+" else living.discard)(int(line[1:]))
    for each in living:
        end_tree(each)
    end_family(sys.argv[1])
    shutil.rmtree(sys.argv[1], ignore_errors=True)
