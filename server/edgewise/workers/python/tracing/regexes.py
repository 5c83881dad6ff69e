"""Models of `re`: the solver matches the same pattern, and groups are cuts of the subject."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from typing import Any
from zlib import crc32

from edgewise.workers.python.tracing import ropes
from edgewise.workers.python.tracing.known_texts import digit_groups
from edgewise.workers.python.tracing.recording import Opaque, Recording, Term
from edgewise.workers.python.tracing.shadows import (
    FUNCTIONS,
    METHODS,
    Model,
    attempt,
    decide,
    eager,
    is_live,
    model_method,
    operand,
    plain,
    require,
    run,
    shadow,
    term,
)
from edgewise.workers.python.tracing.splitting import MAX_PIECES

FLAGS = {re.IGNORECASE: "i", re.MULTILINE: "m", re.DOTALL: "s", re.VERBOSE: "x"}
ANCHORS = {"search": "{}", "match": r"\A(?:{})", "fullmatch": r"\A(?:{})\Z"}
_INLINE_FLAGS = re.compile(r"\A\s*(?:\(\?[aiLmsux]+\))+")


@lru_cache(maxsize=1024)
def _source(pattern: re.Pattern[Any], method: str) -> tuple[str, str]:
    """A pattern whose search does what the method does, and a name for it."""
    source = pattern.pattern
    source = _INLINE_FLAGS.sub("", source if isinstance(source, str) else source.decode("latin-1"))
    flags = "".join(letter for flag, letter in FLAGS.items() if pattern.flags & flag)
    whole = f"(?{flags})" * bool(flags) + ANCHORS[method].format(source + "\n" * ("x" in flags))
    return whole, f"{method} {crc32(ascii(whole).encode()):08x}"


@dataclass
class Search:
    """One attempt to match. A template in which only numbers vary is taken to match as it does."""

    subject: Any
    operands: tuple[Term, ...] | None

    @classmethod
    def decided(
        cls,
        found: Any,
        pattern: re.Pattern[Any],
        method: str,
        subject: Any,
        start: Any = 0,
        required: bool = False,
    ) -> Search:
        search = cls(subject, None)
        if not ropes.is_inert(subject, "\x00"):
            source, name = _source(pattern, method)
            if method != "search" and plain(start):
                search.operands = ropes.cut(subject, start), operand(source), operand(0)
            else:
                search.operands = operand(subject), operand(source), operand(start)
            record = require if required else decide
            record(term("matches", *search.operands), found is not None, name)
        if found is not None:
            run().note("search", found, search)
        return search

    def edge(self, mark: int) -> Term:
        return term("match_edge", *self.operands or (), mark)

    def group(self, match: re.Match[Any], key: Any, missing: Any = None) -> Any:
        start, stop = match.span(key)
        if self.operands is None:
            return missing if start < 0 else ropes.section(self.subject, start, stop)
        number = match.re.groupindex[key] if isinstance(key, str) else plain(key)
        if start < 0:
            decide(term("eq", self.edge(2 * number), -1), True, f"group {key}", binding=False)
            return missing
        edges = self.edge(2 * number), self.edge(2 * number + 1)
        piece = ropes.cut(self.operands[0], *edges)
        if number in digit_groups(match.re):
            run().digits.add(piece)
        return shadow(plain(self.subject)[start:stop], piece)


def _matching(method: str) -> Model:
    def model(
        result: Any, pattern: re.Pattern[Any], string: Any, pos: Any = 0, endpos: Any = None
    ) -> Any:
        Search.decided(result, pattern, method, string if endpos is None else string[:endpos], pos)
        return result

    return model


def _in_turn(
    matches: Iterator[re.Match[Any]], pattern: re.Pattern[Any], string: Any, start: Any = 0
) -> Iterator[re.Match[Any]]:
    """Decides on each match as it is taken, and then that there are no more."""

    def decided(match: re.Match[Any] | None) -> Any:
        search = Search.decided(match, pattern, "search", string, start)
        if match is None or search.operands is None:
            return 0
        return search.edge(1) if match[0] else term("add", search.edge(1), 1)

    for count, match in enumerate(matches):
        if count < MAX_PIECES and is_live(string):
            start = attempt("re.finditer", decided, 0, match)
        else:
            string = plain(string)
        yield match
    if is_live(string):
        attempt("re.finditer", decided, None, None)


def _iterator(result: Any, pattern: re.Pattern[Any], string: Any, pos: Any = 0) -> Any:
    return _in_turn(result, pattern, string, pos)


def _with_gaps(pattern: re.Pattern[Any], string: Any, most: int) -> Iterator[Any]:
    """What stands before the first match, that match, what stands after it, and so on."""
    value = plain(string)
    matches = _in_turn(pattern.finditer(value), pattern, string)
    end, edge = 0, None

    def gap(stop: int, stop_edge: Term | None) -> Any:
        if edge is None and stop_edge is None:
            return ropes.section(string, end, stop)
        return shadow(value[end:stop], ropes.cut(string, edge, stop_edge))

    for match in islice(matches, most or None):
        if (search := run().recall("search", match)) is None:
            raise Opaque
        yield gap(match.start(), search.operands and search.edge(0))
        yield match
        end, edge = match.end(), search.operands and search.edge(1)
    yield gap(len(value), None)


def _groups(match: re.Match[Any], missing: Any = None) -> tuple[Any, ...]:
    search = run().recall("search", match)
    return tuple(search.group(match, key, missing) for key in range(1, match.re.groups + 1))


def _split(result: list[Any], pattern: re.Pattern[Any], string: Any, maxsplit: int = 0) -> Any:
    parts = _with_gaps(pattern, string, plain(maxsplit))
    return [p for part in parts for p in (_groups(part) if type(part) is re.Match else [part])]


def _find_all(result: list[Any], pattern: re.Pattern[Any], string: Any) -> Any:
    found = []
    for match in _in_turn(pattern.finditer(plain(string)), pattern, string):
        groups = _groups(match, plain(string)[:0]) or (METHODS[re.Match, "group"](match),)
        found.append(groups if len(groups) > 1 else groups[0])
    return found


def _substitute(pattern: re.Pattern[Any], repl: Any, string: Any, count: Any = 0) -> Any:
    """A function that replaces is called once for each match, with one whose groups are known."""

    def find() -> list[Any]:
        return list(_with_gaps(pattern, string, plain(count)))

    parts = attempt("re.sub", find, None) if is_live(string) else None
    if parts is None:
        return pattern.sub(repl if callable(repl) else plain(repl), plain(string), count)
    matches, pieces = iter(parts[1::2]), list(parts[::2])
    written: list[Any] = []

    def replace(_: re.Match[Any]) -> Any:
        match = next(matches)
        written.append(repl(match) if callable(repl) else match.expand(plain(repl)))
        return written[-1]

    result = pattern.sub(replace, plain(string), count)
    pieces = [pieces[0], *chain.from_iterable(zip(written, pieces[1:], strict=True))]
    return attempt("re.sub", ropes.concatenation, result, plain(result), pieces)


def _groups_model(name: str) -> Callable[..., Any]:
    def describe(result: Any, match: re.Match[Any], search: Search, keys: tuple[Any, ...]) -> Any:
        if name == "groupdict":
            return {key: search.group(match, key, value) for key, value in result.items()}
        if name == "group" and len(keys) < 2:
            return search.group(match, keys[0] if keys else 0)
        pairs = zip(keys, result, strict=True) if name == "group" else enumerate(result, 1)
        return tuple(search.group(match, key, value) for key, value in pairs)

    def method(match: re.Match[Any], /, *keys: Any, **keywords: Any) -> Any:
        result = getattr(match, name)(*keys, **keywords)
        search = Recording.active and Recording.active.recall("search", match)
        if search is None:
            return result
        return attempt(f"re.Match.{name}", describe, result, result, match, search, keys)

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


for _name in ANCHORS:
    model_method(re.Pattern, _name, _matching(_name))
model_method(re.Pattern, "split", _split)
model_method(re.Pattern, "findall", _find_all)
model_method(re.Pattern, "finditer", _iterator)
METHODS[re.Pattern, "sub"] = _substitute
for _name in ("group", "groups", "groupdict"):
    METHODS[re.Match, _name] = _groups_model(_name)
for _name, _count in {
    **dict.fromkeys((*ANCHORS, "findall", "finditer"), 1),
    "split": 2,
    "sub": 3,
}.items():
    FUNCTIONS[getattr(re, _name)] = _compiling(_name, _count)
