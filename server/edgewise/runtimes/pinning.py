"""Writes what a campaign found into the source, in the file's own language.

Each function raises UserError, with the reason, if the edit cannot be made.
"""

from pathlib import Path

from edgewise.campaign.report import Hypothesis
from edgewise.runtimes.edits import SourceEdit
from edgewise.runtimes.found import FoundProperty, language_of
from edgewise.runtimes.node import editing as node
from edgewise.runtimes.protocol import Pin
from edgewise.runtimes.python import asserting, pinning


def pin_edits(path: Path, text: str, found: FoundProperty, pin: Pin) -> list[SourceEdit]:
    """Makes a witness one of its property's explicit examples."""
    if language_of(path) == "node":
        return node.pin_edits(path, text, found, pin)
    return pinning.pin_edits(text, found, pin)


def assertion_edits(path: Path, text: str, hypothesis: Hypothesis) -> list[SourceEdit]:
    """Asserts a hypothesis at its point."""
    if language_of(path) == "node":
        return node.assertion_edits(path, text, hypothesis)
    return asserting.assertion_edits(text, hypothesis)
