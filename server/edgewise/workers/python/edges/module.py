"""What is known of the module being rewritten, and the probes given out so far."""

from __future__ import annotations

import ast
import itertools

from edgewise.digests import digest
from edgewise.workers.python.edges.pragmas import Pragmas
from edgewise.workers.python.edges.sites import Tables
from edgewise.workers.python.edges.source import Source
from edgewise.workers.python.preconditions import assume_calls

# Together 53 bits, which a JSON number holds exactly in any language.
_PATH_BITS = 33
_INDEX_BITS = 20


class Module:
    def __init__(self, tree: ast.Module, text: str, relative_path: str) -> None:
        self.source = Source(text, relative_path)
        self.pragmas = Pragmas(text)
        self.tables = Tables(functions={}, owner={}, constants={}, module_constants=[])
        uses_hypothesis = "hypothesis" in text
        self.preconditions = set(assume_calls(tree) if uses_hypothesis else ())
        self.filters = _filter_lambdas(tree) if uses_hypothesis else set()
        self._base = (int(digest(relative_path), 16) % (1 << _PATH_BITS)) << _INDEX_BITS
        self._indexes = itertools.count()

    def new_probe(self) -> int:
        index = next(self._indexes)
        if index >> _INDEX_BITS:
            raise OverflowError(f"the file needs more than {1 << _INDEX_BITS:,} probes")
        return self._base | index


def _filter_lambdas(tree: ast.Module) -> set[ast.Lambda]:
    """The lambdas that may be given to a strategy's `filter`.

    Hypothesis turns such a lambda into bounds if its bytecode matches its source. With probes
    in it, the same choices would give other values than in the user's own test run.
    """
    found = set()
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Attribute(attr="filter"), [ast.Lambda() as predicate]):
                found.add(predicate)
    return found
