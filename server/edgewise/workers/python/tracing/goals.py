"""Records a formula as one decision, whose other outcome falsifies it."""

from __future__ import annotations

import ast
from functools import lru_cache
from types import CodeType
from typing import Any

from edgewise.workers.python.tracing.recording import Recording, Term
from edgewise.workers.python.tracing.rewriting import Rewriter

Formula = CodeType | tuple[str, list["Formula"]]
"""A compiled leaf, or a connective with its operands."""


def goal(source: str, variables: dict[str, Any], label: str) -> None:
    recording = Recording.active
    if recording is None or recording.captured is not None:
        return
    try:
        condition, holds = _evaluate(recording, _parse(source), dict(variables))
    except Exception:
        return
    finally:
        recording.captured = None
    if holds and not recording.is_constant(condition):
        recording.add(label, "goal", condition, True, binding=False)


@lru_cache(maxsize=1024)
def _parse(source: str) -> Formula:
    return _formula(ast.parse(source, mode="eval").body)


def _formula(node: ast.expr) -> Formula:
    if isinstance(node, ast.BoolOp):
        return "all" if isinstance(node.op, ast.And) else "any", list(map(_formula, node.values))
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        return "not", [_formula(node.operand)]
    return compile(ast.Expression(Rewriter().visit(node)), "<goal>", "eval")


def _evaluate(recording: Recording, formula: Formula, names: dict[str, Any]) -> tuple[Term, bool]:
    if isinstance(formula, CodeType):
        return _leaf(recording, formula, names)
    connective, operands = formula
    if connective == "not":
        condition, holds = _evaluate(recording, operands[0], names)
        return recording.term("not", condition), not holds
    decisive = connective == "any"
    conditions, settled = [], False
    for operand in operands:
        try:
            condition, holds = _evaluate(recording, operand, names)
        except Exception:
            # Python would not have evaluated it. Should a guard change, assume the worst.
            if not settled:
                raise
            condition, holds = recording.constant(not decisive), not decisive
        conditions.append(condition)
        settled = settled or holds == decisive
    return recording.term(connective, *conditions), settled == decisive


def _leaf(recording: Recording, code: CodeType, names: dict[str, Any]) -> tuple[Term, bool]:
    """It keeps its value for as long as every comparison made for it keeps its outcome."""
    captured: list[tuple[Term, bool]] = []
    recording.captured = captured
    holds = bool(eval(code, names))
    outcomes = [term if taken else recording.term("not", term) for term, taken in captured]
    unchanged = outcomes[0] if len(outcomes) == 1 else recording.term("all", *outcomes)
    return unchanged if holds else recording.term("not", unchanged), holds
