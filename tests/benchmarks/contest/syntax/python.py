"""Mutations and probes for Python source."""

import ast
import itertools

from contest.syntax.mutation import Mutation, operator_span, probe_name

SUFFIXES = (".py",)
METER = ("contest_meter.py", "contest_meter.py")
"""Its file among the runners, and its place among the packages."""
_SWAPS = {
    ast.Lt: ("<", "<="),
    ast.LtE: ("<=", "<"),
    ast.Gt: (">", ">="),
    ast.GtE: (">=", ">"),
    ast.Eq: ("==", "!="),
    ast.NotEq: ("!=", "=="),
    ast.Add: ("+", "-"),
    ast.Sub: ("-", "+"),
    ast.Mult: ("*", "+"),
    ast.FloorDiv: ("//", "%"),
    ast.Mod: ("%", "//"),
    ast.LShift: ("<<", ">>"),
    ast.RShift: (">>", "<<"),
    ast.BitAnd: ("&", "|"),
    ast.BitOr: ("|", "&"),
    ast.And: ("and", "or"),
    ast.Or: ("or", "and"),
}


def mutations(file, source, cache):
    """Each with the probe at its function's entry."""
    lines = [0, *itertools.accumulate(map(len, source.splitlines(keepends=True)))]

    def span(node):
        return (
            lines[node.lineno - 1] + node.col_offset,
            lines[node.end_lineno - 1] + node.end_col_offset,
        )

    def visit(node, entry):
        # Messages are not checked by any property.
        if isinstance(node, ast.Raise | ast.Assert | ast.JoinedStr):
            return
        if isinstance(node, ast.FunctionDef):
            entry = probe_name("entry", file, node.lineno)
        if entry:
            for place, replacement in _changes(node, source, span):
                if place:
                    yield entry, Mutation(file, node.lineno, *place, replacement)
        for child in ast.iter_child_nodes(node):
            yield from visit(child, entry)

    return visit(ast.parse(source), None)


def _changes(node, source, span):
    operations = []
    match node:
        case ast.If(test=test) | ast.IfExp(test=test):
            yield span(test), "False"
        case ast.Constant(value=value) if type(value) is int:
            yield span(node), f"({value + 1})"
            yield span(node), f"({value - 1})"
        case ast.Compare():
            operations = zip(
                [node.left, *node.comparators], node.ops, node.comparators, strict=False
            )
        case ast.BinOp():
            operations = [(node.left, node.op, node.right)]
        case ast.AugAssign():
            operations = [(node.target, node.op, node.value)]
        case ast.BoolOp():
            operations = [(left, node.op, right) for left, right in itertools.pairwise(node.values)]
    for left, operator, right in operations:
        if type(operator) in _SWAPS:
            old, new = _SWAPS[type(operator)]
            yield operator_span(source, span(left)[1], span(right)[0], old), new


def with_probes(file, source, cache):
    tree = ast.parse(source)
    functions = [
        node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
    ]
    inside = dict.fromkeys(node for function in functions for node in ast.walk(function))
    numbers = itertools.count()

    def probe(name=None):
        name = name or probe_name("edge", file, next(numbers))
        return ast.Attribute(ast.Name("_meter"), name)

    def before(value):
        return ast.Subscript(ast.Tuple([probe(), value]), ast.Constant(1))

    for node in inside:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                entry = probe(probe_name("entry", file, node.lineno))
                node.body.insert(ast.get_docstring(node) is not None, ast.Expr(entry))
            case ast.If() | ast.For() | ast.While():
                node.body.insert(0, ast.Expr(probe()))
                node.orelse.insert(0, ast.Expr(probe()))
            case ast.ExceptHandler() | ast.match_case():
                node.body.insert(0, ast.Expr(probe()))
            case ast.IfExp():
                node.body, node.orelse = before(node.body), before(node.orelse)
    if functions:
        preamble = itertools.takewhile(_must_come_first, tree.body)
        tree.body.insert(len(list(preamble)), ast.Import([ast.alias("contest_meter", "_meter")]))
    return ast.unparse(tree).encode()


def _must_come_first(statement):
    match statement:
        case ast.Expr(value=ast.Constant()) | ast.ImportFrom(module="__future__"):
            return True
    return False
