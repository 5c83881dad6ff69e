"""Asks z3 whether a formula follows from what is known already.

Every value is a number here: lengths, traits and types are uninterpreted functions of it, and
zero stands for the empty value. The model is rough, but all it can do is hide a hypothesis.
"""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, get_args

from edgewise.inference.formulas import LEAVES, Tree, variables
from edgewise.inference.messages import Premise, Source

_RESOURCE_LIMIT = 200_000
"""z3's own count of steps. The queries are small and linear, so none should come near it."""
_QUERY_WORK, _PREMISE_WORK = 1_000, 8
_OPERATORS = {
    **{"add": "+", "sub": "-", "neg": "-", "and": "and", "or": "or", "not": "not"},
    **{"eq": "=", "ne": "distinct", "lt": "<", "le": "<=", "gt": ">", "ge": ">=", "between": "<="},
    "alike": "=",
}


class Prover:
    def __init__(self) -> None:
        self.work = 0
        self._context: Any = None
        self._answers: dict[str, Source | None] = {}

    def implied_by(self, formula: Tree, premises: Sequence[Premise], whole: bool) -> Source | None:
        """The most telling source of the premises that imply the formula, or None.

        With `whole` the variables are integers, and otherwise reals.
        """
        self.work += _PREMISE_WORK * len(premises)
        bearing = _bearing(formula, premises)
        if not bearing:
            return None
        script = _Script(whole, formula, bearing).text
        if script not in self._answers:
            self._answers[script] = self._ask(script)
        return self._answers[script]

    def _ask(self, script: str) -> Source | None:
        import z3

        if self._context is None:
            self._context = z3.Context()
        self.work += _QUERY_WORK
        solver = z3.SimpleSolver(ctx=self._context)
        solver.set(rlimit=_RESOURCE_LIMIT, ctrl_c=False)
        solver.from_string(script)
        sources: tuple[Source, ...] = get_args(Source)
        switches = [z3.Bool(source, self._context) for source in sources]
        if solver.check(z3.Bool("goal", self._context), *switches) != z3.unsat:
            return None
        used = {switch.decl().name() for switch in solver.unsat_core()}
        self.work += _QUERY_WORK
        if solver.check(*switches) != z3.sat:
            return None  # Premises that contradict each other would imply anything.
        return next((source for source in sources if source in used), "source")


def _bearing(formula: Tree, premises: Sequence[Premise]) -> list[Premise]:
    """Those connected to the formula, less the ones that only give a name to something."""
    names = {premise: set(variables(premise.tree)) for premise in premises}
    reached = set(variables(formula))
    found: dict[Premise, set[str]] = {}
    while more := {p: own for p, own in names.items() if p not in found and own & reached}:
        found |= more
        reached.update(*more.values())
    while True:
        uses = Counter(name for own in (set(variables(formula)), *found.values()) for name in own)
        idle = [
            premise
            for premise in found
            if premise.tree[0] == "eq"
            and any(side[0] == "var" and uses[side[1]] == 1 for side in premise.tree[1:])
        ]
        if not idle:
            return list(found)
        for premise in idle:
            del found[premise]


class _Script:
    """A query in SMT-LIB, with a switch for each source of premises."""

    def __init__(self, whole: bool, formula: Tree, premises: list[Premise]) -> None:
        trees = [formula, *(premise.tree for premise in premises)]
        self._sort = "Int" if whole and not any(map(_has_fraction, trees)) else "Real"
        self._symbols: dict[object, str] = {}
        self._lines = [f"(declare-const {name} Bool)" for name in ("goal", *get_args(Source))]
        self._lines.append(f"(assert (=> goal (not {self._write(formula)})))")
        for source, tree in premises:
            self._lines.append(f"(assert (=> {source} {self._write(tree)}))")
        self.text = "\n".join(self._lines)

    def _write(self, tree: Tree) -> str:
        name, operands = tree[0], tree[1:]
        match tree:
            case ("num", number):
                ratio = Fraction(abs(number))
                digits = f"(/ {ratio.numerator} {ratio.denominator})" if ratio % 1 else str(ratio)
                return f"(- {digits})" if number < 0 else digits
            case ("truthy" | "falsy", value):
                return f"({'distinct' if name == 'truthy' else '='} {self._write(value)} 0)"
            case ("not-null", value):
                return f"(not {self._write(('null', value))})"
            case ("len", value):
                inner = self._write(value)
                length = f"({self._symbol('len', self._sort, 'Int')} {inner})"
                self._lines.append(
                    f"(assert (and (>= {length} 0) (= (= {length} 0) (= {inner} 0))))"
                )
                return length
            case ("mul", first, second) if "num" in (first[0], second[0]):
                return f"(* {self._write(first)} {self._write(second)})"
            case ("mod", value, ("num", modulus)) if modulus > 0 and self._sort == "Int":
                return f"(mod {self._write(value)} {int(modulus)})"
            case ("rem", value, ("num", modulus)) if modulus > 0 and self._sort == "Int":
                inner = self._write(value)
                size = f"(mod (abs {inner}) {int(modulus)})"
                return f"(ite (< {inner} 0) (- {size}) {size})"
            case ("var" | "mul" | "mod" | "rem", *_):
                return self._symbol(tree, "", self._sort)
            case _ if name in _OPERATORS:
                return f"({_OPERATORS[name]} {' '.join(map(self._write, operands))})"
        predicate = self._symbol((name, *operands[1:]), self._sort, "Bool")
        return f"({predicate} {self._write(operands[0])})"

    def _symbol(self, key: object, argument: str, result: str) -> str:
        if key not in self._symbols:
            self._symbols[key] = f"s{len(self._symbols)}"
            self._lines.append(f"(declare-fun {self._symbols[key]} ({argument}) {result})")
        return self._symbols[key]


def _has_fraction(tree: Tree) -> bool:
    if tree[0] in LEAVES:
        return tree[0] == "num" and isinstance(tree[1], float)
    return any(map(_has_fraction, tree[1:]))
