"""Asks the project's runner for the properties behind some selectors, and accounts for the rest."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from edgewise.campaign.report import Report
from edgewise.cli.progress import show_status
from edgewise.cli.selection import Selector, is_within
from edgewise.runtimes.protocol import Collected
from edgewise.runtimes.runtime import Runtime
from edgewise.settings import Settings

_EXCLUDED = "It is left out by `exclude` in [tool.edgewise]."
_NOT_COLLECTED = "The test runner does not collect it as a property."


def collect(
    runtime: Runtime, root: Path, settings: Settings, selectors: Sequence[Selector]
) -> Iterator[str | Report]:
    """The ID of each property to run, and a report on whatever will not be run."""
    wanted = []
    for selector in selectors:
        if settings.excludes(str(selector)):
            yield _skipped(str(selector), _EXCLUDED)
        else:
            wanted.append(selector)
    if not wanted:
        return
    show_status(f"collecting {', '.join(map(str, wanted))}")
    collected = runtime.collect([str(selector) for selector in wanted])
    for path, message in collected.errors.items():
        yield Report(property=path, verdict="definition-error", message=message)
    for name, reason in collected.skipped.items():
        yield _skipped(name, reason)
    for name in collected.properties:
        yield _skipped(name, _EXCLUDED) if settings.excludes(name) else name
    if not collected.errors:
        for selector in wanted:
            yield from _missed(root, selector, collected)


def _missed(root: Path, selector: Selector, collected: Collected) -> Iterator[Report]:
    """Properties that the source shows and the runner said nothing of."""
    if "[" in selector.name:
        return
    mentioned = [*collected.properties, *collected.skipped]
    with suppress(OSError, SyntaxError):
        for name in selector.found_in(root):
            if not any(is_within(other, name) or is_within(name, other) for other in mentioned):
                yield _skipped(name, _NOT_COLLECTED)


def _skipped(name: str, reason: str) -> Report:
    return Report(property=name, verdict="skipped", message=reason)
