"""SMT-LIB text under construction, in terms of the solver's own operators."""

from typing import Any, Protocol

from edgewise.solver.operators import apply

Scalar = Any
"""A constant, or the name of an expression. The name's last letter is its sort: b, i or f."""

TRUTH = {"not": "not", "all": "and", "any": "or"}


class Inexpressible(Exception):
    """The theory in use has no way to say this."""


def sort_of(value: Scalar) -> str:
    if isinstance(value, str):
        return value[-1]
    return "b" if isinstance(value, bool) else "i" if isinstance(value, int) else "f"


class Theory(Protocol):
    logic: str
    expression_work: int
    """What each expression costs z3 to parse and prepare, which it does not count."""
    sorts: dict[str, str]

    def literal(self, value: float) -> str: ...

    def build(self, script: "Script", name: str, arguments: list[Scalar]) -> Scalar: ...


class Script:
    def __init__(self, theory: Theory) -> None:
        self.theory = theory
        self.exact = True
        """Whether `unsat` would hold for the real semantics and every size of text."""
        self._declarations: list[str] = []
        self._bindings: dict[str, str] = {}
        self._requirements: list[str] = []

    def declare(self, sort: str, prefix: str = "x") -> str:
        name = f"{prefix}{len(self._declarations)}{sort}"
        self._declarations.append(f"(declare-const {name} {self.theory.sorts[sort]})")
        return name

    def show(self, value: Scalar) -> str:
        if isinstance(value, bool):
            return "true" if value else "false"
        return value if isinstance(value, str) else self.theory.literal(value)

    def bind(self, sort: str, template: str, *arguments: Scalar) -> str:
        text = template.format(*map(self.show, arguments))
        return self._bindings.setdefault(text, f"t{len(self._bindings)}{sort}")

    def require(self, condition: Scalar) -> None:
        if condition is not True:
            self._requirements.append(self.show(condition))

    @property
    def size(self) -> int:
        return len(self._bindings) + len(self._declarations)

    @property
    def contradictory(self) -> bool:
        return "false" in self._requirements

    def narrow(self, condition: Scalar) -> None:
        """Requires something that the query itself does not."""
        if condition is not True:
            self.exact = False
            self.require(condition)

    def between(self, value: Scalar, low: Scalar, high: Scalar) -> Scalar:
        return self("all", self("le", low, value), self("le", value, high))

    def __call__(self, name: str, *arguments: Scalar) -> Scalar:
        if name in ("all", "any"):
            decisive = name == "any"
            if any(argument is decisive for argument in arguments):
                return decisive
            arguments = tuple(argument for argument in arguments if isinstance(argument, str))
            if len(arguments) == 1:
                return arguments[0]
        if not any(isinstance(argument, str) for argument in arguments):
            if (value := apply(name, list(arguments))) is None:
                raise Inexpressible(name)
            return value
        if name in TRUTH:
            return self.bind("b", f"({TRUTH[name]}{' {}' * len(arguments)})", *arguments)
        if name == "ite":
            condition, then, otherwise = arguments
            if isinstance(condition, bool):
                return then if condition else otherwise
            if sort_of(then) != sort_of(otherwise):
                raise Inexpressible(name)
            return self.bind(sort_of(then), "(ite {} {} {})", *arguments)
        if name in ("eq", "lt", "le") and "f" in map(sort_of, arguments):
            name = "f" + name
            if any(isinstance(a, str) and sort_of(a) == "i" for a in arguments):
                self.exact = False
            arguments = tuple(a if sort_of(a) == "f" else self("to_float", a) for a in arguments)
        return self.theory.build(self, name, list(arguments))

    def text(self) -> str:
        lets = "".join(f"(let (({name} {text}))\n" for text, name in self._bindings.items())
        body = f"(and true {' '.join(self._requirements)})"
        return f"{''.join(self._declarations)}\n(assert {lets}{body}{')' * len(self._bindings)})"
