"""Turns constraints into a request for z3, and z3's model back into a point."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from edgewise.choices import Choice
from edgewise.solver.domains import Domain
from edgewise.solver.graph import Constraint
from edgewise.solver.points import Point
from edgewise.solver.smt import dates, texts
from edgewise.solver.smt.arithmetic import Arithmetic
from edgewise.solver.smt.bits import Bits, integer_range
from edgewise.solver.smt.script import Inexpressible, Scalar, Script, sort_of

SMALL = (1 << 8, 1 << 32)
"""The magnitudes within which a solution is preferred."""
HUGE_BITS = 512
MAX_ALPHABET_RANGES = 12
MAX_EXPONENT = 8
DIVISIONS = ("floordiv", "mod", "quot", "rem", "ratio", "fdiv", "ffloordiv", "fmod", "frem")
TERM_WORK = 5
EXPRESSION_WORK = 6


class Encoding:
    """What a theory cannot express keeps its current value, and so do its arguments."""

    def __init__(self, point: Point, constraints: Sequence[Constraint], bits: bool) -> None:
        self.point = point
        self.graph = point.graph
        defined = [(term, wanted) for term, wanted in constraints if point.value(term) is not None]
        cone = self.graph.cone(term for term, _ in defined)
        self.bits = bits
        self.script = Script(Bits(point, cone) if bits else Arithmetic())
        self.encoded: dict[int, Any] = {}
        self._variables: dict[int, Any] = {}
        self._dates: dict[Scalar, dict[str, Scalar]] = {}
        self._unpadded = {
            argument
            for term in cone
            if self.graph.operators[term] != "pad_zeros"
            for argument in self.graph.arguments[term]
        }
        for term in cone:
            before = self.script.size
            self.encoded[term] = self._encode(term)
            point.budget.spend(TERM_WORK + EXPRESSION_WORK * (self.script.size - before))
        for term, wanted in defined:
            condition = self.encoded[term]
            self.script.require(condition if wanted else self.script("not", condition))

    def request(self) -> dict[str, Any]:
        s = self.script
        numbers = [v for v in self._variables.values() if isinstance(v, str) and sort_of(v) == "i"]
        preferences = []
        for bound in SMALL if numbers else ():
            with suppress(Inexpressible):
                small = s("all", *(s.between(number, -bound, bound) for number in numbers))
                preferences.append(s.declare("b", "p"))
                s.require(s("any", s("not", preferences[-1]), small))
        return {"script": s.text(), "logic": s.theory.logic, "preferences": preferences}

    def decode(self, values: dict[str, Choice]) -> Point:
        point = self.point
        for index, name in self._variables.items():
            value: Any = point.variable(index)
            if isinstance(name, list):
                pairs = zip(name, value, strict=True)
                value = "".join(chr(int(values.get(code, ord(char)))) for code, char in pairs)
            else:
                value = values.get(name, value)
            if (value := self.graph.domains[index].nearest(value)) is not None:
                point = point.assign(index, value)
        return point

    def _encode(self, term: int) -> Any:
        name, value = self.graph.operators[term], self.point.value(term)
        arguments = [self.encoded[argument] for argument in self.graph.arguments[term]]
        if name in ("set", "table"):
            return tuple(arguments)
        # Digits that are only ever padded are spelled with their padding, at its size.
        if not self.graph.supports[term] or (name == "digits" and term not in self._unpadded):
            return _constant(value)
        if name == "var":
            index = self.graph.variable_of(term)
            self._variables[index] = self._declare(self.graph.domains[index], value)
            return self._variables[index]
        now = texts.Now(self.point.operands(term), value)
        try:
            return self._operation(term, name, now, arguments)
        except Inexpressible:
            self.script.exact = False
            for argument, operand in zip(arguments, now.operands, strict=True):
                if not isinstance(argument, tuple) and operand == operand:
                    with suppress(Inexpressible):
                        self.script.narrow(texts.equal(self.script, argument, _constant(operand)))
            return _constant(value)

    def _declare(self, domain: Domain, value: Any) -> Any:
        s = self.script
        if domain.is_text:
            spans = list(domain.alphabet[:MAX_ALPHABET_RANGES])
            s.exact &= domain.low == domain.high and len(spans) == len(domain.alphabet)
            names = [s.declare("i", "v") for _ in value]
            for name, char in zip(names, value, strict=True):
                s.require(s("any", texts.inside(s, name, spans), s("eq", name, ord(char))))
            return names
        name = s.declare(sort_of(value), "v")
        low, high = domain.low, domain.high
        if domain.kind == "float":
            nan = s("is_nan", name) if domain.variable.allow_nan else False
            s.require(s("any", nan, s.between(name, low, high)))
            if domain.smallest > math.ulp(0.0):
                s.require(s("not", s.between(s("fabs", name), math.ulp(0.0), _below(domain))))
        elif domain.is_number:
            if self.bits:
                low, high = integer_range(low, high)
            s.exact &= (low, high) == (domain.low, domain.high) and domain.kind != "length"
            # Leaving out an enormous outer bound only widens the search; `decode` restores it.
            if low is not None and low > -(1 << HUGE_BITS):
                s.require(s("le", low, name))
            if high is not None and high < 1 << HUGE_BITS:
                s.require(s("le", name, high))
        return name

    def _operation(self, term: int, name: str, now: texts.Now, arguments: list[Any]) -> Any:
        s = self.script
        first, last = arguments[0], arguments[-1]
        if name in DIVISIONS:
            s.require(s("not", s("eq", last, 0)))
        if name == "pad_zeros" and self.graph.operators[self.graph.arguments[term][0]] == "digits":
            return self._padded_digits(term, now)
        if name in texts.TEXT_ENCODERS:
            return texts.TEXT_ENCODERS[name](s, now, *arguments)
        if name == "guess":
            s.exact = False
            return first
        if name == "eq":
            return texts.equal(s, first, last)
        if name in ("lt", "le") and isinstance(first, list):
            return texts.before(s, first, last, name == "le")
        if name == "member":
            return s("any", *(texts.equal(s, first, member) for member in last))
        if name == "lookup":
            return self._lookup(first, last, _constant(now.result))
        if any(isinstance(value, list) for value in arguments) or isinstance(now.result, str):
            raise Inexpressible(name)
        return self._arithmetic(term, name, arguments)

    def _padded_digits(self, term: int, now: texts.Now) -> texts.Text:
        """Lets a number take any size that fills the same width."""
        number, radix = self.graph.arguments[self.graph.arguments[term][0]]
        value, width = self.encoded[number], now.operands[1]
        return texts.spell(self.script, value, now.result, self.graph.values[radix], width)

    def _lookup(self, key: Any, pairs: tuple[Any, ...], current: Any) -> Any:
        s = self.script
        result, found = current, []
        for candidate, value in zip(pairs[::2], pairs[1::2], strict=True):
            if isinstance(current, list) and len(value) != len(current):
                s.exact = False
                continue
            found.append(texts.equal(s, key, candidate))
            if isinstance(current, list):
                result = [s("ite", found[-1], a, b) for a, b in zip(value, result, strict=True)]
            else:
                result = s("ite", found[-1], value, result)
        s.require(s("any", *found))
        return result

    def _arithmetic(self, term: int, name: str, arguments: list[Scalar]) -> Scalar:
        s = self.script
        first, last = arguments[0], arguments[-1]
        if not any(isinstance(argument, str) for argument in arguments):
            return s(name, *arguments)
        if name in ("pow", "fpow") and last in range(1, MAX_EXPONENT + 1):
            s.exact &= name == "pow"
            product = first
            for _ in range(int(last) - 1):
                product = s("mul" if name == "pow" else "fmul", product, first)
            return product
        if name == "fpow" and last == 0.5:
            s.exact = False
            return s("sqrt", first)
        if name == "ratio":
            s.exact = False
            return s("fdiv", s("to_float", first), s("to_float", last))
        if name == "round_to" and last in range(16):
            s.exact = False
            return s("fdiv", s("to_float", s("round", s("fmul", first, 10.0**last))), 10.0**last)
        if name == "identical" and "i" in map(sort_of, arguments):
            raise Inexpressible(name)
        if name == "gcd":
            # Keeps the divisor, but not its arguments: fractions would otherwise never move.
            if not (divisor := self.point.value(term)):
                raise Inexpressible(name)
            s.narrow(s("all", *(s("eq", s("mod", side, divisor), 0) for side in arguments)))
            return divisor
        if name == "bit_length":
            most = getattr(s.theory, "width", 130) - 2
            magnitude, length = s("abs", first), most
            s.narrow(s("lt", magnitude, 1 << most))
            for size in reversed(range(most)):
                length = s("ite", s("lt", magnitude, 1 << size), size, length)
            return length
        if name == "ordinal":
            return dates.ordinal(s, *arguments)
        if name == "month_length":
            return dates.month_length(s, *arguments)
        if name in ("year", "month", "day"):
            if first not in self._dates:
                self._dates[first] = dates.fields(s, first)
            return self._dates[first][name]
        return s(name, *arguments)


def _constant(value: Any) -> Any:
    return texts.codes(value) if isinstance(value, str) else value


def _below(domain: Domain) -> float:
    return math.nextafter(domain.smallest, 0.0)
