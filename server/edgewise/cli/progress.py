"""One line on a terminal's standard error that says what is going on. Silent elsewhere."""

import os
import sys
from collections.abc import Sequence

from edgewise.campaign.report import Progress
from edgewise.cli.terminal import harmless, is_terminal, width
from edgewise.phrases import counted

_ERASE_LINE = "\r\x1b[K"
_USUAL_COLUMNS = 80


def show_progress(running: Sequence[Progress]) -> None:
    """Of the campaign that has been running longest."""
    progress, *others = running
    parts = [f"{progress.seconds:.1f}/{progress.budget:.3g} s", counted(progress.executions, "run")]
    if progress.edges:
        parts.append(f"{progress.covered}/{progress.edges} edges")
    if progress.counterexamples:
        parts.append(counted(progress.counterexamples, "counterexample"))
    name = progress.property.partition("::")[2]
    beside = f" (and {len(others)} more)" if others else ""
    show_status(f"{', '.join(parts)}  {name}: {progress.activity}{beside}")


def show_status(text: str) -> None:
    if not is_terminal(sys.stderr):
        return
    # A line that wrapped could not be erased.
    room = (os.get_terminal_size(sys.stderr.fileno()).columns or _USUAL_COLUMNS) - 1
    text = harmless(text, sys.stderr)[:room]
    while width(text) > room:
        text = text[:-1]
    sys.stderr.write(_ERASE_LINE + text)
    sys.stderr.flush()


def clear_status() -> None:
    show_status("")
