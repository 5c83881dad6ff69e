"""Given what an operator on text should yield, what to splice into one of its arguments."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import takewhile
from typing import Any

from edgewise.solver.characters import having
from edgewise.solver.codings import digits_of
from edgewise.solver.domains import MAX_SIZE
from edgewise.solver.number_inverses import Inverse
from edgewise.solver.operators import CLASSES, OPERATORS, ranges

ODD_CHARACTERS = "a0 A-._\n\x00\u00b2\u00e9\u0663\u00ff\u0100\ud800\U0001f600"
"""One of each sort that tests on text tell apart."""
FALSE_NUMERALS = ("-", ".", "_", "1.5", "1e1", "1,000")
"""What a loose test for a number tends to let through."""
FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
MAX_PLACES = 12


def variations(text: str) -> Iterator[str]:
    """Small changes, one of which is likely to fail whatever test the text passes."""
    for char in ODD_CHARACTERS:
        yield char + text[1:]
        yield text + char
    yield text[:-1]
    yield text + text
    yield ""
    if text:
        yield text[:-1] + chr(ord(text[-1]) ^ 1)


def _resized(wanted: int, text: str) -> Iterator[str]:
    if not 0 <= wanted <= MAX_SIZE:
        return
    if wanted <= len(text):
        yield text[:wanted]
        yield text[len(text) - wanted :]
    for filler in (text[-1:] or "a", "0", "a"):
        yield text[:wanted].ljust(wanted, filler)
    yield text[:wanted].rjust(wanted, text[:1] or "1")


def _around_slice(wanted: str, text: str, start: int, stop: int) -> Iterator[str]:
    if len(text) < start <= MAX_SIZE:
        text = text.ljust(start, text[-1:] or "a")
    low, high, _ = slice(start, stop).indices(len(text))
    piece = text[low:high]
    yield text[:low] + wanted + text[max(low, high) :]
    # A small change to a long piece comes from a cut of that piece, and has had its variants.
    is_new = len(piece) < 2 or not (wanted[:1] == piece[0] or wanted[-1:] == piece[-1])
    if is_new or len(wanted) < len(piece):
        yield text[:low] + wanted
    if is_new:
        yield text[:low] + wanted + text[low:]
        if piece and text.count(piece) > 1:
            yield text.replace(piece, wanted)


def _slice_start(wanted: str, text: str, *_: int) -> list[int]:
    return [text.index(wanted)]


def _without(text: str, part: str) -> Iterator[str]:
    yield text.replace(part, "")
    for filler in "a0":
        yield text.replace(part, filler * len(part))


def _containing(wanted: bool, text: str, part: str) -> Iterator[str]:
    if not wanted:
        yield from _without(text, part)
        return
    yield text + part
    yield part + text
    yield part
    yield from _completions(text, part)
    for place in range(min(len(text), MAX_PLACES)):
        yield text[:place] + part + text[place:]
        yield text[:place] + part + text[place + len(part) :]


def _shared_head(left: str, right: str) -> int:
    return sum(takewhile(bool, map(str.__eq__, left, right)))


def _completions(text: str, part: str) -> Iterator[str]:
    """Writes the part where its head or tail already stands, as "60 min" does over "7 min"."""
    overlaps = []
    for place in range(min(len(text), 200) + 1):
        head = _shared_head(text[place:], part)
        tail = _shared_head(text[:place][::-1], part[::-1])
        for width in (len(part), len(part) - 1, len(part) + 1, len(part) - 2):
            overlaps.append((-head, place, place + max(width, head)))
            overlaps.append((-tail, max(0, place - max(width, tail)), place))
    for score, start, stop in sorted(overlaps)[:MAX_PLACES]:
        if score:
            yield text[:start] + part + text[stop:]


def _part_of(wanted: bool, text: str, part: str) -> Iterator[str]:
    if not wanted:
        yield from variations(part)
        return
    for place in range(min(len(text), 4 * MAX_PLACES)):
        yield text[place : place + max(1, len(part))]


def _starting(wanted: bool, text: str, head: str) -> list[str]:
    if wanted:
        return [head + text[len(head) :], head, head + text, head + "a", head + "0"]
    return [text[len(head) :], "a" + text[1:], "0" + text[1:]]


def _ending(wanted: bool, text: str, tail: str) -> list[str]:
    return [guess[::-1] for guess in _starting(wanted, text[::-1], tail[::-1])]


def _found_at(wanted: int, text: str, part: str, start: int = 0) -> Iterator[str]:
    if wanted < 0:
        yield from (text[:start] + rest for rest in _without(text[start:], part))
    elif wanted <= MAX_SIZE:
        cleared = text[:start] + text[start:].replace(part, "a" * len(part))
        for source in (text, cleared):
            head = source[:wanted].ljust(wanted, "a")
            yield head + part + source[wanted:]
            yield head + part + source[wanted + len(part) :]


def _counting(wanted: int, text: str, part: str) -> Iterator[str]:
    pieces = text.split(part)
    missing = wanted + 1 - len(pieces)
    if wanted < 0 or missing > MAX_SIZE:
        return
    if missing <= 0:
        yield part.join(pieces[: wanted + 1])
        yield text.replace(part, "", -missing)
        return
    for piece in (pieces[-1], "1", "a", ""):
        yield text + (part + piece) * missing
    yield part * missing + text


def _inside(wanted: bool, text: str, ends: str) -> Iterator[str]:
    if not wanted:
        yield from variations(text)
        yield from (text[:-1] + chr(high + 1) for _, high in ranges(ends) if high < 0x10FFFF)
        return
    for low, high in ranges(ends):
        for member in (chr(min(max(low, ord("1")), high)), chr(high)):
            kept = (char if OPERATORS["within"](char, ends) else member for char in text)
            yield "".join(kept) or member


def _numeral(wanted: bool, text: str, *_: int) -> Iterator[str]:
    if not wanted:
        yield from ("", text[:-1] + "\u00b2", *FALSE_NUMERALS)
    yield from _inside(wanted, text, "09")
    yield "1"


def _spelled_integer(wanted: int, text: str, radix: int) -> list[str]:
    digits = digits_of(wanted, radix)
    return [digits.zfill(len(text)), digits, digits.upper()]


def _spelled_float(wanted: float, _: str) -> list[str]:
    return [repr(wanted), format(Decimal(repr(wanted)), "f").removesuffix(".0")]


def _before_rounding(wanted: str, _: float, places: int) -> list[float]:
    value, slack = float(wanted), 0.499 * 10.0**-places
    return [value, value - slack, value + slack]


def _unformatted(wanted: str, value: float, _: str) -> list[float]:
    number = Decimal(wanted.replace(",", "").rstrip("%")) / (100 if "%" in wanted else 1)
    return [type(value)(number)]


def _recased(wanted: str, _: str) -> list[str]:
    return [wanted, wanted.swapcase(), wanted.lower()]


def _unstripped_start(wanted: str, text: str, chars: str) -> list[str]:
    kept = text[: len(text) - len(text.lstrip(chars))]
    return [kept + wanted, wanted, wanted.rjust(len(text), chars[0]), chars[0] + wanted]


def _unstripped_end(wanted: str, text: str, chars: str) -> list[str]:
    return [guess[::-1] for guess in _unstripped_start(wanted[::-1], text[::-1], chars)]


def _unreplaced(wanted: str, text: str, old: str, new: str) -> list[str]:
    if new:
        return [wanted, wanted.replace(new, old)]
    return [wanted, wanted + old * max(1, len(text) - len(wanted)), old + wanted]


def _among(wanted: bool, value: Any, members: tuple[Any, ...]) -> Iterator[Any]:
    if wanted:
        yield from (member for member in members if isinstance(member, str) == (type(value) is str))
    elif isinstance(value, str):
        yield from variations(value)
    else:
        numbers = [member for member in members if not isinstance(member, str)]
        yield from (value + 1, value - 1, max(numbers) + 1, min(numbers) - 1)


def cuts(wanted: str, texts: list[str], fixed: list[bool]) -> Iterator[tuple[str, ...]]:
    """Ways to share a text among the parts of a concatenation, of which some cannot change."""
    whole, start = "".join(texts), 0
    for place, text in enumerate(texts):
        head, tail = whole[:start], whole[start + len(text) :]
        start += len(text)
        fits = len(head) + len(tail) <= len(wanted)
        if not fixed[place] and fits and wanted.startswith(head) and wanted.endswith(tail):
            yield (*texts[:place], wanted[len(head) : len(wanted) - len(tail)], *texts[place + 1 :])
    cut, rest = [], wanted
    for place, text in enumerate(texts):
        if fixed[place]:
            size = len(text) if rest.startswith(text) else -1
        elif place + 1 == len(texts):
            size = len(rest)
        elif fixed[place + 1]:
            following = texts[place + 1]
            size = len(text) if rest.startswith(following, len(text)) else rest.find(following)
        else:
            size = len(text)
        if size < 0:
            return
        cut.append(rest[:size])
        rest = rest[size:]
    if not rest:
        yield tuple(cut)


TEXT_INVERSES: dict[str, tuple[Inverse, ...]] = {
    "guess": (lambda w, value: [w],),
    "member": (_among,),
    "repeat": (lambda w, text, n: [w[: len(w) // n]], lambda w, text, n: [len(w) // len(text)]),
    "length": (_resized,),
    "slice": (_around_slice, _slice_start),
    "reverse": (lambda w, text: [w[::-1]],),
    "code": (lambda w, text: [chr(w)],),
    "char": (lambda w, code: [ord(w)],),
    "contains": (_containing, _part_of),
    "starts_with": (_starting, lambda w, text, head: [text[: len(head)] if w else head + "a"]),
    "ends_with": (_ending, lambda w, text, tail: [text[-len(tail) :] if w else "a" + tail]),
    "find": (_found_at, lambda w, text, part, _: variations(part) if w < 0 else [text[w]]),
    "find_last": (_found_at,),
    "count": (_counting,),
    "replace": (_unreplaced,),
    "replace_first": (_unreplaced,),
    "lower": (_recased,),
    "upper": (_recased,),
    "title": (_recased,),
    "capitalize": (_recased,),
    "swapcase": (_recased,),
    "lower_ascii": (_recased,),
    "upper_ascii": (_recased,),
    "strip_start": (_unstripped_start,),
    "strip_end": (_unstripped_end,),
    "pad_start": (lambda w, text, width, fill: [w.lstrip(fill), w],),
    "pad_end": (lambda w, text, width, fill: [w.rstrip(fill), w],),
    "pad_zeros": (lambda w, text, width: [w, w.lstrip("0")],),
    "within": (_inside,),
    "property": (having,),
    "normalize": (lambda w, text, form: [w, w.translate(FULL_WIDTH)],),
    "is_class": (lambda w, text, name: _inside(w, text, CLASSES[name][1]),),
    "encode_utf8": (lambda w, text: [OPERATORS["decode_utf8"](w)],),
    "decode_utf8": (lambda w, text: [OPERATORS["encode_utf8"](w)],),
    "is_utf8": (lambda w, text: _inside(w, text, "\x00\x7f"),),
    "digits": (lambda w, value, radix: [int(w, radix)],),
    "fixed": (_before_rounding,),
    "fixed_away": (_before_rounding,),
    "formatted": (_unformatted,),
    "shortest": (lambda w, value: [float(w)],),
    "shortest_bare": (lambda w, value: [float(w)],),
    "parse_int": (_spelled_integer,),
    "parse_float": (_spelled_float,),
    "is_int": (_numeral,),
    "is_float": (_numeral,),
}
