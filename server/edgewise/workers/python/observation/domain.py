"""The bounds and filters that a strategy's own description states."""

from __future__ import annotations

import ast

from edgewise.workers.python.observation.premises import Reading, State, Tree
from edgewise.workers.python.observation.syntax import callee_name

_BOUNDS = {
    "min_value": "{} >= {}",
    "max_value": "{} <= {}",
    "min_size": "len({}) >= {}",
    "max_size": "len({}) <= {}",
}


def domain_facts(name: str, strategy: str, reading: Reading) -> list[Tree]:
    """`strategy` is text such as `integers(min_value=0).filter(lambda n: n != 3)`."""
    try:
        node = ast.parse(strategy, mode="eval").body
    except (SyntaxError, ValueError):
        return []
    argument = reading.value(name, State())
    facts = []
    while True:
        match node:
            case ast.Call(ast.Attribute(inner, "filter"), [predicate]):
                if isinstance(predicate, ast.Lambda) and predicate.args.args:
                    state = State(values={predicate.args.args[0].arg: argument})
                    facts.append(reading.truth(predicate.body, state))
                node = inner
            case ast.Call(ast.Name(), positional, keywords):
                bounds = {keyword.arg or "": keyword.value for keyword in keywords}
                if callee_name(node) in ("integers", "floats"):
                    bounds.update(zip(("min_value", "max_value"), positional, strict=False))
                texts = [
                    _BOUNDS[key].format(name, ast.unparse(bound))
                    for key, bound in bounds.items()
                    if key in _BOUNDS
                ]
                tests = (ast.parse(text, mode="eval").body for text in texts)
                return facts + [reading.truth(test, State()) for test in tests]
            case _:
                return facts
