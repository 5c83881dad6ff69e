"""Decides what a call in the code under test does with the shadows among its arguments.

`prepare` returns a `partial` that the user's own frame then calls, so no frame of ours comes
between a caller and its callee.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Callable
from enum import EnumMeta
from functools import cache, partial
from types import BuiltinFunctionType, FunctionType, MethodDescriptorType, MethodType, ModuleType
from typing import Any

from edgewise.workers.python.tracing.byte_arrays import frozen, is_tracked
from edgewise.workers.python.tracing.containers import enumeration
from edgewise.workers.python.tracing.recording import Recording
from edgewise.workers.python.tracing.shadows import (
    BASES,
    EAGER,
    FUNCTIONS,
    METHODS,
    MUTABLE,
    any_live,
    eager,
    is_live,
    name_of,
    plain,
)
from edgewise.workers.python.tracing.standard_library import follow
from edgewise.workers.python.tracing.subclasses import constructor_of

TRANSPARENT: set[Any] = {
    *(abs, all, any, bool, dict, enumerate, filter, format, frozenset, getattr, hasattr),
    *(isinstance, iter, max, min, next, object, print, repr, reversed, round, set, setattr, slice),
    *(super, zip, math.floor, math.ceil, math.trunc),
}
"""These only store a value, or reach it through methods that shadows have."""
TRANSPARENT_MODULES = {
    *("bisect", "collections", "copy", "dataclasses", "functools", "heapq", "itertools"),
    *("operator", "typing", "unittest", "logging", "warnings", "queue", "asyncio", "contextlib"),
    *("hypothesis", "pytest", "attr", "attrs", "edgewise"),
}
TIMERS = {"sleep", "wait_for", "wait", "timeout", "timeout_at", "call_later", "call_at"}
"""In asyncio, these let a value decide the order of tasks, which no term can express."""
SERIALISERS = {"pickle", "marshal", "yaml"}
"""They dispatch on the exact type of values at any depth."""
CONTAINERS = (list, tuple, dict, set, frozenset)
KEEPING_BYTEARRAYS = (FUNCTIONS[bytearray], METHODS[dict, "get"])
"""Every other model only reads a bytearray, and is given its contents as bytes."""
MAX_SEARCHED = 32
_CACHED = type(cache(len))


def prepare(function: Any, /, *arguments: Any, **keywords: Any) -> Any:
    if not callable(function):
        return function
    recording = Recording.active
    kind = type(function)
    if function is type or function is id:
        return _identify(function, arguments, keywords)
    if recording is None:
        return partial(function, *arguments, **keywords)
    body = function.__func__ if kind is MethodType else function
    if kind is _CACHED:
        body = function.__wrapped__
    if type(body) is FunctionType and recording.places.relative(body.__code__.co_filename):
        return partial(function, *arguments, **keywords)
    model, receiver = model_of(function)
    if model is not None:
        if model not in KEEPING_BYTEARRAYS:
            arguments = tuple(map(frozen, arguments))
        if model in EAGER or any_live(arguments) or any_live(keywords.values()):
            return partial(model, *receiver, *arguments, **keywords)
    elif holds_shadow((*arguments, *keywords.values()), 3) and not _keeps_shadows(body):
        if follow(body):
            return partial(function, *arguments, **keywords)
        if constructor := constructor_of(function):
            return partial(constructor, *arguments, **keywords)
        return _foreign(recording, function, arguments, keywords)
    return partial(function, *arguments, **keywords)


def _identify(function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    if len(arguments) == 1 and type(arguments[0]) in BASES:
        arguments = (plain(arguments[0]),)
    elif len(arguments) == 1 and function is type and type(arguments[0]) in MUTABLE:
        return partial(MUTABLE.get, type(arguments[0]))
    return partial(function, *arguments, **keywords)


def model_of(function: Any) -> tuple[Callable[..., Any] | None, tuple[Any, ...]]:
    kind = type(function)
    if kind is MethodDescriptorType:
        return METHODS.get((function.__objclass__, function.__name__)), ()
    if issubclass(kind, BuiltinFunctionType):
        receiver = function.__self__
        if method := METHODS.get((type(receiver), function.__name__)):
            return method, (receiver,)
    if kind in (BuiltinFunctionType, FunctionType, type):
        return FUNCTIONS.get(function), ()
    return None, ()


def holds_shadow(value: Any, depth: int) -> bool:
    if type(value) not in CONTAINERS:
        return is_live(value) or is_tracked(value)
    if not depth:
        return False
    items = value.items() if type(value) is dict else value
    return any(holds_shadow(v, depth - 1) for v, _ in zip(items, range(MAX_SEARCHED), strict=False))


def _package(function: Any) -> str:
    owner = getattr(function, "__self__", None)
    if isinstance(function, BuiltinFunctionType) and not isinstance(owner, ModuleType):
        function = owner if isinstance(owner, type) else type(owner)
    return str(getattr(function, "__module__", None)).partition(".")[0].lstrip("_")


def _keeps_shadows(function: Any) -> bool:
    kind = type(function)
    if kind is BuiltinFunctionType and isinstance(function.__self__, (*CONTAINERS, BaseException)):
        return True
    if kind is MethodDescriptorType:
        return function.__objclass__ in CONTAINERS
    if isinstance(function, type):
        if issubclass(function, BaseException) or (kind is type and function in TRANSPARENT):
            return True
        # A class from outside the standard library is usually a record.
        converts = issubclass(function, (int, float, str, bytes)) or isinstance(function, EnumMeta)
        package = _package(function)
        return package in TRANSPARENT_MODULES or not (
            converts or package in sys.stdlib_module_names
        )
    if kind is FunctionType and function.__code__.co_filename.startswith("<string"):
        return True
    if not issubclass(kind, (BuiltinFunctionType, FunctionType)):
        return True
    package = _package(function)
    if package == "asyncio" and function.__name__ in TIMERS:
        return False
    return function in TRANSPARENT or package in TRANSPARENT_MODULES


def _foreign(
    recording: Recording, function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]
) -> Callable[[], Any]:
    if isinstance(function, EnumMeta) and len(arguments) == 1 and is_live(arguments[0]):
        return partial(enumeration, function, arguments[0])
    package = _package(function)
    if package in SERIALISERS:
        copies: dict[int, Any] = {}
        arguments = tuple(_stripped(argument, copies) for argument in arguments)
    elif type(function) in (FunctionType, MethodType):
        return partial(_follow, function, arguments, keywords)
    recording.lose(name_of(function))
    return partial(function, *map(plain, arguments), **{k: plain(v) for k, v in keywords.items()})


def _follow(function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    """Shadows survive much of a library's Python code, even without hooks."""
    result = function(*arguments, **keywords)
    if Recording.active and result is not None and not holds_shadow(result, 2):
        Recording.active.lose(name_of(function))
    return result


def _stripped(value: Any, copies: dict[int, Any]) -> Any:
    """A copy of plain containers without their shadows, with the same aliases and cycles."""
    kind = type(value)
    if kind not in CONTAINERS:
        return plain(value)
    if id(value) not in copies:
        if kind is list:
            copies[id(value)] = []
            copies[id(value)].extend(_stripped(item, copies) for item in value)
        elif kind is dict:
            copies[id(value)] = {}
            pairs = ((_stripped(k, copies), _stripped(v, copies)) for k, v in value.items())
            copies[id(value)].update(pairs)
        else:
            copies[id(value)] = kind(_stripped(item, copies) for item in value)
    return copies[id(value)]


@eager
def _map(*arguments: Any, **keywords: Any) -> Any:
    if arguments and type(arguments[0]) in (type, BuiltinFunctionType, MethodDescriptorType):
        function = arguments[0]
        arguments = (lambda *values: prepare(function, *values)(), *arguments[1:])
    return map(*arguments, **keywords)


FUNCTIONS[map] = _map
