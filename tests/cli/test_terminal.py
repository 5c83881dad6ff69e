"""What a terminal sees: progress, interruption, and text that a test made up."""

import contextlib
import json
import os
import pty
import signal
import subprocess

import pytest

from support.command import COMMAND, FAILS, HEADER, HOLDS, QUICK, edgewise, environment, run_json
from support.projects import write_project

UNRULY = HEADER + (
    "@given(st.integers())\n"
    "def test_é(n):\n"
    "    note('\\x1b]0;title\\x07 \\u202e')\n"
    "    raise ValueError('\\x1b[2J\\r\\ud800 \\x9b 日本\\nforged: no counterexample found')\n"
)


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
def test_unruly_text_is_escaped(tmp_path, encoding):
    write_project(tmp_path, {"test_it.py": UNRULY})
    outcome = edgewise(tmp_path, "run", *QUICK, "--exitfirst", PYTHONIOENCODING=encoding)
    assert (outcome.status, outcome.err) == (1, "")
    assert outcome.out.replace("\n", "").isprintable()
    assert "Note: \\x1b]0;title\\x07 \\u202e" in outcome.out
    assert ("日本" in outcome.out) == (encoding == "utf-8")
    assert "\nforged" not in outcome.out


def test_json_survives_unruly_text_in_any_locale(tmp_path):
    write_project(tmp_path, {"test_it.py": UNRULY})
    outcome = run_json(tmp_path, "--exitfirst", LC_ALL="C", PYTHONIOENCODING="ascii")
    assert outcome.out.isascii()
    assert outcome.verdicts == {"test_it.py::test_é": "counterexample"}


def test_progress_is_one_line_and_ctrl_c_keeps_the_results_so_far(tmp_path):
    write_project(tmp_path, {"test_a.py": HOLDS, "test_b.py": FAILS})
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        [COMMAND, "run", "--budget", "300", "--format", "json"],
        cwd=tmp_path,
        env=environment(TERM="xterm"),
        stdout=subprocess.PIPE,
        stderr=terminal,
        start_new_session=True,
    ) as process:
        os.close(terminal)
        shown = b""
        while shown.count(b" runs") - shown.count(b" 0 runs") < 2:
            shown += os.read(screen, 4096)
        os.killpg(process.pid, signal.SIGINT)
        document = json.load(process.stdout)
    with contextlib.suppress(OSError):
        shown += os.read(screen, 65536)
    os.close(screen)
    (campaign,) = document["campaigns"]
    assert (process.returncode, document["interrupted"]) == (130, True)
    assert (campaign["verdict"], campaign["ended"]) == ("no-counterexample", "stopped")
    assert b"test_holds" in shown
    assert b"\n" not in shown
    assert shown.endswith(b"\r\x1b[K")
