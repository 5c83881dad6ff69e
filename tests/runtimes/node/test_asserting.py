import subprocess
import textwrap
from pathlib import Path

import pytest

from edgewise.campaign.report import Hypothesis
from edgewise.errors import UserError
from edgewise.runtimes.edits import apply_edits
from edgewise.runtimes.pinning import assertion_edits
from edgewise.runtimes.protocol import Span


def asserted(marked, formula, point="exit", guard=None, name="it.ts"):
    """`^` stands where the hypothesis is marked. The function starts on the first line."""
    before, after = textwrap.dedent(marked).lstrip("\n").split("^")
    line, column = before.count("\n") + 1, len(before.rpartition("\n")[2]) + 1
    span = Span(path=name, line=line, column=column, end_line=line, end_column=column)
    hypothesis = Hypothesis.model_construct(
        formula=formula,
        guard=guard,
        point=point,
        line=line,
        span=span,
        function="f",
        function_line=1,
    )
    return apply_edits(before + after, assertion_edits(Path(name), before + after, hypothesis))


def test_an_exit_keeps_the_layout_and_the_declared_type():
    source = "function f(n: number): N {\r\n\tlog('😀')\r\n\t^return n + 1\r\n}\r\n"
    assert asserted(source, 'typeof result === "number"', guard="n > 0") == (
        "function f(n: number): N {\r\n\tlog('😀')\r\n\tconst result: N = n + 1\r\n"
        "\tif (n > 0 && !(typeof result === 'number')) "
        "throw new Error('Expected typeof result === \"number\" when n > 0')\r\n"
        "\treturn result\r\n}\r\n"
    )


CASES = [
    # The source, the formula, its point, and the arguments for which it holds and for which not.
    ("const ^f = (n) => n + 1;", "n > 0", "entry", "1", "0"),
    ("const f = (n) => ^({ n });", "result.n === 1", "exit", "1", "0"),
    ("function ^f(n) { return n }", "0 <= n && n <= 9", "entry", "1", "10"),
    ("function f(n) { const m = n * n; ^log(m); }", "m === n", "assertion", "1", "2"),
    (
        "function f(n) {\n  if (n) ^return n * n;\n  else return 7;\n}",
        "result === n",
        "exit",
        "0",
        "2",
    ),
    ("function f(result) { ^return result * 2; }", "result > 2", "exit", "2", "1"),
    (
        "function f(xs) { ^return xs.pop(); }",
        "xs.length === old(xs).length - 1",
        "exit",
        "[1]",
        "[]",
    ),
    (
        "function ^f(xs, n) { xs.length = n }",
        "xs.length === old(xs).length",
        "exit",
        "[1], 1",
        "[1], 2",
    ),
    ("function ^f(xs) { xs.reverse(); }", "isDeepEqual(xs, old(xs))", "exit", "[1, 1]", "[1, 2]"),
    ("const f = (xs) => ^xs.slice();", "isSorted(result)", "exit", "[1, 2]", "[2, 1]"),
    (
        "function ^f(n) {\n  switch (n) {\n    case 0: return n + 1;\n    case 1: return;\n"
        "    default: return [n].map((k) => { return -k; })[0];\n  }\n}",
        "result != null",
        "exit",
        "2",
        "1",
    ),
    (
        "function ^f(n) {\n  if (!n) return 5;\n  const m = n * n;\n  return m + 0;\n}",
        "m === n",
        "exit",
        "0",
        "2",
    ),
]


def test_each_assertion_passes_where_its_formula_holds_and_throws_where_not():
    script = "const log = () => {};"
    for source, formula, point, holding, breaking in CASES:
        edited = asserted(source, formula, point, name="it.cjs")
        script += f"""{{
            {edited};
            const original = (() => {{ {source.replace("^", "")}; return f; }})();
            assert.deepStrictEqual(f({holding}), original({holding}));
            assert.throws(() => f({breaking}), /Expected/, String(f));
        }}"""
    done = subprocess.run(["node", "-e", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("source", "formula", "reason"),
    [
        ("let a;\n\n\nfunction f() { ^return 1; }", "result === 1", "any more"),
        ("function ^f() {}", "result == null", "no statement"),
        ("function ^f() { return 1; }", "1); evil(", "not an expression"),
    ],
)
def test_a_refusal_says_why(source, formula, reason):
    with pytest.raises(UserError, match=reason):
        asserted(source, formula)
