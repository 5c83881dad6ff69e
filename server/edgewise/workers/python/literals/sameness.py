"""Whether a rebuilt value can be told from the original: by type, bits, order or aliasing."""

import struct
from collections.abc import Iterable
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any

from edgewise.workers.python.literals.values import is_standard

_ATOMS = (int, bool, str, bytes, bytearray, memoryview)
_DEFINITIONS = (type, FunctionType, BuiltinFunctionType, MethodType, ModuleType)


def same(original: object, rebuilt: object) -> bool:
    return _Comparison().same(original, rebuilt)


def has_identity(value: Any) -> bool:
    """Whether one object in two places behaves differently from two equal ones."""
    if type(value) is float:
        return value != value  # `in`, sets and list equality find a NaN only by its identity.
    if is_standard(value):
        return type(value).__hash__ is None
    frozen = getattr(getattr(type(value), "__dataclass_params__", None), "frozen", False)
    return not frozen and not isinstance(value, (tuple, *_DEFINITIONS))


class _Comparison:
    def __init__(self) -> None:
        # Each maps an ID to the other side's object, which also keeps temporary objects alive.
        self._rebuilt_of: dict[int, object] = {}
        self._original_of: dict[int, object] = {}

    def same(self, original: Any, rebuilt: Any) -> bool:
        if type(original) is not type(rebuilt):
            return False
        if has_identity(original):
            if id(original) in self._rebuilt_of or id(rebuilt) in self._original_of:
                return self._rebuilt_of.get(id(original)) is rebuilt
            self._rebuilt_of[id(original)] = rebuilt
            self._original_of[id(rebuilt)] = original
        return original is rebuilt or self._same_content(original, rebuilt)

    def _same_content(self, original: Any, rebuilt: Any) -> bool:
        kind = type(original)
        if kind in _ATOMS or isinstance(original, _DEFINITIONS):
            return bool(original == rebuilt)
        if kind is float:
            return struct.pack("d", original) == struct.pack("d", rebuilt)
        if kind in (list, tuple):
            return len(original) == len(rebuilt) and all(map(self.same, original, rebuilt))
        if kind is dict:
            return self._same_content(list(original.items()), list(rebuilt.items()))
        if kind in (set, frozenset):
            return len(original) == len(rebuilt) and self._same_members(original, rebuilt)
        if kind is object:
            return False  # A sentinel is nothing but its identity.
        try:
            states = _state(original), _state(rebuilt)
        except TypeError:
            return (original == rebuilt) is True
        return self._same_content(*states)

    def _same_members(self, original: Iterable[Any], rebuilt: Iterable[Any]) -> bool:
        unmatched = {member: member for member in rebuilt}
        for member in original:
            if member in unmatched:
                if not self.same(member, unmatched.pop(member)):
                    return False
                continue
            # NaNs and objects without `__eq__` equal nothing but themselves.
            for candidate in unmatched:
                before = dict(self._rebuilt_of), dict(self._original_of)
                if self.same(member, candidate):
                    del unmatched[candidate]
                    break
                self._rebuilt_of, self._original_of = before
            else:
                return False
        return True


def _state(value: object) -> list[Any]:
    """Everything that pickle would record. It sees more than `==`, which many classes lack."""
    reduced = value.__reduce_ex__(4)
    return [*reduced[:3], *(list(items or ()) for items in reduced[3:5])]
