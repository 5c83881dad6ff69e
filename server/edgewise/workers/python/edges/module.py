"""What is known of the module being rewritten, and the probes given out so far."""

from __future__ import annotations

import ast
import itertools
import re

from edgewise.digests import digest
from edgewise.workers.python.edges.pragmas import Pragmas
from edgewise.workers.python.edges.sites import Tables
from edgewise.workers.python.edges.source import Source
from edgewise.workers.python.preconditions import assume_calls

# Together 53 bits, which a JSON number holds exactly in any language.
_PATH_BITS = 33
_INDEX_BITS = 20

_USES_HYPOTHESIS = re.compile(r"from\s+hypothesis\b|import(?:\s|orskip).*\bhypothesis\b|@given\(")


class Module:
    def __init__(self, tree: ast.Module, text: str, relative_path: str) -> None:
        self.source = Source(text, relative_path)
        self.pragmas = Pragmas(text)
        self.tables = Tables(functions={}, owner={}, constants={}, module_constants=[])
        uses_hypothesis = _USES_HYPOTHESIS.search(text)
        self.preconditions = set(assume_calls(tree) if uses_hypothesis else ())
        self.strategy_lambdas = _strategy_lambdas(tree) if uses_hypothesis else set()
        self._base = (int(digest(relative_path), 16) % (1 << _PATH_BITS)) << _INDEX_BITS
        self._indexes = itertools.count()

    def new_probe(self) -> int:
        index = next(self._indexes)
        if index >> _INDEX_BITS:
            raise OverflowError(f"the file needs more than {1 << _INDEX_BITS:,} probes")
        return self._base | index


def _strategy_lambdas(tree: ast.Module) -> set[ast.Lambda]:
    """The lambdas that strategies are built from, which must stay as they were written.

    Hypothesis reads a lambda's source only if the bytecode matches. With probes in it, a strategy
    would be shown as `<unknown>`, and a filter would not become bounds, so that the same choices
    would give other values than in the user's own test run.
    """
    found: set[ast.Lambda] = set()
    for node in ast.walk(tree):
        match node:
            case (
                ast.Call(ast.Attribute(attr="filter" | "map" | "flatmap"))
                | ast.Call(ast.Attribute(attr="builds" | "recursive" | "deferred"))
                | ast.Call(ast.Name("builds" | "recursive" | "deferred"))
            ):
                arguments = [*node.args, *(keyword.value for keyword in node.keywords)]
                found.update(each for each in arguments if isinstance(each, ast.Lambda))
            case ast.keyword("unique_by", ast.Lambda() as key):
                found.add(key)
    return found
