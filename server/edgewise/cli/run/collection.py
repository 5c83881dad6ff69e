"""Asks the project's runner for the properties behind some selectors, and accounts for the rest."""

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from edgewise.campaign.report import Report
from edgewise.cli.selection import Selector
from edgewise.errors import UserError
from edgewise.runtimes.found import holders
from edgewise.runtimes.protocol import Collected
from edgewise.runtimes.runtime import Runtime
from edgewise.runtimes.worker import NOT_COLLECTED
from edgewise.settings import load_settings

_IGNORED = "The test runner is set to ignore this file. Name it to run it all the same."
_LEAST_PATIENCE = 5.0
"""Seconds. Even on a tiny budget, an import error is worth waiting for."""


@dataclass(frozen=True)
class Collection:
    properties: list[str]
    left_out: list[Report]
    """Properties and files that will not be run, each with its reason."""
    unmatched: list[Selector]
    """Names that match nothing. A typing error must not pass because other selectors matched."""


def collect(runtime: Runtime, selectors: Sequence[Selector], budget: float) -> Collection:
    root = runtime.project.root
    settings = load_settings(root, runtime.project.language)
    excludes = settings.excludes
    # An excluded file is not even imported.
    wanted = [name for name in map(str, selectors) if not excludes(name)]
    try:
        collected = _collect_in_time(runtime, wanted, budget) if wanted else Collected()
    except TimeoutError:
        message = "The budget ran out while it was being imported and collected."
        late = [Report(property=name, verdict="inconclusive", message=message) for name in wanted]
        return Collection(properties=[], left_out=late, unmatched=[])
    ignored = [each.path for each in selectors if each.searched and each.path in collected.ignored]
    collected = _without(collected, ignored)
    excluded = filter(excludes, [*map(str, selectors), *collected.properties])
    skipped = collected.skipped | dict.fromkeys(excluded, settings.exclusion)
    mentioned = _Names([*collected.properties, *skipped, *collected.errors])
    missed = [name for name in _in_source(root, selectors) if not mentioned.overlap(name)]
    skipped |= dict.fromkeys(missed, NOT_COLLECTED)
    mentioned.add(missed)
    return Collection(
        properties=[name for name in collected.properties if name not in skipped],
        left_out=[
            *(
                Report(property=path, verdict="definition-error", message=message)
                for path, message in collected.errors.items()
            ),
            *(Report(property=n, verdict="skipped", message=why) for n, why in skipped.items()),
        ],
        unmatched=[each for each in selectors if each.name and not mentioned.overlap(str(each))],
    )


def _without(collected: Collected, ignored: list[str]) -> Collected:
    """As a plain run of the test runner would have it, which never imports those files."""
    files = _Names(ignored)
    skipped = {name: why for name, why in collected.skipped.items() if not files.overlap(name)}
    return Collected(
        properties=[name for name in collected.properties if not files.overlap(name)],
        skipped=skipped | dict.fromkeys(ignored, _IGNORED),
        errors={path: why for path, why in collected.errors.items() if path not in ignored},
    )


def _collect_in_time(runtime: Runtime, selectors: list[str], budget: float) -> Collected:
    deadline = time.monotonic() + max(budget, _LEAST_PATIENCE)

    def check_clock() -> None:
        if time.monotonic() > deadline:
            raise TimeoutError

    return runtime.collect(selectors, check_clock)


def _in_source(root: Path, selectors: Sequence[Selector]) -> list[str]:
    names: list[str] = []
    for selector in selectors:
        # Only the runner knows parameters and computed titles, and it reports unreadable files.
        if not selector.is_case:
            with suppress(OSError, SyntaxError, UserError):
                found = selector.found_in(root)
                names += (name for name, each in found.items() if each.certain)
    return names


class _Names:
    """IDs of properties and of what holds them."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names: set[str] = set()
        self._holders: set[str] = set()
        self.add(names)

    def add(self, names: Iterable[str]) -> None:
        for name in names:
            self._names.add(name)
            self._holders.update(holders(name))

    def overlap(self, name: str) -> bool:
        """Whether one of them holds this name, or is held by it."""
        return name in self._holders or not self._names.isdisjoint(holders(name))
