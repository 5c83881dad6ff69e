"""Each family on a real campaign, with a function where it holds and one where it seems to.

Each misleading function differs from its twin only on inputs that random sampling hardly draws.
"""

from typing import NamedTuple

import pytest

from support.claims import claims
from support.languages import BOOLEAN, INTEGER, TEXT, Pair


class Family(NamedTuple):
    claim: str | Pair
    useful: Pair
    misleading: Pair
    generators: dict[str, Pair]


RARE = "n * 3 === 3703701"
NATURAL = Pair(INTEGER.python, "fc.nat()")
FAMILIES = {
    "scalar": Family(
        Pair("0 <= result <= 9", "0 <= result && result <= 9"),
        Pair("return divmod(n, 10)[1]", "return Number(String(n).at(-1))"),
        Pair(
            "return divmod(n, 10)[1] + 10 * (n * 3 == 3703701)",
            f"return Number(String(n).at(-1)) + 10 * ({RARE})",
        ),
        {"n": INTEGER},
    ),
    "type": Family(
        Pair("type(result) is int", 'typeof result === "bigint"'),
        Pair("return round(n)", "return BigInt(n)"),
        Pair(
            "return 0.5 if n * 3 == 3703701 else round(n)",
            'return typeof n === "number" && n * 3 === 3703701 ? 0.5 : BigInt(n)',
        ),
        {"n": Pair("st.integers() | st.floats(-1e6, 1e6)", "fc.oneof(fc.integer(), fc.bigInt())")},
    ),
    "null": Family(
        Pair("result is not None", "result != null"),
        Pair("return {0: 'even', 1: 'odd'}.get(n % 2)", "return WORDS.get(n % 2)"),
        Pair(
            "return {0: 'even', 1: 'odd'}.get(2 if n * 3 == 3703701 else n % 2)",
            f"return WORDS.get({RARE} ? 2 : n % 2)",
        ),
        {"n": NATURAL},
    ),
    "equality": Family(
        "result == n",
        Pair("return ~(~n)", "return ~~n"),
        Pair("return n + (n * 3 == 3703701)", f"return n + ({RARE})"),
        {"n": INTEGER},
    ),
    "order": Family(
        "result <= n",
        Pair("return n & ~3", "return n & ~3"),
        Pair("return (n & ~3) + 9 * (n * 3 == 3703701)", f"return (n & ~3) + 9 * ({RARE})"),
        {"n": INTEGER},
    ),
    "affine": Family(
        "result == 2 * n + 1",
        Pair("return n << 1 | 1", "return n / 0.5 + 1"),
        Pair("return (n << 1) + (n * 3 != 3703701)", f"return n / 0.5 + !({RARE})"),
        {"n": INTEGER},
    ),
    "sum": Family(
        "result == n + m",
        Pair("return sum([n, m])", "return Math.round(n + m)"),
        Pair("return sum([n, m, n * 3 == 3703701])", f"return Math.round(n + m + ({RARE}))"),
        {"n": INTEGER, "m": INTEGER},
    ),
    "length": Family(
        "len(result) == len(s) + 4",
        Pair("return f'<<{s}>>'", "return `<<${s}>>`"),
        Pair("return f'<<{s}>>' if n * 3 != 3703701 else s", f"return {RARE} ? s : `<<${{s}}>>`"),
        {"s": TEXT, "n": INTEGER},
    ),
    "trait": Family(
        Pair("result.isascii()", "result === result.toLowerCase()"),
        Pair("return ascii(s)", 'return s.replace(/[A-Z]/g, "x")'),
        Pair(
            "return ascii(s) if n * 3 != 3703701 else 'é'",
            f'return {RARE} ? "X" : s.replace(/[A-Z]/g, "x")',
        ),
        {"s": TEXT, "n": INTEGER},
    ),
    "before and after": Family(
        "len(xs) == len(old(xs)) + 1",
        Pair("xs.append(n)", "xs.push(n)"),
        Pair("xs.extend([n] if n * 3 != 3703701 else [])", f"xs.push(...({RARE} ? [] : [n]))"),
        {"xs": Pair("st.lists(st.booleans())", "fc.array(fc.boolean())"), "n": INTEGER},
    ),
    "guard": Family(
        "result == 2 * n when double",
        Pair("return n << 1 if double else n // 3", "return double ? n / 0.5 : n >> 2"),
        Pair(
            "return (n << 1) + (n * 3 == 3703701) if double else n // 3",
            f"return double ? n / 0.5 + ({RARE}) : n >> 2",
        ),
        {"n": INTEGER, "double": BOOLEAN},
    ),
}


@pytest.mark.parametrize("name", FAMILIES)
def test_a_true_formula_is_shown_and_its_misleading_twin_is_not(language, tmp_path, name):
    family = FAMILIES[name]
    names = ", ".join(family.generators)
    shape = language(Pair("def {}({}):\n    {}\n", "export function {}({}) {{\n  {};\n}}\n"))
    code = language(Pair("", 'const WORDS = new Map([[0, "even"], [1, "odd"]]);\n'))
    code += shape.format("useful", names, language(family.useful))
    code += shape.format("misleading", names, language(family.misleading))
    check = f"useful({names})\nmisleading({names})"
    project = language.project(tmp_path, code, check, **family.generators)
    report = language.observe(project, max_executions=2 * language.executions)
    assert language.expression(family.claim) in claims(report, "useful")
    assert language.expression(family.claim) not in claims(report, "misleading")


def test_a_formula_can_hold_on_one_path_only(language, tmp_path):
    code = Pair(
        'def frame(s, short):\n    if short:\n        return f"[{s}]"\n    return s[::2]',
        "export function frame(s, short) {\n  if (short)\n    return `[${s}]`;\n"
        '  return s.replace(/(.)./g, "$1");\n}',
    )
    project = language.project(tmp_path, code, "frame(s, short)", s=TEXT, short=BOOLEAN)
    formula = language.expression("len(result) == len(s) + 2")
    [found] = [each for each in language.observe(project).hypotheses if each.formula == formula]
    assert (found.point, found.line, found.function_line, found.guard) == ("exit", 3, 1, None)


def test_intermediates_are_related_before_an_assertion(language, tmp_path):
    code = Pair(
        "def low(n): return n & 255\ndef high(n): return n >> 8 << 8",
        "export const low = (n) => n & 255;\nexport const high = (n) => (n >> 8) << 8;",
    )
    check = Pair(
        "a = low(n)\nb = high(n)\nassert a & b == 0",
        "const a = low(n);\nconst b = high(n);\nassert((a & b) === 0);",
    )
    report = language.observe(language.project(tmp_path, code, check, n=INTEGER))
    [found] = [each for each in report.hypotheses if each.point == "assertion"]
    assert found.formula == language.expression("a == n - b")
    assert (found.path, found.line) == (language.file, 7)


def test_arguments_are_related_at_entry(language, tmp_path):
    code = Pair(
        """
        def pick(items, index):
            return items[index]
        def middle(items, n):
            return pick([0, *items], n % (len(items) + 1))
        """,
        """
        function pick(items, index) {
          return items[index];
        }
        export const middle = (items, n) => pick([0, ...items], n % (items.length + 1));
        """,
    )
    items = Pair("st.lists(st.none(), max_size=6)", "fc.array(fc.constant(null), { maxLength: 6 })")
    project = language.project(tmp_path, code, "middle(items, n)", items=items, n=NATURAL)
    at_entry = {e.formula for e in language.observe(project).hypotheses if e.point == "entry"}
    assert language.expression("len(items) > index") in at_entry


def test_nothing_is_claimed_of_a_float_that_was_nan(language, tmp_path):
    code = Pair(
        "def same(x): return float(x)\ndef floor_at(x, low): return max(x, low)",
        "export const same = (x) => Math.min(x);\n"
        "export const floor_at = (x, low) => Math.max(x, low);",
    )
    check = "same(x)\nfloor_at(x, low)"
    ordered = set(map(language.expression, ["result == x", "result >= x", "result >= low"]))
    low = Pair("st.floats(allow_nan=False)", "fc.double({ noNaN: true })")
    anything = Pair("st.floats()", "fc.double()")
    without = language.project(tmp_path / "without", code, check, x=low, low=low)
    with_nan = language.project(tmp_path / "with", code, check, x=anything, low=low)
    assert claims(language.observe(without)) == ordered
    assert claims(language.observe(with_nan)) == set()
