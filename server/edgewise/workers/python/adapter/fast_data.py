"""A ConjectureData that only draws: no tree, cache, statistics or timing.

It lays choices out exactly as the real one does, so either can replay the other's.
"""

from __future__ import annotations

import contextlib
import copy
import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from hypothesis.errors import StopTest
from hypothesis.internal.conjecture.data import MAX_DEPTH, ConjectureData
from hypothesis.internal.conjecture.engine import BUFFER_SIZE
from hypothesis.internal.conjecture.providers import COLLECTION_DEFAULT_MAX_SIZE
from hypothesis.strategies._internal.lazy import unwrap_strategies

from edgewise.workers.python.generation.alphabets import alphabet_of
from edgewise.workers.python.generation.floats import copy_float, float_fits

if TYPE_CHECKING:
    from edgewise.workers.python.generation.generator import Generator

    Base = Any
else:
    Base = ConjectureData

Limit = tuple[Any, ...]
ChoiceSpan = tuple[int, int, int]
"""A strategy's label, and the start and end of the choices that it drew."""
FORCED: Limit = ("forced",)
LARGEST_INPUT = BUFFER_SIZE
"""Hypothesis cannot replay a longer input, so it lies outside the domain."""
Forced = TypeVar("Forced")


class Detour(list[Any]):
    """A prefix that ends inside a strategy, and goes on after it however many choices it takes."""

    def __init__(self, values: list[Any], span: ChoiceSpan) -> None:
        self.label, self.start, end = span
        super().__init__(values[:end])
        self.rest = values[end:]


class _NoLabels:
    """Stands in for the bookkeeping behind Hypothesis's comments on printed arguments."""

    def __enter__(self) -> dict[str, Any]:
        return {}

    def __exit__(self, *_: object) -> None:
        pass


_NO_LABELS = _NoLabels()


class FastData(Base):  # type: ignore[misc]
    around_late_draw: Callable[[FastData, Any], Any] | None = None
    """Set while the check runs: makes the draws that it asks for, as with `st.data()`."""

    def __init__(self, prefix: Sequence[Any], generator: Generator) -> None:
        self.prefix = prefix
        self.detour_start = prefix.start if type(prefix) is Detour else -1
        self.generator = generator
        self.values: list[Any] = []
        self.limits: list[Limit] = []
        self.choice_spans: list[ChoiceSpan] = []
        self.open_spans: list[tuple[int, int]] = []
        self.depth = 0
        self.length = 0
        self.frozen = False

    @property
    def nodes(self) -> list[Any]:
        return self.values

    @property
    def choices(self) -> tuple[Any, ...]:
        return tuple(self.values)

    def draw(self, strategy: Any, label: int | None = None, observe_as: object = None) -> Any:
        if self.around_late_draw is not None:
            return self.around_late_draw(self, strategy)
        try:
            do_draw, own_label = strategy.__dict__["_edgewise_draw"]
        except KeyError:
            do_draw, own_label = self._prepare(strategy)
        depth = self.depth
        if depth >= MAX_DEPTH or self.length > LARGEST_INPUT:
            self.mark_invalid()
        start = len(self.values)
        self.depth = depth + 1
        try:
            value = do_draw(self)
        finally:
            self.depth = depth
        self.choice_spans.append((own_label, start, len(self.values)))
        if start == self.detour_start:
            self._rejoin(own_label)
        return value

    def _rejoin(self, label: int) -> None:
        detour: Any = self.prefix
        if label == detour.label:
            self.prefix, self.detour_start = self.values + detour.rest, -1

    def _prepare(self, strategy: Any) -> tuple[Callable[[Any], Any], int]:
        strategy.validate()
        if strategy.is_empty:
            self.mark_invalid()
        unwrapped = unwrap_strategies(strategy)
        prepared = strategy.__dict__["_edgewise_draw"] = unwrapped.do_draw, unwrapped.label
        return prepared

    def draw_integer(
        self,
        min_value: int | None = None,
        max_value: int | None = None,
        *,
        weights: object = None,
        shrink_towards: int = 0,
        forced: int | None = None,
        observe: bool = True,
    ) -> int:
        values = self.values
        if forced is not None:
            return self._force(forced)
        value: Any = self.prefix[len(values)] if len(values) < len(self.prefix) else None
        if (
            type(value) is not int
            or (min_value is not None and value < min_value)
            or (max_value is not None and value > max_value)
        ):
            value = self.generator.integer(min_value, max_value, values)
        if observe:
            values.append(value)
            self.limits.append(("integer", min_value, max_value))
            self.length += 2 + (value.bit_length() >> 3)
        return value  # type: ignore[no-any-return]

    def draw_boolean(
        self, p: float = 0.5, *, forced: bool | None = None, observe: bool = True
    ) -> bool:
        values = self.values
        if forced is not None:
            return self._force(forced)
        if not 0 < p < 1:
            return self._force(p >= 1)
        value = self.prefix[len(values)] if len(values) < len(self.prefix) else None
        if value is not True and value is not False:
            value = self.generator.boolean(p, self.length)
        if observe:
            values.append(value)
            self.limits.append(("boolean", p))
            self.length += 1
        return value

    def draw_float(
        self,
        min_value: float = -math.inf,
        max_value: float = math.inf,
        *,
        allow_nan: bool = True,
        smallest_nonzero_magnitude: float = 5e-324,
        forced: float | None = None,
        observe: bool = True,
    ) -> float:
        values = self.values
        if forced is not None:
            return self._force(forced)
        limit = ("float", min_value, max_value, allow_nan, smallest_nonzero_magnitude)
        value = self.prefix[len(values)] if len(values) < len(self.prefix) else None
        if type(value) is not float or not float_fits(value, limit):
            value = self.generator.real(limit, values)
        if value != value:
            # A NaN of its own, as in Hypothesis: containers compare by identity first.
            value = copy_float(value)
        values.append(value)
        self.limits.append(limit)
        self.length += 9
        return value

    def draw_string(
        self,
        intervals: Any,
        *,
        min_size: int = 0,
        max_size: int = COLLECTION_DEFAULT_MAX_SIZE,
        forced: str | None = None,
        observe: bool = True,
    ) -> str:
        values = self.values
        if forced is not None:
            return self._force(forced)
        alphabet = alphabet_of(intervals)
        value = self.prefix[len(values)] if len(values) < len(self.prefix) else None
        if type(value) is not str or not (min_size <= len(value) <= max_size and value in alphabet):
            value = self.generator.text(alphabet, min_size, max_size, values)
        values.append(value)
        self.limits.append(("string", intervals, min_size, max_size))
        self.length += 3 + len(value if value.isascii() else value.encode("utf-8", "replace"))
        return value

    def draw_bytes(
        self,
        min_size: int = 0,
        max_size: int = COLLECTION_DEFAULT_MAX_SIZE,
        *,
        forced: bytes | None = None,
        observe: bool = True,
    ) -> bytes:
        values = self.values
        if forced is not None:
            return self._force(forced)
        value = self.prefix[len(values)] if len(values) < len(self.prefix) else None
        if type(value) is not bytes or not min_size <= len(value) <= max_size:
            value = self.generator.binary(None, min_size, max_size, values)
        values.append(value)
        self.limits.append(("bytes", min_size, max_size))
        self.length += 3 + len(value)
        return value

    def _force(self, value: Forced) -> Forced:
        self.values.append(value)
        self.limits.append(FORCED)
        self.length += 1
        return value

    def start_span(self, label: int) -> None:
        self.depth += 1
        self.open_spans.append((label, len(self.values)))

    def stop_span(self, *, discard: bool = False) -> None:
        self.depth -= 1
        label, start = self.open_spans.pop()
        self.choice_spans.append((label, start, len(self.values)))
        if start == self.detour_start:
            self._rejoin(label)

    def track_arg_label(self, label: str) -> _NoLabels:
        return _NO_LABELS

    def track_arg_span(self) -> contextlib.nullcontext[int]:
        return contextlib.nullcontext(-1)

    def freeze(self) -> None:
        self.frozen = True

    def mark_invalid(self, *_: object, **__: object) -> NoReturn:
        self.frozen = True
        raise StopTest(self.testcounter)

    mark_overrun = mark_invalid


class _CopyOnFirstUse:
    def __init__(self, name: str, empty: object) -> None:
        self._name = name
        self._empty = empty

    def __get__(self, data: FastData, _owner: object) -> object:
        value = data.__dict__[self._name] = copy.copy(self._empty)
        return value


# Strategies keep state of their own on the data object. Take its names and initial values from a
# real one, since they change between versions, and pay for each only in executions that use it.
for _name, _initial in vars(ConjectureData.for_choices([])).items():
    if _name not in vars(FastData) and _name not in vars(FastData((), None)):  # type: ignore[arg-type]
        _mutable = isinstance(_initial, (dict, list, set))
        setattr(FastData, _name, _CopyOnFirstUse(_name, _initial) if _mutable else _initial)
