"""One of pytest's reports as one sentence."""

from __future__ import annotations

import re
from typing import Any

import pytest

from edgewise.workers.python.failures import message_of


def failure_reason(report: Any, call: pytest.CallInfo[None]) -> str:
    error = call.excinfo.value if call.excinfo else Exception()
    stage = "Its set-up failed" if call.when == "setup" else "It failed before generating inputs"
    reason = getattr(report.longrepr, "errorstring", "").partition("\n")[0]
    reason = reason or f"{type(error).__name__}: {message_of(error)}"
    return f"{stage}: {reason}"


def skip_reason(report: Any) -> str:
    if hasattr(report, "wasxfail"):
        return f"It is marked as an expected failure: {report.wasxfail}".rstrip(": ")
    reason = report.longrepr[2] if isinstance(report.longrepr, tuple) else report.longreprtext
    return f"pytest skips it: {reason.removeprefix('Skipped').lstrip(': ') or 'no reason given'}"


def brief(report: str) -> str:
    """The error in one of pytest's reports, and the last place that the report names."""
    lines = [line for line in report.splitlines() if line.strip()]
    errors = [line[1:].strip() for line in lines if line.startswith("E ")]
    if unknown := re.search(r"unrecognized arguments: (.*)", report):
        return f"pytest does not know the option {unknown[1]}. A plugin may be missing."
    errors = errors or [line[7:] for line in lines if line.startswith("ERROR: not found")]
    if not errors:
        return " ".join(line.strip() for line in lines[-6:] if "usage:" not in line)[:1000]
    if errors[0].startswith('File "'):
        return f"{errors[-1]} ({errors[0]})"
    places = [
        line.partition(": in ")[0] for line in lines if ": in " in line and line[0] not in " E"
    ]
    return " ".join(errors[:4])[:1000] + (f" (at {places[-1]})" if places else "")
