"""Filling the dictionary from the code that has run: its literals, patterns and tables."""

from __future__ import annotations

import itertools
import json
import re
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import BuiltinMethodType, GetSetDescriptorType, MemberDescriptorType, ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from edgewise.workers.python.generation.dictionary import Dictionary, Entry
    from edgewise.workers.python.loader import Loader

# At import, before a fixture can fake the file system.
_SHAPES = json.loads((Path(__file__).parents[2] / "shapes.json").read_bytes())
COMMON_SHAPES = [*" ".join(_SHAPES["words"].values()).split(" "), *_SHAPES["patterns"].values()]
_NAME = re.compile(r"[^\W\d]\w*")
_CLASS_VARS = vars(type)["__dict__"].__get__
_MOST_NEAR_A_FUNCTION = 150
_MOST_IN_A_MODULE = 1500
_MOST_OF_A_TABLE = 100
_LONGEST_COMPUTED_TEXT = 4
"""Longer text is taken only if the file spells it out, since it could be a secret."""


class Harvest:
    def __init__(self, loader: Loader, dictionary: Dictionary) -> None:
        self._loader = loader
        self._dictionary = dictionary
        self._functions: set[int] = set()
        self._files: dict[str, _File] = {}
        self._modules: dict[str, ModuleType] = {}
        """Those under test, by name."""
        self._find_modules()

    def add(self, probes: Iterable[int]) -> None:
        for entry in map(self._loader.owner.get, probes):
            if entry is not None and entry not in self._functions:
                self._functions.add(entry)
                self._add_function(entry)

    def _add_function(self, entry: int) -> None:
        dictionary, site = self._dictionary, self._loader.functions[entry]
        own, of_module = self._loader.constants(entry)
        if site["path"] not in self._files:
            file = self._files[site["path"]] = self._open(site["path"], of_module)
            dictionary.add(dictionary.modules, [*file.patterns(), *of_module])
        named = self._files[site["path"]].named_in(site["line"], site["last_line"])
        dictionary.add_function(entry, [*own, *named])

    def _find_modules(self) -> None:
        for name, module in list(sys.modules.items()):
            origin = vars(module).get("__file__") if type(module) is ModuleType else None
            if isinstance(origin, str) and self._loader.has_loaded(origin):
                self._modules[name] = module
        self._sources_seen = len(self._loader.sources)

    def _open(self, path: str, literals: Iterable[Entry]) -> _File:
        loader, name = self._loader, path.rpartition("/")[2]
        if self._sources_seen != len(loader.sources):
            self._find_modules()
        for namespace in map(vars, self._modules.values()):
            origin = namespace.get("__file__", "")
            if origin.endswith(name) and loader.relative(origin) == path:
                return _File(namespace, loader.source(origin), literals, self._modules)
        return _File({}, "", literals, self._modules)


class _File:
    """Reads what a module holds, without running any of its code."""

    def __init__(
        self,
        namespace: dict[str, Any],
        text: str,
        literals: Iterable[Entry],
        modules: dict[str, ModuleType],
    ) -> None:
        self._lines = text.split("\n")
        self._compiles = "compile" in text
        self._literals = {(type(each), each) for each in literals}
        self._modules = modules
        own = {name: value for name, value in namespace.items() if not name.startswith("__")}
        self._roots = list(own.values())
        self._scopes = [own, *filter(None, map(self._attributes, self._roots))]

    def patterns(self) -> list[re.Pattern[Any]]:
        """They are often put together from parts, so that no literal holds them."""
        held = self._held(self._roots, _MOST_IN_A_MODULE) if self._compiles else ()
        return [each for each in held if isinstance(each, re.Pattern)]

    def named_in(self, first_line: int, last_line: int) -> Iterator[Entry]:
        names = dict.fromkeys(_NAME.findall(" ".join(self._lines[first_line - 1 : last_line])))
        roots = [scope[name] for scope in self._scopes for name in names if name in scope]
        tables = [each for each in roots if self._attributes(each) is None]
        return self._held(tables, _MOST_NEAR_A_FUNCTION)

    def _held(self, roots: list[Any], most: int) -> Iterator[Entry]:
        pending = deque(roots)
        seen: set[int] = set()
        while pending and len(seen) < most:
            value = pending.popleft()
            if id(value) in seen:
                continue
            seen.add(id(value))
            kind = type(value)
            if kind is re.Pattern:
                yield value
            elif kind in (str, bytes, int, float):
                is_short = kind in (str, bytes) and len(value) <= _LONGEST_COMPUTED_TEXT
                if is_short or (kind, value) in self._literals:
                    yield value
            else:
                pending.extend(itertools.islice(self._parts(value), _MOST_OF_A_TABLE))

    def _parts(self, value: Any) -> Iterable[Any]:
        kind = type(value)
        if issubclass(kind, dict):
            return itertools.chain.from_iterable(dict.items(value))
        if kind in (list, tuple):
            return value  # type: ignore[no-any-return]
        if kind in (set, frozenset):
            # Only the hashes of these repeat from one process to the next.
            return (each for each in value if type(each) in (str, bytes, int))
        if kind is BuiltinMethodType:
            return [value.__self__] if type(value.__self__) is re.Pattern else []
        return () if kind is ModuleType else (self._attributes(value) or {}).values()

    def _attributes(self, value: Any) -> dict[str, Any] | None:
        """Of a module, class or object of the code under test."""
        kind = type(value)
        if kind is ModuleType:
            owners = [value] if vars(value).get("__name__") in self._modules else []
        else:
            classes = type.mro(value) if issubclass(kind, type) else [kind]
            owners = [each for each in classes if _vars(each).get("__module__") in self._modules]
            owners = owners and (owners if issubclass(kind, type) else [value])
        if not owners:
            return None
        items = (item for owner in reversed(owners) for item in _vars(owner).items())
        return {name: each for name, each in items if not str(name).startswith("__")}


def _vars(value: Any) -> Any:
    """A class may compute its objects' `__dict__`, as proxies do."""
    if issubclass(type(value), type):
        return _CLASS_VARS(value)
    readers = (_CLASS_VARS(each).get("__dict__") for each in type.mro(type(value)))
    reader: Any = next(filter(None, readers), None)
    is_builtin = type(reader) in (GetSetDescriptorType, MemberDescriptorType)
    return reader.__get__(value) if is_builtin else {}
