import pytest

from edgewise.choices import decode_choices
from edgewise.solver.solver import Solver
from support.shadowed import Shadowed


def stating(formula):
    source = f"""
    def check(a, b):
        goal({formula!r}, dict(a=a, b=b), 'the label')
        return a != 99
    """
    return Shadowed(source, a="st.integers()", b="st.integers()")


@pytest.mark.parametrize(
    "formula",
    [
        "a <= b + 1000",
        "0 <= a < 500",
        "not a > 700 or b != 2 * a",
        "a == 2 or not (b == 77 and a < -5)",
        "a != 4000 and b // a < 50",
        "a not in (4, 5)",
    ],
)
def test_flipping_a_goal_falsifies_its_formula(formula):
    trace = stating(formula).trace([1, 2])
    goal, later = trace.decisions
    assert (goal.site, goal.kind, goal.binding, later.kind) == (
        "the label",
        "goal",
        False,
        "branch",
    )
    solver = Solver(seed=0)
    [candidate] = solver.flip(trace, 0, seconds=60).candidates
    solver.close()
    assert not eval(formula, dict(zip("ab", decode_choices(candidate.choices), strict=True)))


@pytest.mark.parametrize("formula", ["a > b", "1 < 2", "a.missing", "a <"])
def test_a_formula_that_is_false_constant_or_broken_is_no_goal(formula):
    assert [decision.kind for decision in stating(formula).trace([1, 2]).decisions] == ["branch"]
