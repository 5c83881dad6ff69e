"""Draws as FastData does, and puts a shadow on what each basic strategy returns.

The choices themselves stay plain, and so does everything that a basic strategy sees.
"""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from decimal import Decimal
from functools import cache
from itertools import pairwise
from random import Random
from typing import Any

from hypothesis.errors import StopTest
from hypothesis.strategies._internal.collections import ListStrategy, UniqueListStrategy
from hypothesis.strategies._internal.lazy import LazyStrategy, unwrap_strategies
from hypothesis.strategies._internal.utils import clear_strategy_cache

from edgewise.choices import encode_choice, encode_choices
from edgewise.workers.python.adapter.fast_data import FastData, Limit
from edgewise.workers.python.generation.generator import Generator
from edgewise.workers.python.tracing import dates, decimals
from edgewise.workers.python.tracing.calls import CONTAINERS, model_of, prepare
from edgewise.workers.python.tracing.containers import MAX_TABLE, note_length
from edgewise.workers.python.tracing.operations import KNOWN
from edgewise.workers.python.tracing.recording import Recording, Term
from edgewise.workers.python.tracing.shadows import attempt, is_live, plain, real_type, shadow, term
from edgewise.workers.python.tracing.standard_library import follow

BASIC = {
    "IntegersStrategy",
    "FloatStrategy",
    "TextStrategy",
    "OneCharStringStrategy",
    "BytesStrategy",
}
MOMENTS = {"DateStrategy", "DatetimeStrategy", "TimeStrategy", "TimedeltaStrategy"}
NATURAL_LIMITS = dates.CALENDAR | dates.CLOCK | {"seconds": (0, 86399), "microseconds": (0, 999999)}
MAX_VARIABLES = 400
SPARE_ITEMS = 8
UNASKED_LENGTHS = 3
TEXT_NOTE = "z3 tries one length at a time"
SHAPE_NOTE = "its shape stays as drawn, except for lengths that the code asks for"


def _encoded(bound: Any) -> str | None:
    return None if bound is None else encode_choice(bound)


def _describe(limit: Limit, position: int) -> dict[str, Any]:
    kind, *rest = limit
    described: dict[str, Any] = {"kind": kind, "position": position}
    if kind == "string":
        described["alphabet"] = rest.pop(0).intervals
    if kind == "float":
        rest[:2] = map(float, rest[:2])
        described.update(allow_nan=rest[2], smallest=_encoded(float(rest[3])))
    if kind != "boolean":
        described.update(low=_encoded(rest[0]), high=_encoded(rest[1]))
    return described


def _with_plain_arguments(draw: Callable[..., Any]) -> Callable[..., Any]:
    def method(self: Any, *arguments: Any, **keywords: Any) -> Any:
        return draw(self, *map(plain, arguments), **{k: plain(v) for k, v in keywords.items()})

    return method


class ShadowData(FastData):
    draw_integer = _with_plain_arguments(FastData.draw_integer)
    draw_float = _with_plain_arguments(FastData.draw_float)
    draw_string = _with_plain_arguments(FastData.draw_string)
    draw_bytes = _with_plain_arguments(FastData.draw_bytes)
    draw_boolean = _with_plain_arguments(FastData.draw_boolean)

    def __init__(self, prefix: Sequence[Any], generator: Generator, recording: Recording) -> None:
        super().__init__(prefix, generator)
        self.recording = recording
        self.fits: list[tuple[str, str]] = []
        """For each outermost draw, how well it is modelled, and a note."""
        self._nested: list[tuple[range, Any]] = []
        """The choices and value of each draw made directly by the strategy now drawing."""
        self._shadowed: set[int] = set()
        self._growable: list[tuple[dict[str, Any], Any]] = []
        self._lengths: list[Callable[[], Term]] = []
        self._last_collection: Any = None
        self._last_integer: tuple[int | None, Any] = (None, 0)
        self._filtered = False
        # A cached strategy would keep the bounds that an earlier run's shadows gave it.
        clear_strategy_cache()

    @property
    def blind(self) -> bool:
        """Whether the run can depend on the input in ways that no term shows."""
        return any(
            limit[0] == "boolean" or (limit[0] != "forced" and position not in self._shadowed)
            for position, limit in enumerate(self.limits)
        )

    def draw(self, strategy: Any, label: int | None = None, observe_as: object = None) -> Any:
        if self.around_late_draw is not None:
            return self.around_late_draw(self, strategy)
        recording, start = self.recording, len(self.values)
        inside, losses = recording.generating, len(recording.losses)
        siblings, self._nested = self._nested, []
        recording.generating = True
        try:
            value = super().draw(strategy)
            if len(recording.variables) < MAX_VARIABLES:
                value = attempt("a generator", self._shadow, value, value, strategy, start)
            else:
                recording.truncated = True
        finally:
            recording.generating = inside
            self._nested = siblings
        siblings.append((range(start, len(self.values)), value))
        if not inside:
            self.fits.append(self._fit(start, list(recording.losses)[losses:]))
        return value

    def _prepare(self, strategy: Any) -> Any:
        prepared = super()._prepare(strategy)
        # A class that is about to be built from shadows needs its hooks first.
        follow(getattr(unwrap_strategies(strategy), "target", None))
        return prepared

    def _fit(self, start: int, losses: list[tuple[str, str]]) -> tuple[str, str]:
        filtered, self._filtered = self._filtered, False
        collection, self._last_collection = self._last_collection, None
        free = [p for p in range(start, len(self.values)) if self.limits[p][0] != "forced"]
        shadowed = [position for position in free if position in self._shadowed]
        if losses:
            note = f"{losses[0][0]} runs concretely"
            return "wider" if filtered and shadowed else "unsupported", note
        if free and not shadowed and collection is None:
            return "unsupported", "no value that it drew has a model"
        if len(shadowed) < len(free):
            return "narrower", SHAPE_NOTE
        if any(self.limits[position][0] in ("string", "bytes") for position in free):
            return "narrower", TEXT_NOTE
        return "exact", ""

    def _variable(self, position: int, limit: Limit | None = None) -> Term:
        self._shadowed.add(position)
        return self.recording.variable(_describe(limit or self.limits[position], position))

    def _shadow(self, value: Any, given: Any, start: int) -> Any:
        strategy = unwrap_strategies(given)
        name = type(strategy).__name__
        single = len(self.values) == start + 1 and self.limits[start][0] != "forced"
        self._filtered |= name == "FilteredStrategy"
        if name in BASIC and single and self.values[start] is value:
            value = self._shadow_basic(value, given, start)
            if name == "IntegersStrategy":
                self._last_integer = (start, value)
            return value
        if name == "BooleansStrategy" and single:
            self.recording.add(
                f"input:{start}:0 boolean", "branch", self._variable(start), value, True
            )
        elif name == "SampledFromStrategy" and single:
            return self._shadow_sample(value, strategy.elements, start)
        elif name in MOMENTS:
            return self._shadow_moment(value, strategy)
        elif isinstance(strategy, ListStrategy) and type(value) is list:
            self._note_length(value, strategy, start)
        elif isinstance(value, CONTAINERS):
            self._pass_length_on(value, start)
        elif type(value) is Decimal and (scaled := self._shadow_decimal(value)) is not None:
            return scaled
        elif (remade := self._remake(value, strategy)) is not None:
            return remade
        elif self._swallowed(value, start):
            label = f"st.{given.function.__name__}" if isinstance(given, LazyStrategy) else name
            self.recording.lose(label)
        return value

    def _swallowed(self, value: Any, start: int) -> bool:
        package = type(value).__module__.partition(".")[0]
        if package not in sys.stdlib_module_names or type(value) is bool or is_live(value):
            return False
        drawn = range(start, len(self.values))
        if any(each is value for _, each in self._nested) or follow(type(value)):
            return False
        return not self._shadowed.isdisjoint(drawn) if package == "builtins" else bool(drawn)

    def _remake(self, value: Any, strategy: Any) -> Any:
        """Repeats, with its model, a built-in call that Hypothesis made without one."""
        drawn = [each for _, each in self._nested]
        name, keywords = type(strategy).__name__, {}
        if name == "MappedStrategy":
            function, arguments = strategy.pack, drawn[-1:]
        elif name == "BuildsStrategy":
            function, arguments = strategy.target, drawn[: len(strategy.args)]
            keywords = dict(zip(strategy.kwargs, drawn[len(arguments) :], strict=True))
        else:
            return None
        # Any other object could run the user's code a second time.
        items = (
            item for each in drawn for item in (each if type(each) in (list, tuple) else [each])
        )
        simple = all(real_type(item) in KNOWN for item in items)
        if is_live(value) or not simple or model_of(function)[0] is None:
            return None
        remade = prepare(function, *arguments, **keywords)()
        return remade if is_live(remade) and plain(remade) == value else None

    def _shadow_basic(self, value: Any, given: Any, position: int) -> Any:
        limit = self.limits[position]
        if limit[0] != "integer" or not isinstance(given, LazyStrategy):
            return shadow(value, self._variable(position))
        # Bounds that earlier draws gave move with those draws.
        named = dict(zip(("min_value", "max_value"), given._LazyStrategy__args, strict=False))  # type: ignore[attr-defined]
        named.update(given._LazyStrategy__kwargs)  # type: ignore[attr-defined]
        low, high = named.get("min_value"), named.get("max_value")
        moves = [
            is_live(b) and plain(b) == drawn for b, drawn in ((low, limit[1]), (high, limit[2]))
        ]
        fixed = [None if moving else drawn for moving, drawn in zip(moves, limit[1:], strict=True)]
        variable = self._variable(position, ("integer", *fixed))
        if moves[0]:
            self.recording.domain.append(term("le", low, variable))
        if moves[1]:
            self.recording.domain.append(term("le", variable, high))
        return shadow(value, variable)

    def _shadow_decimal(self, value: Decimal) -> Any:
        """With a fixed number of places, it is the integer just drawn, scaled."""
        position, number = self._last_integer
        if position != len(self.values) - 1 or not value.is_finite():
            return None
        scale = 10 ** max(0, -int(value.as_tuple().exponent))
        top, bottom = value.as_integer_ratio()
        fits = top * scale == plain(number) * bottom
        return decimals.with_ratio(value, number, scale) if fits else None

    def _shadow_sample(self, value: Any, elements: Any, position: int) -> Any:
        kind = type(value)
        if kind not in (int, float, str, bytes) or elements[self.values[position]] != value:
            return value
        if type(elements) is range:
            offset = term("mul", self._variable(position), elements.step)
            return shadow(value, term("add", offset, elements.start))
        if len(elements) > MAX_TABLE or any(type(each) is not kind for each in elements):
            return value
        table = term("table", *(part for pair in enumerate(elements) for part in pair))
        return shadow(value, term("lookup", self._variable(position), table))

    def _shadow_moment(self, value: date | timedelta, strategy: Any) -> Any:
        names = dates.FIELDS[type(value)]
        has_fold = hasattr(value, "fold")
        first = len(self.values) - len(names) - has_fold
        if self.values[first : first + len(names)] != [getattr(value, name) for name in names]:
            return value
        fields = {}
        for position, name in enumerate(names, first):
            # Each later field's limits depend on the fields before it; `domain` says how.
            limit = None if position == first else ("integer", *NATURAL_LIMITS[name])
            fields[name] = shadow(self.values[position], self._variable(position, limit))
        self._shadowed.update(range(first, len(self.values)))
        result = dates.with_fields(value, fields)
        if "day" in fields:
            self.recording.domain.append(dates.day_exists(fields))
        for bound, end in ((strategy.min_value, 0), (strategy.max_value, 1)):
            if any(getattr(bound, name) != NATURAL_LIMITS[name][end] for name in names[1:]):
                sides = dates.magnitude(bound), dates.magnitude(result)
                self.recording.domain.append(term("le", *(sides[::-1] if end else sides)))
        return result

    def _note_length(self, value: list[Any], strategy: Any, start: int) -> None:
        items = self._items(start)
        if len(items) != len(value) or strategy.min_size == strategy.max_size:
            return
        end = len(self.values) - 1
        most = None if strategy.max_size == float("inf") else strategy.max_size
        described = _describe(("length", strategy.min_size, most), end) | {"items": items}

        @cache
        def variable() -> Term:
            self._growable.append((described, strategy))
            return self.recording.variable(described)

        if items and not isinstance(strategy, UniqueListStrategy):
            self._lengths.append(variable)
        note_length(value, variable)
        self._last_collection = (range(start, end + 1), len(value), variable)

    def _items(self, start: int) -> list[int]:
        """Each item starts with a true choice that the collection draws itself."""
        nested = {position for span, _ in self._nested for position in span}
        own = (position for position in range(start, len(self.values)) if position not in nested)
        return [position for position in own if self.values[position] is True]

    def _pass_length_on(self, value: Any, start: int) -> None:
        """Sets and dicts are made from lists."""
        if self._last_collection is None:
            return
        span, size, variable = self._last_collection
        if span == range(start, len(self.values)) and size == len(value) and value != ():
            note_length(value, variable)

    def draw_spares(self) -> None:
        """Gives items to grow by to each length that the run asked for, and to a few others."""
        for variable in self._lengths[-UNASKED_LENGTHS:]:
            variable()
        generator = Generator(Random(0))
        for described, strategy in self._growable:
            bounds = [*described["items"], described["position"]]
            spares = [self.values[a:b] for a, b in pairwise(bounds)]
            if not spares or isinstance(strategy, UniqueListStrategy):
                spares = []
                for _ in range(
                    SPARE_ITEMS * (8 if isinstance(strategy, UniqueListStrategy) else 1)
                ):
                    data = FastData((), generator)
                    with contextlib.suppress(Exception, StopTest):
                        data.draw(strategy.element_strategy)
                        if suffix := getattr(strategy, "tuple_suffixes", None):
                            data.draw(suffix)
                        spares.append([True, *data.values])
            described["spares"] = list(dict.fromkeys(map(encode_choices, spares)))
