"""A shadow is an instance of a subclass of its value's type that also carries a term.

Every operation computes its real result from plain values first. A *model* then describes that
result with a term, and a *check* records beforehand whether the operation is going to raise.
Whatever goes wrong in either is a loss and nothing more.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from types import MethodDescriptorType
from typing import Any

from edgewise.workers.python.tracing.recording import Opaque, Recording, Term

MAX_TEXT = 4096
MAX_BITS = 1 << 16

BASES: dict[type, type] = {}
"""For each shadow class, the type that it stands in for."""
CLASSES: dict[type, Any] = {}
"""The reverse of `BASES`."""
MUTABLE: dict[type, type] = {}
"""Like `BASES`, for stand-ins that have no plain value apart from themselves."""
METHODS: dict[tuple[type, str], Callable[..., Any]] = {}
FUNCTIONS: dict[Any, Callable[..., Any]] = {}
"""What to call in place of a method or function when an argument is a shadow."""
EAGER: set[Callable[..., Any]] = set()
"""Those of them that look for shadows themselves, inside containers or in notes."""
SCALARS = (bool, int, float, str, bytes)

Model = Callable[..., Any]


def run() -> Recording:
    if Recording.active is None:
        raise Opaque
    return Recording.active


def plain(value: Any) -> Any:
    return value._edgewise[0] if type(value) in BASES else value


def real_type(value: object) -> type:
    return BASES.get(type(value), type(value))


def is_live(value: Any) -> bool:
    if type(value) not in BASES or Recording.active is None:
        return False
    return value._edgewise[1] is Recording.active.identity


def any_live(values: Iterable[Any]) -> bool:
    return any(type(value) in BASES and is_live(value) for value in values)


def meaning(value: Any) -> Any:
    """A live shadow's term. For a date or a duration, its fields."""
    return value._edgewise[2]


def shadow(value: Any, term: Any) -> Any:
    kind = type(value)
    if type(term) is Term and run().is_constant(term):
        return value
    if kind is int and value.bit_length() > MAX_BITS:
        raise Opaque
    if kind in (str, bytes) and len(value) > MAX_TEXT:
        raise Opaque
    return clothe(value, term, value)


def clothe(value: Any, term: Any, *arguments: Any, **keywords: Any) -> Any:
    kind: Any = type(value)
    result = kind.__new__(CLASSES[kind], *arguments, **keywords)
    result._edgewise = (value, run().identity, term)
    return result


def operand(value: Any) -> Term:
    if type(value) is Term:
        return value
    if is_live(value) and type(found := meaning(value)) is Term:
        return found
    value = plain(value)
    if isinstance(value, int):
        return run().constant(int.__index__(value))
    if isinstance(value, str | bytes) and len(value) <= MAX_TEXT:
        text = str.__str__(value) if isinstance(value, str) else value.decode("latin-1")
        return run().constant(text)
    if isinstance(value, float):
        return run().constant(float.__float__(value))
    raise Opaque


def term(name: str, *operands: Any) -> Term:
    return run().term(name, *map(operand, operands))


def decide(condition: Term, taken: bool, what: str, binding: bool = True) -> bool:
    run().decide(condition, taken, what, binding=binding)
    return taken


def require(condition: Term, holds: bool, what: str) -> None:
    """Records something without which the operation raises."""
    run().decide(condition, holds, what, "implicit" if holds else "branch")


def within(value: Any, low: Any, high: Any) -> Term:
    return term("all", term("le", low, value), term("le", value, high))


def suggest(*values: Any) -> None:
    for value in values:
        if type(value) in (int, float, str, bytes):
            run().suggest(value)


def attempt(name: str, model: Model, fallback: Any, /, *arguments: Any, **keywords: Any) -> Any:
    recording = Recording.active
    if recording is None:
        return fallback
    try:
        fallback = model(*arguments, **keywords)
    except Exception as error:
        if type(error) is Opaque and error.args:
            fallback = error.args[0]
        try:  # noqa: SIM105 - near the recursion limit, entering `suppress` would itself raise.
            recording.lose(name)
        except RecursionError:
            pass
    recording.step()
    return fallback


def opaque(result: Any, /, *arguments: Any, **_: Any) -> Any:
    """A call that left a text as it was, as `translate` often does, may leave others alone too."""
    for text in filter(is_live, arguments):
        if (
            type(result) in (str, bytes)
            and type(result) is real_type(text)
            and result == plain(text)
        ):
            raise Opaque(shadow(result, term("guess", text)))
    raise Opaque


def modelled(
    name: str, real: Callable[..., Any], model: Model, check: Model | None = None
) -> Callable[..., Any]:
    def operation(*arguments: Any, **keywords: Any) -> Any:
        live = any_live(arguments) or any_live(keywords.values())
        if live and check:
            attempt(name, check, None, *arguments, **keywords)
        result = real(*map(plain, arguments), **{k: plain(v) for k, v in keywords.items()})
        return attempt(name, model, result, result, *arguments, **keywords) if live else result

    return operation


def name_of(function: Any) -> str:
    owner = getattr(function, "__module__", None) or "builtins"
    name = getattr(function, "__qualname__", type(function).__name__)
    return name if owner == "builtins" else f"{owner.lstrip('_')}.{name}"


def model_function(real: Callable[..., Any], model: Model, check: Model | None = None) -> None:
    FUNCTIONS[real] = modelled(name_of(real), real, model, check)


def model_method(base: type, name: str, model: Model, check: Model | None = None) -> None:
    method = modelled(f"{base.__name__}.{name}", getattr(base, name), model, check)
    METHODS[base, name] = method
    if base in CLASSES:
        setattr(CLASSES[base], name, method)


def eager(function: Callable[..., Any]) -> Callable[..., Any]:
    EAGER.add(function)
    return function


def define_shadow_class(base: type) -> type:
    """Until they are modelled, its methods run on the plain value and record a loss."""
    namespace = {
        "__module__": base.__module__,
        "__doc__": base.__doc__,
        "__class__": property(lambda self: base),
        "__new__": lambda cls, *arguments, **keywords: base(*arguments, **keywords),
        "__hash__": lambda self: hash(plain(self)),
        "__reduce_ex__": _reduce,
        "__copy__": lambda self: self,
        "__deepcopy__": lambda self, memo: self,
    }
    cls = type(base.__name__, (base,), namespace)
    BASES[cls], CLASSES[base] = base, cls
    for name in dir(base):
        is_public_method = name[0] != "_" and type(getattr(base, name)) is MethodDescriptorType
        if is_public_method or name in ("__repr__", "__str__", "__format__"):
            model_method(base, name, opaque)
    return cls


def _reduce(self: Any, protocol: int) -> Any:
    value = plain(self)
    return (type(value), (value,)) if type(value) in SCALARS else value.__reduce_ex__(protocol)


# Here, so that the modules which model their methods can be imported in any order.
for _base in (int, float, str, bytes):
    define_shadow_class(_base)
