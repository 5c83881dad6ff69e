"""Operators that no Python trace uses: z3 must find of them what evaluating them gives."""

from random import Random

import pytest

from edgewise.choices import encode_choice, encode_choices
from edgewise.runtimes.protocol import Input
from edgewise.runtimes.traces import Trace, Variable
from edgewise.solver.graph import Graph
from edgewise.solver.points import Budget, Point
from edgewise.solver.smt.encoding import Encoding
from edgewise.solver.smt.process import Z3Process

X, Y = "x", "y"
INTEGER_FORMS = [
    ("quot", X, Y),
    ("rem", X, Y),
    ("signed", X, 8),
    ("signed", ("mul", ("xor", X, 5), ("add", Y, 2**31 - 1)), 32),
    ("add", ("and", ("shl", X, 20), 255 << 16), ("mul", X, Y)),
]
FLOAT_FORMS = [("round_up", X), ("identical", X, ("fneg", Y)), ("frem", X, Y)]
CASES = [
    (form, bits)
    for form in INTEGER_FORMS + FLOAT_FORMS
    for bits in (False, True)
    if (form[0], bits) != ("frem", True)
]


@pytest.fixture(scope="module")
def z3():
    process = Z3Process()
    yield process
    process.close()


def graph_of(form, values):
    """The form's graph, and terms that say that each variable, then the form, has its value."""
    kind, end = ("float", 1e4) if isinstance(values[0], float) else ("integer", 2**31)
    low, high = encode_choices([-end, end])
    variables = [Variable(kind=kind, position=at, low=low, high=high) for at in (0, 1)]
    terms = [("var", 0), ("var", 1)]

    def add(part):
        if part in (X, Y):
            return (X, Y).index(part)
        is_form = isinstance(part, tuple)
        terms.append((part[0], *map(add, part[1:])) if is_form else ("const", encode_choice(part)))
        return len(terms) - 1

    def build():
        given = Input(choices=encode_choices(values))
        return Graph(Trace(input=given, status="passed", terms=terms, variables=variables))

    root = add(form)
    pairs = zip((X, Y, form), (*values, build().values[root]), strict=True)
    claims = [add(("eq", *pair)) for pair in pairs]
    return build(), claims


@pytest.mark.parametrize(("form", "bits"), CASES, ids=str)
def test_fixed_variables_force_the_evaluated_result(z3, form, bits):
    random = Random(1)
    for _ in range(8):
        values = [random.choice((-1, 1)) * random.randint(1, top) for top in (999, 9)]
        if form in FLOAT_FORMS:
            values = [random.choice((values[0], -values[1])) / 2, values[1] / 2]
        graph, (*pins, claim) = graph_of(form, values)
        for wanted, status in ((True, "sat"), (False, "unsat")):
            constraints = [*((pin, True) for pin in pins), (claim, wanted)]
            request = Encoding(Point(graph, Budget(60)), constraints, bits).request()
            assert z3.ask({**request, "limit": 50_000_000, "seed": 0}, 60).status == status, values
