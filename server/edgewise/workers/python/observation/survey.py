"""Chooses the functions to observe, by following dependencies from the property's assertions.

Calls are matched by name against the functions that admitted executions reached. A reached
function that nothing in the analysed source names was called in a way that the analysis cannot
follow, and is observed as a fallback.
"""

from __future__ import annotations

import os
import sys
import types
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from edgewise.workers.python.edges.sites import FunctionSite
from edgewise.workers.python.observation.slices import Slice, has_effects, slice_of
from edgewise.workers.python.observation.spelling import DIALECT, TRAITS
from edgewise.workers.python.observation.subjects import Description, Property
from edgewise.workers.python.observation.syntax import Function, callee_name, is_assertion

if TYPE_CHECKING:
    from edgewise.workers.python.loader import Loader

MAX_DEPTH = 5
MAX_LINES = 400
_CONSTRUCTORS = ("__init__", "__new__", "__post_init__")
_PARSE_WORK, _ANALYSIS_WORK = 20, 70
"""For each line."""
_FALLBACK_NOTE = (
    "Some calls could not be followed from the assertions; "
    "the functions that they reach are observed as a fallback."
)
_FALLBACK_RELEVANCE = (
    "Fallback: it runs during the check, through a call that the dependency analysis "
    "could not follow."
)

_files: dict[str, tuple[list[str], dict[str, object]] | None] = {}
_functions: dict[int, Function | None] = {}


def survey(request: dict[str, Any], loader: Loader) -> dict[str, Any]:
    analysis = _Analysis(request, loader)
    known = set(request["known"])
    subjects: list[dict[str, Any]] = []
    chosen = analysis.focused() if request["focused"] else analysis.everything()
    for function, depth, names, relevance in chosen:
        if function.site["id"] in known or function.is_trivial:
            continue
        if len(subjects) == request["room"]:
            analysis.notes.append("Only the functions nearest to the assertions are observed.")
            break
        subjects.append(analysis.describe(function, depth, names, relevance))
    return {
        "subjects": subjects,
        "dialect": DIALECT,
        "traits": list(TRAITS),
        "notes": list(dict.fromkeys(analysis.notes)),
        "work": analysis.work,
    }


_Choice = tuple[Function, int, set[str] | None, str]


class _Analysis:
    def __init__(self, request: dict[str, Any], loader: Loader) -> None:
        self.notes: list[str] = []
        self.work = 300
        self._loader = loader
        self._sites = [
            site
            for entry in request["reached"]
            if (site := loader.functions.get(entry)) and not site["name"].endswith("<lambda>")
        ]
        self._by_name: dict[str, list[FunctionSite]] = {}
        for site in self._sites:
            *owners, name = site["name"].split(".")
            key = owners[-1] if owners and name in _CONSTRUCTORS else name
            self._by_name.setdefault(key, []).append(site)
        roots = self._roots(request["property"])
        self._properties = {root: Property(root, request["domain"]) for root in roots}

    def focused(self) -> Iterator[_Choice]:
        level = [(root, "") for root in self._properties]
        seen = {root.site["id"] for root in self._properties}
        set_aside: set[int] = set()  # Named in analysed code, though perhaps outside its slice.
        constructors: list[_Choice] = []  # They seldom compute, so they come last.
        for depth in range(MAX_DEPTH + 1):
            following = []
            for function, route in level:
                found = self._slice(function)
                choice = function, depth, found.names, _relevance(function, route)
                if function.name in _CONSTRUCTORS:
                    constructors.append(choice)
                else:
                    yield choice
                for name, line in found.mentions.items():
                    for callee in self._callees(function, name):
                        if callee.site["id"] not in seen:
                            seen.add(callee.site["id"])
                            onward = (
                                f"{route}, which uses" if route else f"Line {line} of the test uses"
                            )
                            following.append((callee, f"{onward} `{callee.site['name']}`"))
                set_aside |= self._named_in(function)
            level = following
        yield from constructors
        analysed = seen - {function.site["id"] for function, _ in level}
        yield from self._fallback(analysed | self._with_callees(set_aside - seen))

    def everything(self) -> Iterator[_Choice]:
        for function in filter(None, map(self._parse, self._sites)):
            yield function, 1, None, "Not analysed: every function that ran is observed."

    def describe(
        self, function: Function, depth: int, names: set[str] | None, relevance: str
    ) -> dict[str, Any]:
        site = function.site
        self.work += _ANALYSIS_WORK * _length(site)
        description = Description(function, names, self._properties.get(function))
        contexts = [
            known.context(call, function)
            for root, known in self._properties.items()
            for call in known.reading.calls
            if function in self._callees(root, callee_name(call.node))
        ]
        constants = self._loader.constants(site["id"])[0]
        return {
            "id": site["id"],
            "name": site["name"],
            "line": site["line"],
            "depth": depth,
            "relevance": relevance,
            "points": description.points(
                contexts, lambda name: bool(self._matches(function, name))
            ),
            "guards": description.guards(),
            "constants": [n for n in constants if type(n) is int and abs(n) < 2**53],
        }

    def _fallback(self, settled: set[int]) -> Iterator[_Choice]:
        for site in self._sites:
            if site["id"] not in settled and (function := self._parse(site)):
                self.notes.append(_FALLBACK_NOTE)
                yield function, MAX_DEPTH, None, _FALLBACK_RELEVANCE

    def _with_callees(self, entries: set[int]) -> set[int]:
        pending = sorted(entries)
        for entry in pending:
            if function := self._parse(self._loader.functions[entry]):
                pending += sorted(self._named_in(function).difference(pending))
        return set(pending)

    def _roots(self, location: dict[str, Any] | None) -> list[Function]:
        """The test; or, where it is not one function, those of its file that assert."""
        nearby = [site for site in self._sites if location and site["path"] == location["path"]]
        exact = [site for site in nearby if location and site["line"] == location["line"]]
        functions = filter(None, map(self._parse, exact or nearby))
        return [item for item in functions if exact or any(map(is_assertion, item.nodes))]

    def _slice(self, function: Function) -> Slice:
        def acts(name: str) -> bool | None:
            callees = self._callees(function, name)
            return any(map(has_effects, callees)) if callees else None

        self.work += _PARSE_WORK * _length(function.site)
        return slice_of(function, function in self._properties, acts)

    def _named_in(self, function: Function) -> set[int]:
        names = {getattr(node, "id", None) or getattr(node, "attr", "") for node in function.nodes}
        return {site["id"] for name in names for site in self._matches(function, name)}

    def _callees(self, caller: Function, name: str) -> list[Function]:
        return list(filter(None, map(self._parse, self._matches(caller, name))))

    def _matches(self, caller: Function, name: str) -> list[FunctionSite]:
        if name in caller.parameters:
            return []
        target = caller.namespace.get(name)
        if type(target) in (types.FunctionType, type):
            name = getattr(target, "__name__", name)  # It may be imported under another name.
        return self._by_name.get(name, [])

    def _parse(self, site: FunctionSite) -> Function | None:
        if site["id"] not in _functions:
            _functions[site["id"]] = None
            file = self._file(site["path"])
            if file and _length(site) <= MAX_LINES:
                self.work += _PARSE_WORK * _length(site)
                try:
                    _functions[site["id"]] = Function(site, *file)
                except (SyntaxError, IndexError):
                    return None
        return _functions[site["id"]]

    def _file(self, path: str) -> tuple[list[str], dict[str, object]] | None:
        if path not in _files:
            _files[path] = None
            self.work += 1500
            name = os.path.basename(path)
            for module in list(sys.modules.values()):
                namespace = vars(module) if type(module) is types.ModuleType else {}
                file = namespace.get("__file__")
                if str(file).endswith(name) and self._loader.relative(str(file)) == path:
                    _files[path] = self._loader.source(str(file)).split("\n"), namespace
                    break
        return _files[path]


def _length(site: FunctionSite) -> int:
    return site["last_line"] - site["line"] + 1


def _relevance(function: Function, route: str) -> str:
    if not route:
        return f"The assertions of `{function.site['name']}` depend on these values."
    return f"{route}, on the way to an assertion."
