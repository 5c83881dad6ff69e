"""Exact source for a set of arguments, with their aliases and the user's own classes."""

import inspect
from collections import Counter
from collections.abc import Callable
from typing import Any

from edgewise.workers.python.literals.names import Names, NoSource
from edgewise.workers.python.literals.reprs import from_repr
from edgewise.workers.python.literals.sameness import has_identity
from edgewise.workers.python.literals.values import Writer

Calls = dict[int, tuple[Any, Callable[..., Any], Any, Any]]
"""By an object's ID: the object, and the function, arguments and keywords that made it."""

WAYS = ("fields", "call", "repr")
_LONGEST = 200_000
_BUILT_IN_BASES = (int, float, str, bytes, list, tuple, dict, set, frozenset)


class ExactWriter(Writer):
    def __init__(self, names: Names, calls: Calls, ways: tuple[str, ...]) -> None:
        self.had_choice = False
        """Whether another order of the ways to write an object might give other text."""
        self._names = names
        self._calls = calls
        self._ways = ways
        self._open: set[int] = set()
        self._met: list[object] = []  # Keeps temporary objects alive, and so their IDs distinct.
        self._uses: Counter[int] = Counter()
        self._shared: set[int] = set()
        self._texts: dict[int, str] = {}
        self._bindings: dict[str, str] = {}

    def arguments(self, arguments: dict[str, Any]) -> str:
        text = self.keywords(arguments)
        self._shared = {identity for identity, uses in self._uses.items() if uses > 1}
        if self._shared:
            self._texts.clear()
            text = self.write(dict(arguments))
            # Unlike `:=`, a lambda leaves no name behind in the test's module or class.
            for name, value in reversed(self._bindings.items()):
                text = f"(lambda {name}: {text})({value})"
            text = f"**{text}"
        return _bounded(text)

    def spell(self, value: Any) -> str:
        return self._names.spell(value)

    def write(self, value: Any) -> str:
        identity = id(value)
        if identity in self._open:
            raise NoSource(f"A `{type(value).__name__}` in the input contains itself.")
        if identity in self._texts:
            self._uses[identity] += 1
            return self._texts[identity]
        if type(value) in (str, bytes, list, tuple) and len(value) > _LONGEST:
            raise _too_long()
        self._open.add(identity)
        try:
            text = self.standard(value)
            if text is None and (name := self._name(value)):
                return name
            text = _bounded(text or self._object(value))
        finally:
            self._open.remove(identity)
        if has_identity(value):
            if identity in self._shared:
                name = self._names.fresh("shared", self._bindings)
                self._bindings[name], text = text, name
            self._met.append(value)
            self._uses[identity] += 1
            self._texts[identity] = text
        return text

    def _name(self, value: Any) -> str | None:
        if isinstance(value, type) or inspect.isroutine(value):
            return self.spell(value)
        return self._names.known(value)

    def _object(self, value: Any) -> str:
        kind = type(value)
        if str(kind.__module__).startswith("hypothesis."):
            raise NoSource(f"`{kind.__name__}` draws its values while the test runs.")
        self.had_choice = True
        ways = {"fields": self._from_fields, "call": self._from_call, "repr": self._from_repr}
        refusals = []
        for way in self._ways:
            try:
                if text := ways[way](value):
                    return text
            except NoSource as refusal:
                refusals.append(refusal)
        raise refusals[0]

    def _from_fields(self, value: Any) -> str | None:
        """Pass each parameter of the constructor the attribute of the same name."""
        kind = type(value)
        base = next((base for base in _BUILT_IN_BASES if isinstance(value, base)), None)
        if base and not hasattr(kind, "_fields"):
            return self.call(kind, str.__str__(value) if base is str else base(value))
        arguments, keywords = [], {}
        try:
            for name, parameter in inspect.signature(kind).parameters.items():
                attribute = next((a for a in (name, f"_{name}") if hasattr(value, a)), None)
                if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
                    return None
                if attribute is None:
                    if parameter.default is parameter.empty:
                        return None
                elif parameter.kind is parameter.POSITIONAL_ONLY:
                    arguments.append(getattr(value, attribute))
                else:
                    keywords[name] = getattr(value, attribute)
        except Exception:  # The class has no signature, or one of its properties raised.
            return None
        return self.call(kind, *arguments, **keywords)

    def _from_call(self, value: Any) -> str | None:
        made, function, arguments, keywords = self._calls.get(id(value), (None, None, (), {}))
        return self.call(function, *arguments, **keywords) if made is value else None

    def _from_repr(self, value: Any) -> str:
        return from_repr(value, self)


def _bounded(text: str) -> str:
    if len(text) > _LONGEST:
        raise _too_long()
    return text


def _too_long() -> NoSource:
    return NoSource(f"The input's source would be longer than {_LONGEST:,} characters.")
