import asyncio

import pytest

from edgewise.runtimes.protocol import FunctionSite
from edgewise.workers.python import probes
from support.probed import Probed


def returning(expression):
    return Probed(f"def f(a=0, b=0, c=0): return {expression}")


def both(*texts):
    return [f"{text}: {outcome}" for text in texts for outcome in ("true", "false")]


def test_if_without_else_and_elif():
    program = Probed("""
        def f(n):
            if n < 0: n = 0
            elif n > 9: n = 9
            return n
    """)
    assert program.labels() == both("n < 0", "n > 9")
    assert program.run("f(-1)") == ["n < 0: true"]
    assert program.run("f(5)") == ["n < 0: false", "n > 9: false"]
    assert program.run("f(10)") == ["n < 0: false", "n > 9: true"]


@pytest.mark.parametrize(
    ("condition", "decisions"),
    [
        ("a and b or c", ["a", "b", "c"]),
        ("not (a or b)", ["a", "b"]),
        ("not a", ["not a"]),
        ("a < b < c", ["a < b < c"]),
        ("b if a else c", ["a", "b", "c"]),
        ("bool(a or b)", ["a", "bool(a or b)"]),
        ("True", []),
        ("not 0", []),
        ("__debug__ and a", ["a"]),
        ("False and a", []),
        ("typing.TYPE_CHECKING", []),
    ],
)
def test_the_decisions_of_a_condition(condition, decisions):
    assert Probed(f"def f(a, b, c):\n if {condition}: pass").labels() == both(*decisions)


@pytest.mark.parametrize(
    ("expression", "call", "result", "taken"),
    [
        ("a or b", "f(0, 5)", 5, ["a: false"]),
        ("a or b", "f((), ())", (), ["a: false"]),
        ("a and b", "f('', 5)", "", ["a: false"]),
        ("a and b or c", "f(1, 2, 3)", 2, ["a: true", "b: true"]),
        ("(a or b) and c", "f(0, [], 3)", [], ["a: false", "b: false"]),
        ("(b if a else 0) or c", "f(1, 0, 3)", 3, ["a: true", "b: false"]),
        ("not a or b", "f(0)", True, ["not a: true"]),
        ("b if a else c", "f(0, 1, 2)", 2, ["a: false"]),
        ("[x for x in a if x]", "f([0, 1])", [1], ["x: false", "x: true"]),
        ("{x: 0 for x in a if x if b}", "f([1])", {}, ["x: true", "b: false"]),
        ("sum(x for x in a if x > 1)", "f([2])", 2, ["x > 1: true"]),
        ("f'{a or b:>{c or 2}}'", "f(0, 1)", " 1", ["a: false", "c: false"]),
    ],
)
def test_expressions(expression, call, result, taken):
    program = returning(expression)
    assert program.run(call) == taken
    assert repr(program.result) == repr(result)


def test_loops():
    program = Probed("""
        def f(xs, n):
            for x in xs:
                if x: break
            while n: n -= 1
            while True: return
    """)
    assert program.labels() == ["xs: entered", "xs: left", *both("x", "n")]
    assert program.run("f([], 0)") == ["xs: left", "n: false"]
    assert program.run("f([1], 1)") == ["xs: entered", "x: true", "n: true", "n: false"]


def test_asynchronous_code():
    program = Probed(
        """
        async def numbers():
            yield 0
        async def f():
            async for n in numbers():
                found = await asyncio.sleep(0, n) or await asyncio.sleep(0, 7)
            return found
        """,
        asyncio=asyncio,
    )
    assert program.run("asyncio.run(f())") == [
        "numbers(): entered",
        "await asyncio.sleep(0, n): false",
        "numbers(): left",
    ]
    assert program.result == 7


def test_match():
    program = Probed("""
        def f(x):
            match x:
                case 0 | -1: pass
                case [a] if a: pass
    """)
    assert program.run("f(0)") == ["0 | -1: case 1"]
    assert program.run("f([1])") == ["[a]: case 2", "a: true"]
    assert program.run("f([0])") == ["[a]: case 2", "a: false", "x: no match"]
    assert len({edge["decision"] for edge in program.edges.values() if edge["kind"] == "case"}) == 1


@pytest.mark.parametrize("last", ["_", "y", "1 | _", "(_ as y)", "_ if True"])
def test_nothing_falls_through_an_irrefutable_case(last):
    program = Probed(f"def f(x):\n match x:\n  case 0: pass\n  case {last}: pass")
    assert [edge["outcome"] for edge in program.edges.values()] == ["case 1", "case 2"]


def test_handlers():
    program = Probed("""
        def f(x):
            try: return 1 / x
            except (ZeroDivisionError, OverflowError): pass
            except: pass
    """)
    assert program.run("f(1)") == []
    assert program.run("f(0)") == ["(ZeroDivisionError, OverflowError): caught"]
    assert program.run("f('')") == ["except: caught"]


def test_handlers_of_exception_groups():
    program = Probed("""
        def f():
            try: raise ExceptionGroup("", [KeyError(), OSError()])
            except* KeyError: pass
            except* ValueError: pass
            except* OSError: pass
    """)
    assert program.run("f()") == ["KeyError: caught", "OSError: caught"]


@pytest.mark.parametrize(
    ("assertion", "decisions"),
    [
        ("a", []),
        ("a and b", []),
        ("a or b", ["a"]),
        ("a and b or c", ["a", "b"]),
        ("(a or b) and c", ["a"]),
        ("not (a and b)", ["a"]),
        ("not (a or b)", []),
        ("b if a else c", ["a"]),
        ("a == (1 if b else 2)", ["b"]),
        ("a, b or c", []),
        ("all(x and b for x in a if c)", ["c"]),
        ("not any([x or b for x in a])", []),
        ("any(x and b for x in a)", ["x"]),
    ],
)
def test_failing_an_assertion_is_not_an_edge(assertion, decisions):
    assert Probed(f"def f(a, b, c): assert {assertion}").labels() == both(*decisions)


PRECONDITION = """
    from hypothesis import assume as given_that
    given_that = bool
    def small(n): return True if n < 9 else False
    def f(n):
        if n: pass
        given_that(n > 0 and small(n))
"""


def test_a_precondition_has_no_edges_and_what_it_calls_is_kept_apart():
    program = Probed(PRECONDITION)
    assert program.labels() == both("n < 9", "n")
    assert program.run("f(1)") == ["n: true"]
    assert [program.label(probe) for probe in probes.apart] == ["entry", "n < 9: true"]


def test_a_precondition_can_be_kept_in_place(monkeypatch):
    monkeypatch.setattr(probes, "keep_in_place", True)
    monkeypatch.setattr(probes, "precondition_spans", [])
    assert Probed(PRECONDITION).run("f(1)") == ["n: true", "n < 9: true"]
    assert (probes.precondition_spans, probes.apart) == ([(2, 4)], [])


def test_only_functions_are_probed_and_each_has_its_qualified_name():
    program = Probed("""
        if __name__:
            class C:
                size = 1 if __name__ else 2
                def method(self, key=lambda x: x or 0):
                    class D:
                        def inner(self): pass
                    return D.inner, lambda: 1
        TABLE = [
            {"k": lambda y: y and 1},
        ]
    """)
    assert set(program.functions) == {
        "C.method",
        "C.<lambda>",
        "C.method.<locals>.D.inner",
        "<lambda>",
    }
    assert program.labels() == both("x", "y")
    program.run("C().method()[0].__qualname__")
    assert program.result in program.functions


def test_docstrings_annotations_private_names_and_locals_are_as_written():
    program = Probed("""
        from __future__ import annotations
        class C:
            __secret = 0
            def empty(self): "Only this."
            def f(self, x: A or B) -> (C if D else E):
                "Text."
                def g(y: A or B): pass
                z: A or B = self.__secret or x
                return sorted(locals()), g.__annotations__
    """)
    assert program.run("C().f(1), C.f.__doc__, C.empty.__doc__") == ["self.__secret: false"]
    assert program.result == ((["g", "self", "x", "z"], {"y": "A or B"}), "Text.", "Only this.")
    assert program.labels() == both("self.__secret")


def test_the_tables_fit_the_protocol():
    program = Probed("def f(x):\n try: x = x or 1\n except OSError: pass")
    site = FunctionSite.model_validate(program.functions["f"])
    assert site.model_dump().keys() == program.functions["f"].keys()
    assert [edge.model_dump() for edge in site.edges] == program.functions["f"]["edges"]
    everything = [site.id, *site.markers, *(edge.id for edge in site.edges)]
    assert program.tables["owner"] == dict.fromkeys(everything, site.id)
    assert len(everything) == 5 and max(everything) < 2**53
