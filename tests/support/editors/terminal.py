"""An editor in a terminal: keys go in, and the screen is read."""

import contextlib
import os
import re
import time

import pexpect
import pyte

from support.command import COMMAND
from support.editors.samples import PATIENCE

ROWS, COLUMNS = 50, 180
ANSWER_SECONDS = 3


class Screen(pyte.Screen):
    """Without the private queries that editors send and pyte does not know."""

    def select_graphic_rendition(self, *attributes, private=False):
        if not private:
            super().select_graphic_rendition(*attributes)

    def report_device_status(self, mode, private=False):
        if not private:
            super().report_device_status(mode)


class Terminal:
    def __init__(self, process):
        self._process = process
        self._screen = Screen(COLUMNS, ROWS)
        self._screen.write_process_input = process.send
        self._stream = pyte.ByteStream(self._screen)

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self._screen.display)

    def type(self, keys):
        self._process.send(keys)

    def type_and_wait(self, keys):
        before = self._cells()
        self.type(keys)
        self._wait_until(lambda: self._cells() != before, f"an answer to {keys!r}")

    def shows(self, pattern):
        return re.search(pattern, self.text, re.MULTILINE)

    def background(self, row, column):
        return self._screen.buffer[row][column].bg

    def wait_for(self, pattern):
        return self._wait_until(lambda: self.shows(pattern), pattern)

    def wait_while(self, pattern):
        self._wait_until(lambda: not self.shows(pattern), f"no {pattern}")

    def ask_until(self, keys, pattern, cancel):
        """For a menu that is made once, from what the server knew at that moment."""

        def answered():
            self.type(keys)
            if self._within(ANSWER_SECONDS, lambda: self.shows(pattern)):
                return True
            self.type(cancel)
            return False

        self._wait_until(answered, pattern)

    def _wait_until(self, condition, what):
        result = self._within(PATIENCE, condition)
        assert result, f"The screen never showed {what}:\n{self.text}"
        return result

    def _within(self, seconds, condition):
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            # Only a screen that has stopped changing is whole.
            if not self._read() and (result := condition()):
                return result
        return None

    def _cells(self):
        return [dict(self._screen.buffer[row]) for row in range(ROWS)]

    def _read(self):
        try:
            self._stream.feed(self._process.read_nonblocking(1 << 16, timeout=0.05))
        except pexpect.TIMEOUT:
            return False
        return True


@contextlib.contextmanager
def terminal(command, root, home, **variables):
    """With settings of its own, and this checkout's `edgewise` on PATH."""
    folders = {f"XDG_{kind}_HOME": home / kind for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    path = os.pathsep.join([str(COMMAND.parent), os.environ["PATH"]])
    own = {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8", "PATH": path, **folders, **variables}
    program, *arguments = map(str, command)
    process = pexpect.spawn(
        program,
        arguments,
        cwd=root,
        env=os.environ | {name: str(value) for name, value in own.items()},
        dimensions=(ROWS, COLUMNS),
    )
    try:
        yield Terminal(process)
    finally:
        process.close(force=True)
