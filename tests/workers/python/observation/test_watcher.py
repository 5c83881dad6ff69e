import sys

import pytest

from edgewise.workers.python import probes
from edgewise.workers.python.observation.watcher import FormulaWatcher
from support.probed import Probed


def watch(source, call, formula, *, kind="exit", lines=None, guard=None, status="passed", **names):
    """What a watcher makes of one execution: `held`, `broken` or `unseen`."""
    program = Probed(source, **names)
    point = {
        "key": "point",
        "function": program.functions["f"]["id"],
        "name": "f",
        "kind": kind,
        "lines": lines,
        "checks": [{"id": "check", "formula": formula, "guard": guard}],
        "variables": [],
        "rows": 0,
    }
    watcher = FormulaWatcher({"purpose": "refute", "samples": 0, "points": [point]})
    before = sys.gettrace()
    probes.hits.clear()
    watcher.enter({})
    try:
        exec(call, program.namespace)
    finally:
        watcher.leave()
    assert sys.gettrace() is before
    broken = watcher.conclude(status, [1], "random")
    report = watcher.report()
    assert report["fault"] is None
    return "broken" if broken else "held" if report["passes"] else "unseen"


IDENTITY = "def f(x): return x"


@pytest.mark.parametrize(
    ("argument", "formula", "outcome"),
    [
        ("1.5", "result == x", "held"),
        ("float('nan')", "result == x", "broken"),
        ("float('nan')", "result >= x", "broken"),
        ("float('nan')", 'abs(result) < float("inf")', "broken"),
        ("-0.0", "result >= 0", "held"),
        ("2**25000", "result > 0", "held"),
        ("'\\U0001f600'", "len(result) == 1", "held"),
        ("None", "len(result) == 1", "broken"),
        ("None", "result >= 0", "broken"),
        ("True", "type(result) is int", "broken"),
        ("(1, 'ab')", "len(result[1]) == 2 * result[0]", "held"),
        ("[1, 1]", "len(set(result)) == len(result)", "broken"),
        ("[1, 2]", "len(set(result)) == len(result)", "held"),
        ("'é'", "result.isascii()", "broken"),
        ("object()", "result is not None", "held"),
        ("object()", "result >= 0", "unseen"),
    ],
)
def test_formulas_have_pythons_meaning(argument, formula, outcome):
    assert watch(IDENTITY, f"f({argument})", formula) == outcome


def test_old_values_survive_mutation_and_rebinding():
    source = """
        def f(xs, n):
            xs.append(n)
            xs[0].append(n)
            n += 1
            return n
    """
    call = "f([[]], 3)"
    assert watch(source, call, "len(xs) == len(old(xs)) + 1") == "held"
    assert watch(source, call, "result == old(n) + 1") == "held"
    assert watch(source, call, "xs == old(xs)") == "broken"


@pytest.mark.parametrize(
    "formula",
    ["len(x) == 0", "x.size >= 0", "x.absent >= 0", "result == x", "x >= 0", "items == items"],
)
def test_observing_runs_no_user_code(formula):
    source = """
        def noisy(self, *_):
            log.append("ran")
            return 0
        class Loud(list):
            size = property(noisy)
            __len__ = __eq__ = __ge__ = __getattr__ = __bool__ = __iter__ = noisy
        def f(x):
            items = [x]
            return x
    """
    log = []
    assert watch(source, "f(Loud())", formula, log=log) == "unseen"
    assert log == []


def test_stored_attributes_are_read():
    source = """
        import collections
        class Slotted:
            __slots__ = ("size",)
        Pair = collections.namedtuple("Pair", "size other")
        def f(x):
            x.size += 1
    """
    assert watch(source, "s = Slotted(); s.size = 1; f(s)", "x.size == old(x.size) + 1") == "held"
    call = "try: f(Pair(2, 0))\nexcept AttributeError: pass"
    assert watch(source, call, "x.size == 2", kind="entry") == "held"


def test_an_iterator_is_not_advanced():
    call = "it = iter([1, 2]); f(it); assert list(it) == [1, 2]"
    assert watch(IDENTITY, call, "len(x) == 2") == "unseen"


def test_a_raise_is_no_exit():
    call = "try: f(0)\nexcept ZeroDivisionError: pass"
    assert watch("def f(x): return 1 // x", call, "result is not None") == "unseen"


def test_a_return_line_sees_only_its_own_path():
    source = """
        def f(x):
            if x < 0:
                return x
            return x
    """
    assert watch(source, "f(-1); f(1)", "result >= 0", lines=(4, 5)) == "held"
    assert watch(source, "f(-1); f(1)", "result >= 0") == "broken"


def test_a_false_guard_gives_no_support():
    assert watch(IDENTITY, "f(-1)", "result > 5", guard="x >= 0") == "unseen"
    assert watch(IDENTITY, "f(1)", "result > 5", guard="x >= 0") == "broken"


def test_an_assertion_point_comes_before_the_statement():
    source = """
        def f(xs):
            assert (
                xs.pop()
                == 1
            )
    """
    assert watch(source, "f([1])", "len(xs) == 1", kind="assertion", lines=(2, 6)) == "held"


def test_a_coroutine_keeps_its_entry_values_across_awaits():
    source = """
        import asyncio
        async def f(n):
            n += 1
            await asyncio.sleep(0)
            return n
    """
    assert watch(source, "asyncio.run(f(1))", "result == old(n) + 1") == "held"


def test_a_discarded_execution_counts_for_nothing():
    assert watch(IDENTITY, "f(-1)", "result >= 0", status="discarded") == "unseen"


@pytest.mark.parametrize(
    ("body", "outcome"),
    [("", "unseen"), ("f(1)", "held"), ("g(); f(1)", "held"), ("g()", "unseen")],
)
def test_calls_in_a_precondition_do_not_count(body, outcome):
    source = f"""
        from hypothesis import assume
        def f(x): return x
        def g(): pass
        def check():
            assume(f(-1))
            {body}
    """
    call = "assume = bool; check()"
    assert watch(source, call, "result >= 0") == outcome
