"""Integers as Int, and floats as Real: quick, but blind to round-off, NaN and infinities."""

import math
import re
from decimal import Decimal

from edgewise.solver.smt.script import Inexpressible, Scalar, Script

ROUND_TO_EVEN = (
    "(let ((r (to_int (+ {0} 0.5))))"
    " (ite (and (= (to_real r) (+ {0} 0.5)) (= (mod r 2) 1)) (- r 1) r))"
)
INTEGER_TEMPLATES = {
    "eq": ("b", "(= {} {})"),
    "lt": ("b", "(< {} {})"),
    "le": ("b", "(<= {} {})"),
    "add": ("i", "(+ {} {})"),
    "sub": ("i", "(- {} {})"),
    "mul": ("i", "(* {} {})"),
    "neg": ("i", "(- {})"),
    "abs": ("i", "(abs {})"),
    "floordiv": ("i", "(ite (> {1} 0) (div {0} {1}) (div (- {0}) (- {1})))"),
    "mod": ("i", "(ite (> {1} 0) (mod {0} {1}) (- (mod (- {0}) (- {1}))))"),
    "quot": ("i", "(ite (< {0} 0) (- (div (- {0}) {1})) (div {0} {1}))"),
    "rem": ("i", "(ite (< {0} 0) (- (mod (- {0}) {1})) (mod {0} {1}))"),
}
REAL_TEMPLATES = {
    "feq": ("b", "(= {} {})"),
    "flt": ("b", "(< {} {})"),
    "fle": ("b", "(<= {} {})"),
    "identical": ("b", "(= {} {})"),
    "is_nan": ("b", "false"),
    "is_infinite": ("b", "false"),
    "fadd": ("f", "(+ {} {})"),
    "fsub": ("f", "(- {} {})"),
    "fmul": ("f", "(* {} {})"),
    "fdiv": ("f", "(/ {} {})"),
    "ffloordiv": ("f", "(to_real (to_int (/ {} {})))"),
    "fmod": ("f", "(- {0} (* {1} (to_real (to_int (/ {0} {1})))))"),
    "fneg": ("f", "(- {})"),
    "fabs": ("f", "(ite (< {0} 0.0) (- {0}) {0})"),
    "to_float": ("f", "(to_real {})"),
    "floor": ("i", "(to_int {})"),
    "ceil": ("i", "(- (to_int (- {})))"),
    "trunc": ("i", "(ite (< {0} 0.0) (- (to_int (- {0}))) (to_int {0}))"),
    "round": ("i", ROUND_TO_EVEN),
    "round_up": ("i", "(to_int (+ {} 0.5))"),
}
MAX_SHIFT = 4096


def _numeral(value: int, suffix: str = "") -> str:
    # Unlike `str`, Decimal converts integers of any size.
    digits = f"{Decimal(abs(value))}{suffix}"
    return f"(- {digits})" if value < 0 else digits


class Arithmetic:
    logic = ""
    expression_work = 12

    def __init__(self) -> None:
        self.sorts = {"b": "Bool", "i": "Int", "f": "Real"}

    def literal(self, value: float) -> str:
        if isinstance(value, int):
            return _numeral(value)
        if not math.isfinite(value):
            raise Inexpressible(repr(value))
        numerator, denominator = value.as_integer_ratio()
        return f"(/ {_numeral(numerator, '.0')} {_numeral(denominator, '.0')})"

    def build(self, script: Script, name: str, arguments: list[Scalar]) -> Scalar:
        if name in INTEGER_TEMPLATES:
            return script.bind(*INTEGER_TEMPLATES[name], *arguments)
        if name in REAL_TEMPLATES:
            script.exact = False
            finite = [isinstance(a, str) or math.isfinite(a) for a in arguments]
            if name in ("feq", "flt", "fle") and not all(finite):
                return script(name[1:], *(0.0 if isinstance(a, str) else a for a in arguments))
            return script.bind(*REAL_TEMPLATES[name], *arguments)
        if name == "signed" and isinstance(bits := arguments[1], int) and bits < MAX_SHIFT:
            half = 1 << (bits - 1)
            return script("sub", script("mod", script("add", arguments[0], half), 2 * half), half)
        if name == "frem":
            whole = script("to_float", script("trunc", script("fdiv", *arguments)))
            return script("fsub", arguments[0], script("fmul", whole, arguments[1]))
        if name == "sqrt":
            root = script.declare("f")
            script.narrow(script("le", 0.0, root))
            script.narrow(script("eq", script("fmul", root, root), arguments[0]))
            return root
        if name in ("and", "or", "xor"):
            return _with_mask(script, name, *sorted(arguments, key=lambda a: isinstance(a, int)))
        if name in ("shl", "shr") and isinstance(count := arguments[1], int) and count < MAX_SHIFT:
            return script("mul" if name == "shl" else "floordiv", arguments[0], 1 << count)
        raise Inexpressible(name)


def _with_mask(script: Script, name: str, value: Scalar, mask: Scalar) -> Scalar:
    if isinstance(mask, str):
        raise Inexpressible(name)
    common: Scalar = 0
    for run in re.finditer("1+", format(mask if mask >= 0 else ~mask, "b")[::-1]):
        field = script("mod", script("floordiv", value, 1 << run.start()), 1 << len(run[0]))
        common = script("add", common, script("mul", field, 1 << run.start()))
    if mask < 0:
        common = script("sub", value, common)
    if name == "and":
        return common
    overlap = script("mul", common, 1 if name == "or" else 2)
    return script("sub", script("add", value, mask), overlap)
