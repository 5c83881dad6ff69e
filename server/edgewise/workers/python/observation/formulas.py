"""Turns a formula's text into code over snapshots, so that what is checked is what is shown."""

from __future__ import annotations

import ast
import functools
from collections.abc import Callable
from types import CodeType
from typing import Any, NamedTuple

from edgewise.digests import digest
from edgewise.workers.python.observation import values
from edgewise.workers.python.observation.syntax import path_of

_BUILT_INS = (abs, bool, bytearray, bytes, dict, float, frozenset, int, len, list, set, sorted)
_SCOPE = {"__builtins__": {item.__name__: item for item in (*_BUILT_INS, str, tuple, type)}}


class Slot(NamedTuple):
    """One reading of one variable."""

    name: str
    path: values.Path
    old: bool
    """It is read at the function's entry."""
    snapshot: Callable[[Any], Any]


class Expression(NamedTuple):
    source: str
    """With a slot's name in place of each variable."""
    code: CodeType
    slots: tuple[Slot, ...]

    def evaluate(self, readings: dict[str, Any]) -> bool | None:
        """None where a variable could not be read. A formula that raises does not hold."""
        try:
            return bool(eval(self.code, _SCOPE, readings))
        except (NameError, RecursionError):
            return None
        except (TypeError, AttributeError, ArithmeticError):
            return False


@functools.lru_cache(maxsize=4096)
def compile_expression(text: str) -> Expression:
    rewriter = _Slots()
    source = ast.unparse(rewriter.visit(ast.parse(text, mode="eval")))
    return Expression(source, compile(source, "<formula>", "eval"), tuple(rewriter.slots))


def variable_slot(text: str) -> Slot:
    return compile_expression(text).slots[0]._replace(name=text, snapshot=values.as_is)


class _Slots(ast.NodeTransformer):
    def __init__(self) -> None:
        self.slots: list[Slot] = []

    def visit(self, node: ast.AST) -> Any:
        match node:
            case ast.Call(ast.Name("len"), [operand]):
                if slot := self._slot(operand, values.as_length):
                    return slot
                node.args = [self.visit(operand)]
            case ast.Compare(ast.Call(ast.Name("type"), [operand]) as call):
                call.args = [self._slot(operand, values.as_is)]
            case ast.Compare(operand, [ast.Is() | ast.IsNot()]):
                node.left = self._slot(operand, values.as_is)
            case ast.Call(ast.Attribute(owner) as method):
                method.value = self.visit(owner)
            case ast.Call(ast.Name(name), arguments) if name != "old":
                node.args = [self.visit(argument) for argument in arguments]
            case ast.Call() | ast.Name() | ast.Attribute() | ast.Subscript():
                return self._slot(node, values.as_data)
            case _:
                return self.generic_visit(node)
        return node

    def _slot(self, node: ast.expr, snapshot: Callable[[Any], Any]) -> Any:
        """None unless the node is a variable."""
        match node:
            case ast.Call(ast.Name("old"), [inner]):
                path, old = path_of(inner), True
            case _:
                path, old = path_of(node), False
        if path is None:
            return None
        name = "slot_" + digest(repr(path), str(old), snapshot.__name__)
        self.slots.append(Slot(name, path, old, snapshot))
        return ast.Name(name, ast.Load())
