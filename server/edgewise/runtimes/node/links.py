"""Finds the project's own modules through which a test file may reach fast-check.

Only text is searched here, so that files that have nothing to do with fast-check need no Node.
"""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from edgewise.runtimes.found import NODE_SUFFIXES
from edgewise.runtimes.node.files import read_json, read_source, stamp_of

Links = dict[str, dict[str, str]]
"""For each file, the helper that each of its import specifiers names."""

_SPECIFIER = re.compile(r"""\b(?:from|import|require)\s*\(?\s*["']([^"'\n\0]{1,300})["']""")
_DEEPEST_CHAIN = 3
_MOST_IMPORTS = 32
"""A module with more is the front of the code under test. Following it would read everything."""


def links_from(path: Path, text: str) -> Links:
    """Empty if no import leads to fast-check."""
    links: Links = {}
    aliases = _aliases(path.parent)
    verdicts: dict[tuple[str, int], bool] = {}

    def follow(importer: str, specifiers: tuple[str, ...], depth: int) -> bool:
        for specifier in specifiers:
            target = _resolve(specifier, importer, aliases)
            if target and is_helper(*target, depth):
                links.setdefault(importer, {})[specifier] = target[0]
        return importer in links

    def is_helper(module: str, stamp: int, depth: int) -> bool:
        if (module, depth) not in verdicts:
            mentions, specifiers = _skim(module, stamp)
            goes_on = depth < _DEEPEST_CHAIN and len(specifiers) <= _MOST_IMPORTS
            leads_on = goes_on and follow(module, specifiers, depth + 1)
            verdicts[module, depth] = mentions or leads_on
        return verdicts[module, depth]

    follow(str(path), _specifiers(text), 1)
    return links


def _specifiers(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_SPECIFIER.findall(text)))


@lru_cache(maxsize=8192)
def _skim(module: str, _stamp: int) -> tuple[bool, tuple[str, ...]]:
    try:
        text = read_source(Path(module))
    except OSError:
        return False, ()
    return "fast-check" in text, _specifiers(text)


def _resolve(specifier: str, importer: str, aliases: dict[str, str]) -> tuple[str, int] | None:
    for base in _bases(specifier, importer, aliases):
        # TypeScript imports a module under the name that it will have once it is compiled.
        stem = re.sub(r"\.[cm]?[jt]sx?$", "", base)
        endings = [*NODE_SUFFIXES, *(f"{os.sep}index{suffix}" for suffix in NODE_SUFFIXES)]
        for candidate in [*([base] if stem != base else []), *(stem + end for end in endings)]:
            if stamp := stamp_of(candidate):
                return candidate, stamp
    return None


def _bases(specifier: str, importer: str, aliases: dict[str, str]) -> Iterator[str]:
    if specifier.startswith("."):
        yield os.path.normpath(os.path.join(os.path.dirname(importer), specifier))
    for pattern, target in aliases.items():
        prefix, star, suffix = pattern.partition("*")
        if (
            specifier.startswith(prefix) and specifier.endswith(suffix)
            if star
            else specifier == prefix
        ):
            yield target.replace("*", specifier.removeprefix(prefix).removesuffix(suffix))


def _aliases(folder: Path) -> dict[str, str]:
    """From `imports` in the nearest package.json, and `paths` in the nearest tsconfig.json."""
    aliases: dict[str, str] = {}
    folders = [folder, *folder.parents]
    if manifest := next(filter(os.path.exists, (f / "package.json" for f in folders)), None):
        aliases |= _patterns(manifest.parent, read_json(manifest).get("imports"))
    configuration = next(filter(os.path.exists, (f / "tsconfig.json" for f in folders)), None)
    for _ in range(_DEEPEST_CHAIN if configuration else 0):
        assert configuration
        settings = read_json(configuration)
        match settings.get("compilerOptions"), settings.get("extends"):
            case {"paths": paths, **options}, _:
                base = configuration.parent / str(options.get("baseUrl", ""))
                return aliases | _patterns(base, paths)
            case _, str(parent) | [*_, str(parent)]:
                configuration = configuration.parent / f"{parent.removesuffix('.json')}.json"
    return aliases


def _patterns(base: Path, table: object) -> dict[str, str]:
    patterns = {}
    for pattern, targets in table.items() if isinstance(table, dict) else ():
        match targets:
            case str(target) | [str(target), *_] | {"default": str(target)}:
                patterns[pattern] = os.path.normpath(base / target)
    return patterns
