"""Integers as signed bit vectors wide enough not to overflow, and floats as binary64."""

import math
import struct
from typing import Any

from edgewise.solver.points import Point
from edgewise.solver.smt.script import Inexpressible, Scalar, Script

MAX_WIDTH = 192
UNBOUNDED_BITS = 64
CODE_POINT_BITS = 21
WORD_BITS = 32
MODULAR = ("add", "sub", "mul", "neg", "shl", "xor", "or")
"""The low bits of their result depend only on the low bits of their arguments."""
SMALL_RESULTS = (
    "code",
    "length",
    "find",
    "find_last",
    "match_edge",
    "count",
    "bit_length",
    "bit_count",
)

TEMPLATES = {
    "eq": ("b", "(= {} {})"),
    "lt": ("b", "(bvslt {} {})"),
    "le": ("b", "(bvsle {} {})"),
    "add": ("i", "(bvadd {} {})"),
    "sub": ("i", "(bvsub {} {})"),
    "mul": ("i", "(bvmul {} {})"),
    "neg": ("i", "(bvneg {})"),
    "mod": ("i", "(bvsmod {} {})"),
    "floordiv": ("i", "(bvsdiv (bvsub {0} (bvsmod {0} {1})) {1})"),
    "quot": ("i", "(bvsdiv {} {})"),
    "rem": ("i", "(bvsrem {} {})"),
    "and": ("i", "(bvand {} {})"),
    "or": ("i", "(bvor {} {})"),
    "xor": ("i", "(bvxor {} {})"),
    "shl": ("i", "(bvshl {} {})"),
    "shr": ("i", "(bvashr {} {})"),
    "feq": ("b", "(fp.eq {} {})"),
    "flt": ("b", "(fp.lt {} {})"),
    "fle": ("b", "(fp.leq {} {})"),
    "identical": ("b", "(= {} {})"),
    "is_nan": ("b", "(fp.isNaN {})"),
    "is_infinite": ("b", "(fp.isInfinite {})"),
    "fadd": ("f", "(fp.add RNE {} {})"),
    "fsub": ("f", "(fp.sub RNE {} {})"),
    "fmul": ("f", "(fp.mul RNE {} {})"),
    "fdiv": ("f", "(fp.div RNE {} {})"),
    "sqrt": ("f", "(fp.sqrt RNE {})"),
    "fneg": ("f", "(fp.neg {})"),
    "fabs": ("f", "(fp.abs {})"),
    "to_float": ("f", "((_ to_fp 11 53) RNE {})"),
}
ROUNDING_MODES = {"trunc": "RTZ", "floor": "RTN", "ceil": "RTP", "round": "RNE"}


class Bits:
    def __init__(self, point: Point, cone: list[int]) -> None:
        wrapped = _only_wrapped(point, cone)
        sizes = _magnitudes(point, cone)
        needed = max((min(size, wrapped.get(t, size)) for t, size in sizes.items()), default=0) + 2
        self.width = min(max(needed, CODE_POINT_BITS + 2), MAX_WIDTH)
        self.expression_work = 3 * self.width
        self.wraps = needed > MAX_WIDTH
        self.sorts = {"b": "Bool", "i": f"(_ BitVec {self.width})", "f": "(_ FloatingPoint 11 53)"}
        has_floats = any(isinstance(point.value(term), float) for term in cone)
        self.logic = "QF_FPBV" if has_floats else "QF_BV"

    def literal(self, value: float) -> str:
        if isinstance(value, float):
            return f"((_ to_fp 11 53) #x{struct.pack('>d', value).hex()})"
        if value.bit_length() >= self.width:
            raise Inexpressible("a huge integer")
        return f"(_ bv{value % (1 << self.width)} {self.width})"

    def build(self, script: Script, name: str, arguments: list[Scalar]) -> Scalar:
        first, last = arguments[0], arguments[-1]
        if self.wraps:
            script.exact = False
        if name in ("mod", "floordiv") and isinstance(last, int) and last > 0 == last & (last - 1):
            if name == "mod":
                return script("and", first, last - 1)
            return script("shr", first, last.bit_length() - 1)
        if name == "shl" and isinstance(last, str):
            script.narrow(script.between(last, 0, UNBOUNDED_BITS))
        if name == "feq" and isinstance(last, float) and abs(last) > 0:
            # Identity lets z3 substitute the constant, and differs only at zero and NaN.
            name = "eq"
        if name in TEMPLATES:
            return script.bind(*TEMPLATES[name], *arguments)
        if name in ROUNDING_MODES:
            script.narrow(script("lt", script("fabs", first), 2.0 ** min(self.width - 2, 63)))
            return script.bind(
                "i", f"((_ fp.to_sbv {self.width}) {ROUNDING_MODES[name]} {{}})", first
            )
        if name == "round_up":
            floor = script("floor", first)
            half = script("fadd", script("to_float", floor), 0.5)
            script.narrow(script("lt", script("fabs", first), 2.0**52))
            return script("ite", script("le", half, first), script("add", floor, 1), floor)
        if name == "signed" and isinstance(last, int) and last < self.width:
            low_bits = f"((_ extract {last - 1} 0) {{}})"
            return script.bind("i", f"((_ sign_extend {self.width - last}) {low_bits})", first)
        if name == "rotate" and self.width > WORD_BITS:
            rotated = f"((_ rotate_left {last}) ((_ extract {WORD_BITS - 1} 0) {{}}))"
            return script.bind("i", f"((_ zero_extend {self.width - WORD_BITS}) {rotated})", first)
        if name == "abs":
            return script("ite", script("lt", first, 0), script("neg", first), first)
        if name == "bit_count":
            magnitude, total = script("abs", first), 0
            for place in range(self.width - 1):
                total = script("add", total, script("and", script("shr", magnitude, place), 1))
            return total
        raise Inexpressible(name)


def integer_range(low: int | None, high: int | None) -> tuple[int, int]:
    """The part of an integer's domain that bit vectors search."""
    reach = 1 << UNBOUNDED_BITS
    centre = max(0, low or 0) + min(0, high or 0)
    low = centre - reach if low is None else max(low, centre - reach)
    return low, centre + reach if high is None else min(high, centre + reach)


def _only_wrapped(point: Point, cone: list[int]) -> dict[int, int]:
    """For each term of which only low bits are ever used, how many. It may overflow harmlessly."""
    graph = point.graph
    used: dict[int, float] = {}
    for term in reversed(cone):
        name, arguments = graph.operators[term], graph.arguments[term]
        last = (
            graph.values[arguments[-1]] if arguments and not graph.supports[arguments[-1]] else -1
        )
        bits = used.get(term, math.inf) if name in MODULAR else math.inf
        if name in ("signed", "and") and last >= 0:
            bits = last if name == "signed" else last.bit_length()
        for place, argument in enumerate(arguments):
            is_count = place == 1 and name in ("shl", "signed")
            used[argument] = max(used.get(argument, 0), math.inf if is_count else bits)
    return {
        term: int(bits)
        for term, bits in used.items()
        if bits < math.inf and graph.supports[term] and graph.operators[term] in MODULAR
    }


def _magnitudes(point: Point, cone: list[int]) -> dict[int, int]:
    """For each integer term, a bound on the bits of its magnitude."""
    graph = point.graph
    bits: dict[int, int] = {}
    for term in cone:
        value: Any = point.value(term)
        if type(value) is not int:
            continue
        name, arguments = graph.operators[term], graph.arguments[term]
        sizes = [bits.get(argument, 0) for argument in arguments]
        constants = [
            graph.values[argument] for argument in arguments if not graph.supports[argument]
        ]
        if not graph.supports[term]:
            size = value.bit_length()
        elif name == "var":
            domain = graph.domains[graph.variable_of(term)]
            size = max(end.bit_length() for end in integer_range(domain.low, domain.high))
        elif name == "and" and constants and constants[0] >= 0:
            size = constants[0].bit_length()
        elif name in ("add", "sub", "and", "or", "xor", "neg", "abs", "ite", "floordiv", "shr"):
            size = max(sizes) + (name in ("add", "sub"))
        elif name in ("mod", "rem"):
            size = sizes[1]
        elif name == "quot":
            size = sizes[0]
        elif name == "signed":
            size = max(graph.values[arguments[1]], 1)
        elif name == "rotate":
            size = WORD_BITS
        elif name == "mul":
            size = sum(sizes)
        elif name in ("shl", "pow"):
            count = UNBOUNDED_BITS if graph.supports[arguments[1]] else graph.values[arguments[1]]
            size = sizes[0] + count if name == "shl" else sizes[0] * count
        elif name in SMALL_RESULTS:
            size = CODE_POINT_BITS
        else:
            size = max(UNBOUNDED_BITS, value.bit_length() + 4)
        bits[term] = size
    return bits
