import textwrap

import pytest

from support.probed import Probed

CASES = {
    "if a:\n if z: pass": {"a: true"},
    "if a: pass\nelif z: pass": {"a: false"},
    "if a and z: pass": {"a: true"},
    "if a or b:\n if z: pass": {"a: true", "b: true"},
    "x = a or (1 if z else 2)": {"a: false"},
    "x = [1 if z else 2 for _ in a if b]": {"b: true"},
    "if a or b:\n if c: pass\nif z: pass": {"entry"},
    "if a: return\nif z: pass": {"a: false"},
    "if a and b: raise E\nif z: pass": {"a: false", "b: false"},
    "if a: return\nif b: pass\nif z: pass": {"a: false"},
    "for _ in a:\n if b: continue\n if z: pass": {"b: false"},
    "for _ in a:\n if b: break\nif z: pass": {"entry"},
    "for _ in a:\n if b: return\nif z: pass": {"a: left"},
    "for _ in a:\n if b: break\nelse: return\nif z: pass": {"b: true"},
    "while True:\n if a: return\n if b: break\nif z: pass": {"b: true"},
    "match a:\n case 0: return\n case 1: pass\nif z: pass": {"1: case 2", "a: no match"},
    "match a:\n case 0 if b: pass\nif z: pass": {"entry"},
    "match a:\n case 0 if z: pass": {"0: case 1"},
    "try: a()\nexcept z: pass": {"try"},
    "try: a()\nexcept E: pass\nif z: pass": {"entry"},
    "try: return a()\nexcept E: pass\nif z: pass": {"E: caught"},
    "try: return\nfinally:\n if z: pass": {"entry"},
    "with contextlib.suppress(E):\n if b: raise E\nif z: pass": {"entry"},
    "with a: raise E\nif z: pass": {"entry"},
    "with a:\n if b: return\nif z: pass": {"b: false"},
}


def function(body):
    return Probed("def f():\n" + textwrap.indent(body, " "))


@pytest.mark.parametrize(("body", "parents"), CASES.items())
def test_what_leads_to_a_decision(body, parents):
    assert function(body).parents("z") == parents


def test_the_start_of_a_try_has_parents_of_its_own():
    program = function("if a:\n try: b()\n except E: pass")
    [parents] = program.functions["f"]["markers"].values()
    assert [program.label(probe) for probe in parents] == ["a: true"]


@pytest.mark.parametrize("body", ["return\nif z: pass", "if 0:\n if z: pass"])
def test_code_that_nothing_leads_to_has_no_edges(body):
    assert function(body).labels() == []
