import pytest

from edgewise.inference.formulas import num, plus, var
from edgewise.inference.implication import Prover
from edgewise.inference.messages import Premise

X, Y = var("x"), var("y")
SUCCESSOR = Premise("hypothesis", ("eq", Y, plus(X, 1)))


def implied_by(formula, *premises, whole=True):
    return Prover().implied_by(formula, premises, whole)


def test_the_most_telling_source_is_named():
    domain = Premise("domain", ("ge", X, num(0)))
    assert implied_by(("gt", Y, X), SUCCESSOR, domain) == "hypothesis"
    assert implied_by(("gt", Y, num(0)), SUCCESSOR, domain) == "domain"
    assert implied_by(("gt", Y, num(1)), SUCCESSOR, domain) is None


@pytest.mark.parametrize(("whole", "source"), [(True, "precondition"), (False, None)])
def test_floats_are_not_taken_for_integers(whole, source):
    positive = Premise("precondition", ("gt", X, num(0)))
    assert implied_by(("ge", X, num(1)), positive, whole=whole) == source


def test_equal_values_have_equal_lengths_and_traits():
    same = Premise("check", ("eq", X, Y))
    assert implied_by(("eq", ("len", X), ("len", Y)), same) == "check"
    assert implied_by(("sorted", X), same, Premise("source", ("sorted", Y))) == "check"
    assert implied_by(("sorted", X), same, Premise("source", ("distinct", Y))) is None


def test_contradictory_premises_imply_nothing():
    premises = Premise("check", ("gt", X, num(0))), Premise("check", ("lt", X, num(0)))
    assert implied_by(("eq", X, num(7)), *premises) is None


def test_a_question_is_asked_once():
    prover = Prover()
    prover.implied_by(("gt", Y, X), [SUCCESSOR], True)
    first = prover.work
    assert prover.implied_by(("gt", Y, X), [SUCCESSOR], True) == "hypothesis"
    assert prover.work - first < 100 < first
