"""Chooses the functions to observe, by following dependencies from the property's assertions.

Calls are matched by name against the functions that admitted executions reached. A reached
function that nothing in the analysed source names was called in a way that the analysis cannot
follow, and is observed as a fallback.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import NamedTuple

from edgewise.inference.messages import Subject, Survey
from edgewise.inference.outlines import Outline
from edgewise.inference.slices import Slice, has_effects, slice_of
from edgewise.inference.subjects import Description, Property
from edgewise.runtimes.protocol import FunctionSite, Span

MAX_DEPTH = 5
MAX_LINES = 400
_SLICE_WORK, _ANALYSIS_WORK = 20, 70
"""For each line."""
_FALLBACK_NOTE = (
    "Some calls could not be followed from the assertions; "
    "the functions that they reach are observed as a fallback."
)
_FALLBACK_RELEVANCE = (
    "Fallback: it runs during the check, through a call that the dependency analysis "
    "could not follow."
)


class _Function(NamedTuple):
    id: int
    outline: Outline


class _Choice(NamedTuple):
    function: _Function
    depth: int
    names: set[str] | None
    relevance: str


class Surveyor:
    def __init__(
        self,
        survey: Survey,
        sites: Mapping[int, FunctionSite],
        outline_of: Callable[[int], Outline | None],
    ) -> None:
        self.notes: list[str] = []
        self.work = 0
        self._survey = survey
        self._sites = sites
        self._outline_of = outline_of
        self._by_name: dict[str, list[int]] = {}
        for entry, name in survey.names.items():
            self._by_name.setdefault(name, []).append(entry)
        self._properties = {root: Property(root.outline) for root in self._read(survey.roots)}

    def choose(self, known: Collection[int], room: int, focused: bool) -> list[Subject]:
        subjects: list[Subject] = []
        for choice in self._focused() if focused else self._everything():
            if choice.function.id in known or choice.function.outline.is_trivial:
                continue
            if len(subjects) == room:
                self.notes.append("Only the functions nearest to the assertions are observed.")
                break
            subjects.append(self._describe(choice))
        return subjects

    def _focused(self) -> Iterator[_Choice]:
        level = [(root, "") for root in self._properties]
        seen = {root.id for root in self._properties}
        set_aside: set[int] = set()  # Named in analysed code, though perhaps outside its slice.
        constructors: list[_Choice] = []  # They seldom compute, so they come last.
        for depth in range(MAX_DEPTH + 1):
            following = []
            for function, route in level:
                found = self._slice(function)
                choice = _Choice(function, depth, found.names, self._relevance(function, route))
                if function.id in self._survey.constructors:
                    constructors.append(choice)
                else:
                    yield choice
                for name, line in found.mentions.items():
                    for callee in self._read(self._matches(function, name)):
                        if callee.id not in seen:
                            seen.add(callee.id)
                            onward = (
                                f"{route}, which uses" if route else f"Line {line} of the test uses"
                            )
                            following.append((callee, f"{onward} `{self._sites[callee.id].name}`"))
                set_aside |= self._named_in(function)
            level = following
        yield from constructors
        analysed = seen - {function.id for function, _ in level}
        settled = analysed | self._with_callees(set_aside - seen)
        for function in self._read([each for each in self._survey.names if each not in settled]):
            self.notes.append(_FALLBACK_NOTE)
            yield _Choice(function, MAX_DEPTH, None, _FALLBACK_RELEVANCE)

    def _everything(self) -> Iterator[_Choice]:
        for function in self._read(list(self._survey.names)):
            yield _Choice(function, 1, None, "Not analysed: every function that ran is observed.")

    def _describe(self, choice: _Choice) -> Subject:
        function = choice.function
        site = self._sites[function.id]
        self.work += _ANALYSIS_WORK * _length(site)
        name = Span(**{key: getattr(site, key) for key in Span.model_fields})
        description = Description(
            function.outline, name, choice.names, self._properties.get(function)
        )
        contexts = [
            known.context(call, function.outline)
            for root, known in self._properties.items()
            for call in known.reading.calls
            if function.id in self._matches(root, call.callee)
        ]
        return Subject(
            id=site.id,
            name=site.name,
            line=site.line,
            depth=choice.depth,
            relevance=choice.relevance,
            points=description.points(contexts, lambda name: bool(self._matches(function, name))),
            guards=description.guards(),
            constants=function.outline.constants,
        )

    def _with_callees(self, entries: set[int]) -> set[int]:
        pending = sorted(entries)
        for function in self._read(pending):
            pending += sorted(self._named_in(function).difference(pending))
        return set(pending)

    def _slice(self, function: _Function) -> Slice:
        def acts(name: str) -> bool | None:
            callees = list(self._read(self._matches(function, name)))
            return any(has_effects(each.outline) for each in callees) if callees else None

        self.work += _SLICE_WORK * _length(self._sites[function.id])
        return slice_of(function.outline, function in self._properties, acts)

    def _named_in(self, function: _Function) -> set[int]:
        names = {node.mention for node in function.outline.expressions}
        return {entry for name in names for entry in self._matches(function, name)}

    def _matches(self, caller: _Function, name: str) -> list[int]:
        if not name or name in caller.outline.parameters:
            return []
        return self._by_name.get(caller.outline.aliases.get(name, name), [])

    def _read(self, entries: list[int]) -> Iterator[_Function]:
        for entry in entries:
            if _length(self._sites[entry]) <= MAX_LINES and (outline := self._outline_of(entry)):
                yield _Function(entry, outline)

    def _relevance(self, function: _Function, route: str) -> str:
        if not route:
            return f"The assertions of `{self._sites[function.id].name}` depend on these values."
        return f"{route}, on the way to an assertion."


def _length(site: FunctionSite) -> int:
    return site.last_line - site.line + 1
