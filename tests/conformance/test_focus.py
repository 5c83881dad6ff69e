"""Which functions and calls are observed, on real campaigns."""

import pytest

from support.claims import claims
from support.languages import INTEGER, TEXT, Pair

CODE = Pair(
    """
    def double(n): return n << 1
    def negate(n): return ~n
    def outer(n):
        negate(n)
        return str(double(n))
    class Shifter:
        def __rlshift__(self, n): return n << 2
    """,
    """
    export function double(n) { return n / 0.5; }
    export function negate(n) { return ~n; }
    export function outer(n) {
      negate(n);
      return String(double(n));
    }
    export class Shifter {
      [Symbol.hasInstance](n) { return quadruple(n); }
    }
    function quadruple(n) { return n / 0.25; }
    """,
)


def functions(report):
    return {each.function: each for each in report.hypotheses}


def test_only_what_bears_on_the_assertion_is_observed(language, tmp_path):
    check = Pair(
        "unused = negate(n)\nassert outer(n)", "const unused = negate(n);\nassert(outer(n));"
    )
    project = language.project(tmp_path, CODE, check, n=INTEGER)
    [found] = language.observe(project).hypotheses
    assert (found.function, found.formula) == ("double", language.expression("result == 2 * n"))
    assert found.relevance.startswith("Line 6 of the test uses `outer`, which uses `double`")
    unfocused = language.observe(project, policy="unfocused", fresh=True)
    assert functions(unfocused).keys() == {"double", "negate"}


def test_a_call_that_cannot_be_followed_is_observed_as_a_fallback(language, tmp_path):
    check = Pair("assert n << Shifter() != 1", "assert(n instanceof new Shifter() !== 1);")
    report = language.observe(language.project(tmp_path, CODE, check, n=INTEGER))
    hidden = language(Pair("Shifter.__rlshift__", "quadruple"))
    assert functions(report)[hidden].relevance.startswith("Fallback")
    assert any("fallback" in note for note in report.notes)


HALVED = Pair("st.just(None).map(halve)", "fc.constant(null).map(halve)")


@pytest.mark.parametrize(
    ("generator", "before"),
    [
        (
            Pair("st.data()", "fc.gen()"),
            Pair(f"data.draw({HALVED.python})", f"data(() => {HALVED.node});"),
        ),
        (HALVED, Pair("pass", ";")),
        (
            Pair("st.none()", "fc.constant(null)"),
            Pair("assume(halve(None) is None)", "fc.pre(halve(null) === null);"),
        ),
    ],
)
def test_calls_in_generators_and_preconditions_do_not_count(language, tmp_path, generator, before):
    code = Pair(
        "def halve(s): return s and s[::2]",
        'export const halve = (s) => s && s.replace(/(.)./g, "$1");',
    )
    last = Pair("assert halve(s + s) is not None", "assert(halve(s + s) !== null);")
    check = f"{language(before)}\n{language(last)}"
    report = language.observe(language.project(tmp_path, code, check, data=generator, s=TEXT))
    assert language.expression("2 * len(result) == len(s)") in claims(report)


def test_a_discarded_execution_does_not_count(language, tmp_path):
    check = Pair(
        "out = shift(n)\nassume(n % 4)\nassert out != 1",
        "const out = shift(n);\nfc.pre(n % 4 !== 0);\nassert(out !== 1);",
    )
    code = Pair(
        "def shift(n): return n << 1 if n % 4 else n",
        "export const shift = (n) => (n % 4 ? n / 0.5 : n);",
    )
    report = language.observe(language.project(tmp_path, code, check, n=INTEGER))
    assert language.expression("result == 2 * n") in claims(report)


def test_methods_of_a_state_machine_are_observed(language, tmp_path):
    python = """
        from hypothesis import strategies as st
        from hypothesis.stateful import RuleBasedStateMachine, rule

        class Stack:
            def __init__(self):
                self.items = []
            def push(self, item):
                self.items.append(item)

        class Machine(RuleBasedStateMachine):
            def __init__(self):
                super().__init__()
                self.stack = Stack()
            @rule(item=st.integers())
            def push(self, item):
                self.stack.push(item)
                assert self.stack.items[-1] == item

        TestMachine = Machine.TestCase
    """
    node = """
        class Stack {
          items = [];
          push(item) { this.items.push(item); }
        }
        const push = fc.integer().map((item) => ({
          check: () => true,
          run(_, stack) {
            stack.push(item);
            assert(stack.items.at(-1) === item);
          },
        }));
    """
    if language.name == "python":
        project = language.write(tmp_path, {language.file: python})
    else:
        check = "fc.modelRun(() => ({ model: {}, real: new Stack() }), steps);"
        project = language.one_file(tmp_path, node, check, steps="fc.commands([push])")
    growth = "len({0}.items) == len(old({0}.items)) + 1".format(language(Pair("self", "this")))
    report = language.observe(project, max_executions=3_000 * language.pace)
    assert language.expression(growth) in claims(report, "Stack.push")


def test_untidy_files_give_the_same_hypotheses(language, tmp_path):
    source = Pair(
        "class Größe:\n\tdef mal(self, zähler):\n\t\t'é'; return zähler << 1\n",
        "export class Größe {\n\tmal(zähler) {\n\t\t'😀'; return zähler / .5;\n\t}\n}\n",
    )
    check = Pair("assert Größe().mal(n) != 1", "assert(new Größe().mal(n) !== 1);")
    project = language.project(tmp_path / "a folder", source, check, n=INTEGER)
    (project.root / language.tested).write_text(language(source), "utf-8-sig", newline="\r\n")
    [found] = language.observe(project).hypotheses
    assert found.formula == language.expression("result == 2 * zähler")
    assert (found.span.line, found.span.column) == (3, 8)
    assert found.span.end_column == language(Pair(26, 27))
