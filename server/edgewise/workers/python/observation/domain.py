"""The bounds and filters that a strategy's own description states."""

from __future__ import annotations

import ast

from edgewise.workers.python.observation.expressions import Outlined, outline
from edgewise.workers.python.observation.syntax import callee_name

_BOUNDS = {
    "min_value": "{} >= {}",
    "max_value": "{} <= {}",
    "min_size": "len({}) >= {}",
    "max_size": "len({}) <= {}",
}


def domain_facts(name: str, strategy: str) -> list[Outlined]:
    """`strategy` is text such as `integers(min_value=0).filter(lambda n: n != 3)`."""
    try:
        node = ast.parse(strategy, mode="eval").body
    except (SyntaxError, ValueError):
        return []
    facts = []
    while True:
        match node:
            case ast.Call(ast.Attribute(inner, "filter"), [predicate]):
                if isinstance(predicate, ast.Lambda) and predicate.args.args:
                    for each in ast.walk(predicate.body):
                        if isinstance(each, ast.Name) and each.id == predicate.args.args[0].arg:
                            each.id = name
                    facts.append(outline(predicate.body))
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
                return facts + [outline(ast.parse(text, mode="eval").body) for text in texts]
            case _:
                return facts
