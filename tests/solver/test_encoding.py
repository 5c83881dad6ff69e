"""What z3 is told of each operator, against what evaluating it gives."""

import math

import pytest

from edgewise.choices import encode_choice
from edgewise.solver.graph import Graph
from edgewise.solver.points import Budget, Point
from edgewise.solver.smt.encoding import Encoding
from edgewise.solver.smt.process import Z3Process
from support.modelled_expressions import EXPRESSIONS, FLOATS, INTEGERS, PACKED
from support.shadowed import Shadowed

SAMPLES = 3
NEVER_EXACT_OVER_REALS = ("x < math.inf", "math.exp(y / 9)", "math.isclose(x, y, abs_tol=9)")
SLOW_OVER_FLOATS = ("round(y, 2)", "float('%.2f' % y)", "math.sqrt(y)")
CASES = [
    pytest.param(expression, given, bits, id=f"{expression}: {'bits' if bits else 'arithmetic'}")
    for expression, given in EXPRESSIONS
    for bits in (False, True)
    if expression not in (SLOW_OVER_FLOATS if bits else NEVER_EXACT_OVER_REALS)
    and (not bits or given in (INTEGERS, FLOATS, PACKED))
]


@pytest.fixture(scope="module")
def z3():
    process = Z3Process()
    yield process
    process.close()


def graph_with_pins(program, choices):
    """The trace, constraints that fix its variables, and those that its results should meet."""
    trace = program.trace(choices)
    if any(isinstance(c, int | float) and not abs(c) < 2**62 for c in choices):
        return None

    def equals(term, value):
        value = value.decode("latin-1") if isinstance(value, bytes) else value
        trace.terms.append(("const", encode_choice(value)))
        trace.terms.append(("eq", term, len(trace.terms) - 1))
        return len(trace.terms) - 1, True

    values = Graph(trace).values
    pins = [equals(n, values[n]) for n, term in enumerate(list(trace.terms)) if term[0] == "var"]
    claims = [(decision.term, decision.taken) for decision in trace.decisions]
    if program.term is not None and program.result == program.result:
        claims.append(equals(program.term, program.result))
    return Graph(trace), pins, claims


def ask(z3, graph, constraints, bits):
    encoding = Encoding(Point(graph, Budget(60)), constraints, bits)
    verdict = z3.ask({**encoding.request(), "limit": 50_000_000, "seed": 0}, 60)
    assert verdict.message == ""
    return verdict.status


@pytest.mark.parametrize(("expression", "given", "bits"), CASES)
def test_fixed_variables_force_the_evaluated_result(z3, expression, given, bits):
    program = Shadowed(expression, **given)
    checked = 0
    for _ in range(40 * SAMPLES):
        pinned = graph_with_pins(program, program.sample())
        if pinned is None or not pinned[2]:
            continue
        graph, pins, claims = pinned
        floats = [
            graph.values[t]
            for t in graph.cone(t for t, _ in claims)
            if isinstance(graph.values[t], float)
        ]
        # The reals agree with floats only where nothing is rounded.
        if not bits and not all(
            math.isfinite(f) and (f * 64).is_integer() and abs(f) < 2**40 for f in floats
        ):
            continue
        assert ask(z3, graph, pins + claims, bits) == "sat", graph.trace.input
        term, wanted = claims[-1]
        assert ask(z3, graph, [*pins, (term, not wanted)], bits) == "unsat", graph.trace.input
        if (checked := checked + 1) == SAMPLES:
            break
    assert checked
