import pytest

from edgewise.campaign.report import Hypothesis
from edgewise.errors import UserError
from edgewise.runtimes.edits import apply_edits
from edgewise.runtimes.protocol import Span
from edgewise.runtimes.python.asserting import assertion_edits


def asserted(text, point, formula, guard=None):
    """Assert a formula in the function `f`, at the line marked `# here` or else the `def`."""
    lines = list(enumerate(text.splitlines(), 1))
    function_line = next(number for number, line in lines if "def f(" in line)
    line = next((number for number, line in lines if "# here" in line), function_line)
    hypothesis = Hypothesis(
        id="h",
        formula=formula,
        guard=guard,
        path="m.py",
        line=line,
        status="supported",
        point=point,
        function="f",
        function_line=function_line,
        span=Span(path="m.py", line=line, column=1, end_line=line, end_column=2),
        relevance="",
        evidence=[],
        support={},
        confidence=1,
        derivation="",
        representable=None,
        revision=0,
    )
    return apply_edits(text, assertion_edits(text, hypothesis))


def load(text):
    scope = {}
    exec(compile(text.encode(), "m.py", "exec"), scope)
    return scope["f"]


@pytest.mark.parametrize(
    ("text", "point", "formula", "holds", "breaks"),
    [
        ('def f(n):\n    """Words."""\n    return n\n', "entry", "n > 0", 1, 0),
        ("\ufeffdef f(é): return é", "entry", 'abs(é) < float("inf")', 1, float("inf")),
        ("def f(n):\r\n\tm = n + 1\r\n\tassert m  # here\r\n", "assertion", "m < 3", 1, 2),
        ("def f(n):\n    if n: assert n  # here\n", "assertion", "n > 0", 0, -1),
        ("def f(n):\n    return (  # here\n        n + 1\n    )", "exit", "result < 3", 1, 2),
        ("def f(n):\n    if n: return n, 'é'  # here\n    return 5", "exit", "result[0] < 3", 0, 3),
        ("def f(n):\n    return -n; pass  # here\n", "exit", "result < 0", 1, 0),
        (
            "def f(n):\n    if n:\n        return  # here\n",
            "exit",
            "result is None and n > 0",
            1,
            -1,
        ),
        ("def f(n):\n    while n > 2:\n        n -= 1", "exit", "n == 2", 5, 1),
        ("def f(n):\n    n *= 2\n    return n  # here\n", "exit", "result > old(n)", 1, 0),
        ("result = 2\ndef f(n):\n    return n * result  # here\n", "exit", "result > n", 1, 0),
        ("def f(xs):\n    return xs.sort()  # here\n", "exit", "xs == old(xs)", [1, 2], [2, 1]),
        ("def f(xs):\n    return xs.clear()  # here\n", "exit", "len(xs) < len(old(xs))", [1], []),
    ],
)
def test_the_assertion_checks_the_formula_and_changes_no_result(
    text, point, formula, holds, breaks
):
    original, edited = load(text), load(asserted(text, point, formula))
    assert edited(holds) == original(holds)
    assert edited.__doc__ == original.__doc__
    with pytest.raises(AssertionError):
        edited(breaks)


def test_the_edit_reads_as_if_typed():
    text = '"""Words."""\n\ndef f(xs, n):\n    return xs.pop() + n  # here\n'
    assert asserted(text, "exit", "len(xs) == len(old(xs)) - 1") == (
        '"""Words."""\n\n'
        "def f(xs, n):\n"
        "    old_len_xs = len(xs)\n"
        "    result = xs.pop() + n  # here\n"
        "    assert len(xs) == old_len_xs - 1\n"
        "    return result\n"
    )


def test_a_guard_also_guards_what_is_measured_at_entry():
    text = "def f(xs, n):\n    return n  # here\n"
    edited = load(asserted(text, "exit", "result < len(old(xs))", "old(xs) is not None"))
    assert (edited(None, 5), edited([0], 0)) == (5, 0)
    with pytest.raises(AssertionError):
        edited([0], 1)


def test_a_hypothesis_on_the_function_is_asserted_at_every_exit():
    text = (
        "def f(n):\n"
        "    def inner(): return 0\n"
        "    if n == 1:\n"
        "        return n\n"
        "    elif n == 2:\n"
        "        return inner() + 2\n"
    )
    assert [load(asserted(text, "exit", "result != 0"))(n) for n in (1, 2, 3)] == [1, 2, None]
    for n, result in [(1, 1), (2, 2), (3, None)]:
        with pytest.raises(AssertionError):
            load(asserted(text, "exit", f"result != {result}"))(n)
    closed = text + "    else:\n        raise ValueError\n"
    assert asserted(closed, "exit", "result > 0").endswith("raise ValueError\n")


def test_a_local_is_checked_only_where_it_has_a_value():
    text = "def f(n):\n    if not n:\n        return n\n    half = n // 2\n    return half\n"
    edited = asserted(text, "exit", "half > 0")
    assert edited.endswith("    assert half > 0\n    return half\n")
    assert load(edited)(0) == 0


def test_a_point_that_is_gone_is_refused():
    with pytest.raises(UserError, match="not the exit of `f`"):
        asserted("def f(n):\n    n += 1  # here\n    return n\n", "exit", "result > 0")
