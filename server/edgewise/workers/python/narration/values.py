"""Read and describe values without running the user's code: no property, `__repr__` or hook."""

from __future__ import annotations

import ast
import collections
import datetime
import decimal
import enum
import inspect
import itertools
import types
from collections.abc import Iterable, Mapping
from typing import Any

UNREADABLE = object()
LONGEST_TEXT = 60
MOST_ITEMS = 8
DEEPEST = 3
LONGEST_INTEGER_BITS = 160
KEYS_SEARCHED = 1000

_SCALARS: tuple[Any, ...] = (
    bool,
    float,
    complex,
    type(None),
    range,
    decimal.Decimal,
    datetime.timedelta,
)
_TEXTS = (str, bytes, bytearray)
_TIMES = (datetime.datetime, datetime.date, datetime.time)
_BRACKETS: dict[type[Any], str] = {
    list: "[]",
    tuple: "()",
    set: "{}",
    frozenset: "{}",
    collections.deque: "[]",
}
_CODE = (type, types.ModuleType, types.FunctionType, types.BuiltinFunctionType, types.MethodType)
_PLAIN_FIELDS = (
    types.MemberDescriptorType,
    type(vars(collections.namedtuple("Pair", "first"))["first"]),
)


def is_data(value: object) -> bool:
    # Here and below not `isinstance`, which asks the value for its `__class__`.
    return not issubclass(type(value), _CODE)


def read(node: ast.AST, scope: Mapping[str, Any]) -> Any:
    """A name, attribute, item or length, or else UNREADABLE."""
    match node:
        case ast.Constant(value):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(int(number))):
            return -number
        case ast.Name(name):
            return scope.get(name, UNREADABLE)
        case ast.Attribute(owner, name):
            return _attribute(read(owner, scope), name)
        case ast.Subscript(owner, key):
            return _item(read(owner, scope), read(key, scope))
        case ast.Call(ast.Name("len"), [argument], []) if "len" not in scope:
            sized = read(argument, scope)
            if _is_exactly(sized, *_TEXTS, *_BRACKETS, dict):
                return len(sized)
    return UNREADABLE


def describe(value: object) -> str:
    text = _describe(value, DEEPEST)
    return text if len(text) <= LONGEST_TEXT else text[: LONGEST_TEXT - 1] + "…"


def _is_exactly(value: object, *kinds: type) -> bool:
    return any(type(value) is kind for kind in kinds)


def _attribute(owner: object, name: str) -> object:
    if owner is UNREADABLE:
        return UNREADABLE
    found: Any = inspect.getattr_static(owner, name, UNREADABLE)
    is_field = _is_exactly(found, *_PLAIN_FIELDS) or (
        _is_exactly(found, types.GetSetDescriptorType) and _is_exactly(owner, *_TIMES)
    )
    if is_field:
        try:
            return found.__get__(owner)
        except (AttributeError, TypeError):
            return UNREADABLE
    return UNREADABLE if inspect.getattr_static(type(found), "__get__", None) else found


def _item(owner: Any, key: Any) -> object:
    if _is_exactly(owner, list, tuple, *_TEXTS) and type(key) is int:
        return owner[key] if -len(owner) <= key < len(owner) else UNREADABLE
    if type(owner) is dict and _is_exactly(key, int, str):
        # A look-up would compare the key with others, which may be the user's objects.
        items = itertools.islice(owner.items(), KEYS_SEARCHED)
        return next((v for k, v in items if type(k) is type(key) and k == key), UNREADABLE)
    return UNREADABLE


def _describe(value: Any, depth: int) -> str:
    kind = type(value)
    name: str = vars(type)["__name__"].__get__(kind)
    if issubclass(kind, enum.Enum):
        member = _attribute(value, "_name_")
        return f"{name}.{member}" if type(member) is str else name
    for base in _SCALARS:
        if issubclass(kind, base):
            return str(base.__repr__(value))
    if issubclass(kind, int):
        bits = int.bit_length(value)
        return int.__repr__(value) if bits <= LONGEST_INTEGER_BITS else f"<{bits}-bit int>"
    for text in _TEXTS:
        if issubclass(kind, text):
            return repr(text.__getitem__(value, slice(LONGEST_TEXT)))
    if _is_exactly(value, *_TIMES):
        # A time zone may be the user's own class.
        return str(value if kind is datetime.date else value.replace(tzinfo=None))
    if not depth:
        return "…"
    if issubclass(kind, dict):
        pairs = dict.items(value)
        return _listed("{}", (f"{_describe(k, 0)}: {_describe(v, depth - 1)}" for k, v in pairs))
    for container, brackets in _BRACKETS.items():
        if issubclass(kind, container):
            items = container.__iter__(value)
            return _listed(brackets, (_describe(item, depth - 1) for item in items))
    if issubclass(kind, BaseException):
        arguments = vars(BaseException)["args"].__get__(value)
        return name + _listed("()", (_describe(each, depth - 1) for each in arguments))
    fields = (f"{key}={_describe(field, depth - 1)}" for key, field in _fields(value))
    return name + _listed("()", fields)


def _fields(value: object) -> Iterable[tuple[str, object]]:
    names: list[object] = []
    for kind in vars(type)["__mro__"].__get__(type(value)):
        for key, member in vars(type)["__dict__"].__get__(kind).items():
            if key == "__dict__" and _is_exactly(member, types.GetSetDescriptorType):
                names += dict.keys(member.__get__(value))
            elif _is_exactly(member, types.MemberDescriptorType):
                names.append(key)
    for name in names:
        if type(name) is str and not name.startswith("__"):
            field = _attribute(value, name)
            if field is not UNREADABLE:
                yield name, field


def _listed(brackets: str, items: Iterable[str]) -> str:
    shown = list(itertools.islice(items, MOST_ITEMS + 1))
    shown[MOST_ITEMS:] = ["…"] * len(shown[MOST_ITEMS:])
    return brackets[0] + ", ".join(shown) + brackets[1]
