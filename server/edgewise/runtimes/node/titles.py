"""Test titles as patterns: for the runner's name filter, and for matching source to run time."""

import re

from edgewise.project import Runner
from edgewise.runtimes.found import FoundProperty

_SEED = r"( \(with seed=.*\))?"
_ANYTHING = r"[\s\S]*"


def patterns_for_property(name: str, source: FoundProperty | None, runner: Runner) -> list[str]:
    """They match at least the test that holds the property of this name, and its preparers."""
    # A title may itself hold ` > `, or end in what looks like an ordinal.
    base, ordinal = re.findall(r"(?s)(.*?)(#\d+)?\Z", name)[0]
    titles = [_literal(title) for title in base.split(" > ")]
    titles[-1] += f"({ordinal})?"
    return _patterns(titles, runner, bool(source and source.subtest)) + _preparers(source, runner)


def patterns_for_source(found: FoundProperty, runner: Runner) -> list[str]:
    own = _patterns(_written(found.titles), runner, found.subtest)
    return own + _preparers(found, runner)


def _preparers(found: FoundProperty | None, runner: Runner) -> list[str]:
    tests = found.preparers if found else ()
    return [each for titles in tests for each in _patterns(_written(titles), runner, False)]


def find_source(name: str, candidates: list[FoundProperty]) -> FoundProperty | None:
    """Where the property that has this name at run time is written."""
    if exact := next((each for each in candidates if each.name == name), None):
        return exact
    fitting = []
    for each in candidates:
        titles = (f"{_ANYTHING}?" if title is None else re.escape(title) for title in each.titles)
        if match := re.fullmatch(" > ".join(titles) + r"(?:#(\d+))?", name):
            fitting.append((each.titles.count(None), each.ordinal != int(match[1] or 1), each))
    return min(fitting, key=lambda fit: fit[:2])[2] if fitting else None


def _patterns(titles: list[str], runner: Runner, subtest: bool) -> list[str]:
    if runner != "node":
        return [rf"(^|\s){'( > | )'.join(titles)}{_SEED}$"]
    # node:test matches one title at a time, and runs a subtest only if its parent matches.
    ends = [" > ".join(titles[start:]) for start in range(len(titles))]
    return [f"^{each}$" for each in dict.fromkeys([*ends, *(titles if subtest else ())])]


def _written(titles: tuple[str | None, ...]) -> list[str]:
    return [_ANYTHING if title is None else _literal(title) for title in titles or (None,)]


def _literal(title: str) -> str:
    return re.sub(r"[\x00-/:-@\[-`{-\x7f]", lambda match: f"\\x{ord(match[0]):02x}", title)
