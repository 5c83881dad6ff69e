"""Models of `re`: a match is decided by samples, and its groups are cuts of the subject."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from edgewise.workers.python.generation.regex_samples import likely_matches
from edgewise.workers.python.tracing import ropes, splitting
from edgewise.workers.python.tracing.recording import Opaque, Recording
from edgewise.workers.python.tracing.shadows import (
    FUNCTIONS,
    METHODS,
    Model,
    attempt,
    decide,
    eager,
    model_method,
    plain,
    run,
    suggest,
    term,
)

_LIKELY_MISSES = ("", "a", "0", " ", "!", "\x00")
_MOST_SUGGESTED = 12


@lru_cache(maxsize=512)
def _samples(pattern: re.Pattern[Any], method: str) -> tuple[list[Any], list[Any]]:
    """Texts that the pattern's method accepts, and texts that it refuses."""
    samples: list[Any] = [*likely_matches(pattern), *_LIKELY_MISSES]
    if isinstance(pattern.pattern, bytes):
        samples = [text.encode("latin-1", "replace") for text in samples]
    accepted = [text for text in dict.fromkeys(samples) if getattr(pattern, method)(text)]
    return accepted, [text for text in samples if text not in accepted]


def _decide(pattern: re.Pattern[Any], method: str, subject: Any, matched: bool) -> None:
    # Samples would seldom fit a template that only numbers vary in.
    if ropes.is_inert(subject, "\x00"):
        return
    accepted, refused = _samples(pattern, method)
    suggest(*accepted[:: 1 + len(accepted) // _MOST_SUGGESTED])
    others = refused if matched else accepted
    if not others:
        raise Opaque
    decide(term("among_samples", subject, term("set", *others)), False, method, binding=False)


def _matching(method: str) -> Model:
    def model(result: Any, pattern: re.Pattern[Any], string: Any, pos: Any = 0, *_: Any) -> Any:
        if result is not None:
            run().note("subject", result, string)
        rest = ropes.section(string, plain(pos), len(string)) if plain(pos) else string
        _decide(pattern, method, rest, result is not None)
        return result

    return model


def _pieces(result: list[Any], pattern: re.Pattern[Any], string: Any, *_: Any, **__: Any) -> Any:
    _decide(pattern, "search", string, pattern.search(string) is not None)
    return splitting.pieces_in_place(result, string)


def _substitute(
    result: Any, pattern: re.Pattern[Any], repl: Any, string: Any, count: int = 0
) -> Any:
    value = plain(string)
    matches = list(pattern.finditer(value))[: plain(count) or None]
    _decide(pattern, "search", string, bool(matches))
    if not matches:
        return string
    if callable(repl) or len(matches) > splitting.MAX_PIECES:
        raise Opaque
    pieces, end = [], 0
    for match in matches:
        pieces += [ropes.section(string, end, match.start()), match.expand(plain(repl))]
        end = match.end()
    return ropes.concatenation(result, [*pieces, ropes.section(string, end, len(value))])


def _group(match: re.Match[Any], subject: Any, key: Any, value: Any) -> Any:
    start, stop = match.span(key)
    if start >= 0:
        return ropes.section(subject, start, stop)
    found = ((text, match.re.search(text)) for text in _samples(match.re, "search")[0])
    with_group = [text for text, other in found if other and other.start(key) >= 0]
    if with_group and not ropes.is_inert(subject, "\x00"):
        condition = term("among_samples", subject, term("set", *with_group))
        decide(condition, False, f"group {key}", binding=False)
    return value


def _groups_model(name: str) -> Callable[..., Any]:
    def describe(result: Any, match: re.Match[Any], subject: Any, keys: tuple[Any, ...]) -> Any:
        if name == "groupdict":
            return {key: _group(match, subject, key, value) for key, value in result.items()}
        if name == "group" and len(keys) < 2:
            return _group(match, subject, keys[0] if keys else 0, result)
        pairs = zip(keys, result, strict=True) if name == "group" else enumerate(result, 1)
        return tuple(_group(match, subject, key, value) for key, value in pairs)

    def method(match: re.Match[Any], /, *keys: Any, **keywords: Any) -> Any:
        result = getattr(match, name)(*keys, **keywords)
        subject = Recording.active and Recording.active.recall("subject", match)
        if subject is None:
            return result
        return attempt(f"re.Match.{name}", describe, result, result, match, subject, keys)

    return eager(method)


class SubscriptedMatch:
    def __init__(self, match: re.Match[Any]) -> None:
        self.match = match

    def __getitem__(self, key: Any) -> Any:
        return METHODS[re.Match, "group"](self.match, key)


def _compiling(name: str, before_flags: int) -> Callable[..., Any]:
    """A function of `re` as the method of the same name."""

    def function(*arguments: Any, **keywords: Any) -> Any:
        if len(arguments) < 2:
            return getattr(re, name)(*arguments, **keywords)
        pattern, *rest = arguments
        flags = rest.pop() if len(rest) > before_flags else keywords.pop("flags", 0)
        return METHODS[re.Pattern, name](re.compile(plain(pattern), flags), *rest, **keywords)

    return function


for _name in ("match", "fullmatch", "search"):
    model_method(re.Pattern, _name, _matching(_name))
model_method(re.Pattern, "split", _pieces)
model_method(re.Pattern, "findall", _pieces)
model_method(re.Pattern, "sub", _substitute)
for _name in ("group", "groups", "groupdict"):
    METHODS[re.Match, _name] = _groups_model(_name)
for _name, _count in {
    "match": 1,
    "fullmatch": 1,
    "search": 1,
    "findall": 1,
    "split": 2,
    "sub": 3,
}.items():
    FUNCTIONS[getattr(re, _name)] = _compiling(_name, _count)
