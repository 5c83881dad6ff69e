"""Models of str and bytes. To the solver, bytes are a text of code points below 256."""

from __future__ import annotations

import string
from typing import Any

from edgewise.workers.python.tracing.indexing import check_item, item, items, iterate
from edgewise.workers.python.tracing.numbers import same
from edgewise.workers.python.tracing.operations import (
    COMPARISONS,
    MODELS,
    compare,
    define_operators,
)
from edgewise.workers.python.tracing.recording import Opaque
from edgewise.workers.python.tracing.ropes import (
    concatenation,
    cut,
    is_inert,
    length,
    parts,
)
from edgewise.workers.python.tracing.shadows import (
    CLASSES,
    METHODS,
    Model,
    any_live,
    attempt,
    decide,
    eager,
    is_live,
    model_method,
    opaque,
    plain,
    require,
    shadow,
    suggest,
    term,
)

ASCII_SPACE = " \t\n\r\x0b\x0c"
SPACE = (
    ASCII_SPACE
    + "\x1c\x1d\x1e\x1f\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000"
    + "".join(map(chr, range(0x2000, 0x200B)))
)
MAX_TRANSLATED = 16
UNICODE_CLASSES = "digit decimal numeric alpha alnum space upper lower printable"
BYTE_CLASSES = {"digit": "09", "alpha": "azAZ", "alnum": "az09AZ", "space": "  \t\r"}


def _never_equal(text: Any, other: Any) -> bool:
    return is_live(text) and is_inert(text, other)


def _binary(name: str, result: Any, left: Any, right: Any) -> Any:
    if name in ("eq", "ne") and (_never_equal(left, right) or _never_equal(right, left)):
        return result
    if name in COMPARISONS:
        return compare(name, result, left, right)
    if name == "add":
        return concatenation(result, (left, right))
    if name != "mul":
        raise Opaque
    text, count = (right, left) if isinstance(left, int) else (left, right)
    return shadow(result, term("repeat", text, count))


def is_empty(text: Any) -> bool:
    empty = not len(text)
    if is_live(text):
        attempt("bool", lambda: decide(term("eq", length(text), 0), empty, "is empty"), None)
    return empty


def _needle(text: Any, part: Any) -> Any:
    if isinstance(text, bytes) and isinstance(part, int):
        return term("char", part)
    suggest(part)
    return part


def contains(result: bool, text: Any, part: Any) -> bool:
    if is_inert(text, part):
        return result
    return decide(term("contains", text, _needle(text, part)), result, "in")


def _has_end(operator: str) -> Model:
    def model(result: bool, text: Any, ends: Any, start: Any = None, stop: Any = None) -> bool:
        options = ends if type(ends) is tuple else (ends,)
        if start is None and stop is None and is_inert(text, *options):
            return result
        suggest(*options)
        tests = [term(operator, cut(text, start, stop), end) for end in options]
        return decide(tests[0] if len(tests) == 1 else term("any", *tests), result, operator)

    return model


def _find(result: int, text: Any, part: Any, start: Any = 0, stop: Any = None) -> Any:
    start = 0 if start is None else start
    return shadow(result, term("find", cut(text, None, stop), _needle(text, part), start))


def _find_last(result: int, text: Any, part: Any, start: Any = None, stop: Any = None) -> Any:
    place = term("find_last", cut(text, start, stop), _needle(text, part))
    if plain(start):
        if plain(start) < 0:
            raise Opaque
        place = term("ite", term("lt", place, 0), -1, term("add", place, start))
    return shadow(result, place)


def _check_present(text: Any, part: Any, start: Any = None, stop: Any = None) -> None:
    present = plain(part) in plain(text)[start:stop]
    require(term("contains", cut(text, start, stop), _needle(text, part)), present, "index")


def _count(result: int, text: Any, part: Any, start: Any = None, stop: Any = None) -> Any:
    return shadow(result, term("count", cut(text, start, stop), _needle(text, part)))


def offer(text: Any, part: Any, what: str) -> None:
    """A call that treats a part specially branches on it, though no edge shows that."""
    if not is_inert(text, part):
        suggest(part)
        decide(term("contains", text, part), plain(part) in plain(text), what, binding=False)


def _replace(result: Any, text: Any, old: Any, new: Any) -> Any:
    if is_inert(text, old) and not is_live(new):
        pieces = [p if is_live(p) else plain(p).replace(old, plain(new)) for p in parts(text)]
        if "".join(pieces) == result:
            return concatenation(result, pieces)
    offer(text, old, "replace")
    return shadow(result, term("replace", text, old, new))


def _strip(*operators: str) -> Model:
    def model(result: Any, text: Any, chars: Any = None) -> Any:
        suggest(chars)
        if chars is None:
            chars = SPACE if isinstance(text, str) else ASCII_SPACE
        if len(result) == len(text) and is_inert(text, chars):
            return text
        for operator in operators:
            text = term(operator, text, chars)
        return shadow(result, text)

    return model


def _remove_prefix(result: Any, text: Any, head: Any) -> Any:
    found = _has_end("starts_with")(plain(text).startswith(head), text, head)
    return shadow(result, cut(text, length(head))) if found else text


def _remove_suffix(result: Any, text: Any, tail: Any) -> Any:
    found = _has_end("ends_with")(plain(text).endswith(tail), text, tail)
    return shadow(result, cut(text, 0, term("sub", length(text), length(tail)))) if found else text


def _recase(operator: str) -> Model:
    def model(result: Any, text: Any) -> Any:
        unchanged = result == plain(text) and is_inert(text, string.ascii_letters)
        return text if unchanged else shadow(result, term(operator, text))

    return model


def _pad(operator: str) -> Model:
    return lambda result, text, width, fill=" ": shadow(result, term(operator, text, width, fill))


def _is_class(name: str) -> Model:
    def model(result: bool, text: Any) -> bool:
        if isinstance(text, str):
            return decide(term("is_class", text, name), result, f"is{name}")
        members = term("within", text, BYTE_CLASSES[name])
        return decide(term("all", term("lt", 0, length(text)), members), result, f"is{name}")

    return model


def _join(separator: Any, pieces: Any, /) -> Any:
    if hasattr(type(pieces), "__iter__"):
        pieces = list(pieces)
    result = plain(separator).join(pieces)
    if type(pieces) is not list or not pieces or not any_live((separator, *pieces)):
        return result
    spaced = [part for piece in pieces for part in (separator, piece)][1:]
    return attempt("join", concatenation, result, result, spaced)


def _define(base: type) -> None:
    cls: Any = CLASSES[base]
    define_operators(cls, base)
    MODELS[base] = (_binary, None)
    cls.__iter__ = iterate
    cls.__reversed__ = lambda text: items(text, range(len(text))[::-1])
    cls.__bool__ = lambda text: not is_empty(text)
    cls.join = METHODS[base, "join"] = eager(_join)
    suffix = "" if base is str else "_ascii"
    models: dict[str, Model] = {
        "__contains__": contains,
        "startswith": _has_end("starts_with"),
        "endswith": _has_end("ends_with"),
        "find": _find,
        "rfind": _find_last,
        "count": _count,
        "replace": _replace,
        "lower": _recase("lower" + suffix),
        "upper": _recase("upper" + suffix),
        "strip": _strip("strip_start", "strip_end"),
        "lstrip": _strip("strip_start"),
        "rstrip": _strip("strip_end"),
        "removeprefix": _remove_prefix,
        "removesuffix": _remove_suffix,
        "rjust": _pad("pad_start"),
        "ljust": _pad("pad_end"),
        "zfill": lambda result, text, width: shadow(result, term("pad_zeros", text, width)),
        "isascii": lambda result, text: decide(term("within", text, "\x00\x7f"), result, "isascii"),
    }
    for name in UNICODE_CLASSES.split() if base is str else BYTE_CLASSES:
        models[f"is{name}"] = _is_class(name)
    for name, model in models.items():
        model_method(base, name, model)
    model_method(base, "__getitem__", item, check_item)
    model_method(base, "index", _find, _check_present)
    model_method(base, "rindex", _find_last, _check_present)


def _casefold(result: str, text: Any) -> Any:
    if result != plain(text).lower():
        raise Opaque
    return shadow(result, term("lower", text))


def _translate(result: str, text: Any, table: Any) -> Any:
    """As one replacement after another, where that comes to the same."""
    if type(table) is dict and len(table) <= MAX_TRANSLATED:
        replaced = text
        for code, new in table.items():
            replaced = replaced.replace(chr(code), chr(new) if type(new) is int else new or "")
        if plain(replaced) == result:
            return replaced
    return opaque(result, text)


def _quoted(result: str, text: Any) -> Any:
    if result != f"'{plain(text)}'":
        raise Opaque
    decide(term("is_class", text, "printable"), True, "repr", binding=False)
    return concatenation(result, ("'", text, "'"))


_define(str)
_define(bytes)
model_method(str, "__str__", same)
model_method(str, "__repr__", _quoted)
model_method(str, "casefold", _casefold)
model_method(str, "translate", _translate)
for _name in ("title", "capitalize", "swapcase"):
    model_method(str, _name, _recase(_name))
