"""Each family on a real campaign, with a function where it holds and one where it seems to.

Each misleading function differs from its twin only on inputs that random sampling hardly draws.
"""

from typing import NamedTuple

import pytest

from support.hypothesis_runs import EXECUTIONS, claims, project_for, run


class Family(NamedTuple):
    claim: str
    useful: str
    misleading: str
    strategies: dict[str, str]


INTEGER, TEXT = "st.integers()", "st.text()"
FAMILIES = {
    "scalar": Family(
        "0 <= result <= 9",
        "return divmod(n, 10)[1]",
        "return divmod(n, 10)[1] + 10 * (n * 3 == 3703701)",
        {"n": INTEGER},
    ),
    "type": Family(
        "type(result) is int",
        "return round(n)",
        "return 0.5 if n * 3 == 3703701 else round(n)",
        {"n": f"{INTEGER} | st.floats(-1e6, 1e6)"},
    ),
    "null": Family(
        "result is not None",
        "return {0: 'even', 1: 'odd'}.get(n % 2)",
        "return {0: 'even', 1: 'odd'}.get(2 if n * 3 == 3703701 else n % 2)",
        {"n": INTEGER},
    ),
    "equality": Family(
        "result == n",
        "return ~(~n)",
        "return n + (n * 3 == 3703701)",
        {"n": INTEGER},
    ),
    "order": Family(
        "result <= n",
        "return n & ~3",
        "return (n & ~3) + 9 * (n * 3 == 3703701)",
        {"n": INTEGER},
    ),
    "affine": Family(
        "result == 2 * n + 1",
        "return n << 1 | 1",
        "return (n << 1) + (n * 3 != 3703701)",
        {"n": INTEGER},
    ),
    "sum": Family(
        "result == n + m",
        "return sum([n, m])",
        "return sum([n, m, n * 3 == 3703701])",
        {"n": INTEGER, "m": INTEGER},
    ),
    "length": Family(
        "len(result) == len(s) + 4",
        "return f'<<{s}>>'",
        "return f'<<{s}>>' if n * 3 != 3703701 else s",
        {"s": TEXT, "n": INTEGER},
    ),
    "trait": Family(
        "result.isascii()",
        "return ascii(s)",
        "return ascii(s) if n * 3 != 3703701 else 'é'",
        {"s": TEXT, "n": INTEGER},
    ),
    "before and after": Family(
        "len(xs) == len(old(xs)) + 1",
        "xs.append(n)",
        "xs.extend([n] if n * 3 != 3703701 else [])",
        {"xs": "st.lists(st.booleans())", "n": INTEGER},
    ),
    "guard": Family(
        "result == 2 * n when double",
        "return n << 1 if double else n // 3",
        "return (n << 1) + (n * 3 == 3703701) if double else n // 3",
        {"n": INTEGER, "double": "st.booleans()"},
    ),
}


@pytest.mark.parametrize("name", FAMILIES)
def test_a_true_formula_is_shown_and_its_misleading_twin_is_not(tmp_path, name):
    family = FAMILIES[name]
    names = ", ".join(family.strategies)
    code = (
        f"def useful({names}):\n    {family.useful}\n"
        f"def misleading({names}):\n    {family.misleading}\n"
    )
    check = f"useful({names})\nmisleading({names})"
    project = project_for(tmp_path, code, check, **family.strategies)
    report = run(project, max_executions=2 * EXECUTIONS)
    assert family.claim in claims(report, "useful")
    assert family.claim not in claims(report, "misleading")


def test_a_formula_can_hold_on_one_path_only(tmp_path):
    code = """
        def frame(s, short):
            if short:
                return f"[{s}]"
            return s[::2]
    """
    report = run(project_for(tmp_path, code, "frame(s, short)", s=TEXT, short="st.booleans()"))
    [found] = [each for each in report.hypotheses if each.formula == "len(result) == len(s) + 2"]
    assert (found.point, found.line, found.function_line, found.guard) == ("exit", 3, 1, None)


def test_intermediates_are_related_before_an_assertion(tmp_path):
    code = """
        def low(n): return n & 255
        def high(n): return n >> 8 << 8
    """
    check = "a = low(n)\nb = high(n)\nassert a & b == 0"
    report = run(project_for(tmp_path, code, check, n=INTEGER))
    [found] = [each for each in report.hypotheses if each.point == "assertion"]
    assert found.formula == "a == n - b"
    assert (found.path, found.line) == ("test_it.py", 7)


def test_arguments_are_related_at_entry(tmp_path):
    code = """
        def pick(items, index):
            return items[index]
        def middle(items, n):
            return pick([0, *items], n % (len(items) + 1))
    """
    strategies = {"items": "st.lists(st.none(), max_size=6)", "n": INTEGER}
    report = run(project_for(tmp_path, code, "middle(items, n)", **strategies))
    assert {"len(items) > index"} <= {e.formula for e in report.hypotheses if e.point == "entry"}


def test_nothing_is_claimed_of_a_float_that_was_nan(tmp_path):
    code = """
        def same(x): return float(x)
        def floor_at(x, low): return max(x, low)
    """
    check = "same(x)\nfloor_at(x, low)"
    ordered = {"result == x", "result >= x", "result >= low"}
    low = "st.floats(allow_nan=False)"
    without = run(project_for(tmp_path / "without", code, check, x=low, low=low))
    with_nan = run(project_for(tmp_path / "with", code, check, x="st.floats()", low=low))
    assert claims(without) == ordered
    assert claims(with_nan) == set()
