"""Shadows for instances of the user's own subclasses of int, float, str and bytes.

Such a shadow inherits from the user's class first and from the base's shadow class second. Its
plain value is a true instance of the user's class, with which it shares its attributes.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from types import BuiltinFunctionType
from typing import Any

from edgewise.workers.python.tracing.recording import Opaque
from edgewise.workers.python.tracing.shadows import (
    BASES,
    CLASSES,
    attempt,
    operand,
    plain,
    real_type,
    run,
)

SUBCLASSED = (int, float, str, bytes)
HARMLESS = {
    *("__new__", "__init__", "__module__", "__doc__", "__dict__", "__weakref__"),
    *("__annotations__", "__firstlineno__", "__static_attributes__", "__slotnames__"),
}
"""Hooks would bypass any other special method, so a class that has one runs concretely."""

_states: dict[int, tuple[Any, ...]] = {}
"""By each living shadow's identity. An attribute would show in `vars`."""


def constructor_of(function: Any) -> Callable[..., Any] | None:
    """What to call in place of such a class, or of its base's `__new__`."""
    if type(function) is BuiltinFunctionType and function.__name__ == "__new__":
        return partial(_new, function.__self__) if function.__self__ in SUBCLASSED else None
    if type(function) is not type or (base := _base_of(function)) is None:
        return None
    return partial(_construct, base, function) if function.__new__ is base.__new__ else function


def _base_of(cls: type) -> Any:
    own = cls.__mro__[:-2]
    special = {name for each in own for name in vars(each) if name.startswith("__")}
    fits = own and cls.__mro__[-2] in SUBCLASSED and special <= HARMLESS
    return cls.__mro__[-2] if fits else None


def _construct(base: Any, cls: Any, /, *arguments: Any, **keywords: Any) -> Any:
    instance = _new(base, cls, *arguments, **keywords)
    if cls.__init__ is not object.__init__:
        cls.__init__(instance, *arguments, **keywords)
    return instance


def _new(base: Any, cls: Any, /, *arguments: Any, **keywords: Any) -> Any:
    instance = base.__new__(cls, *map(plain, arguments), **keywords)
    return attempt(cls.__name__, _shadow, instance, instance, base, *arguments, **keywords)


def _shadow(instance: Any, base: Any, value: Any) -> Any:
    cls: Any = type(instance)
    if type(cls) is not type or _base_of(cls) is None or real_type(value) is not base:
        raise Opaque
    state = (instance, run().identity, operand(value))
    result: Any = base.__new__(_shadow_class(cls, base), instance)
    result.__dict__ = vars(instance)
    _states[id(result)] = state
    return result


@cache
def _models(base: type) -> type:
    """The base's shadow class without its `__dict__`: an int or bytes can inherit only one."""
    kept = {k: v for k, v in vars(CLASSES[base]).items() if k not in ("__dict__", "__weakref__")}
    return type(base.__name__, (base,), {**kept, "__slots__": ()})


@cache
def _shadow_class(cls: type, base: type) -> type:
    namespace = {
        "__module__": cls.__module__,
        "__class__": property(lambda self: cls),
        "__new__": lambda _, *arguments, **keywords: cls(*arguments, **keywords),
        "__del__": lambda self, states=_states: states.pop(id(self), None),
        "_edgewise": property(lambda self: _states[id(self)]),
    }
    shadow_class = type(cls.__name__, (cls, _models(base)), namespace)
    BASES[shadow_class] = base
    return shadow_class
