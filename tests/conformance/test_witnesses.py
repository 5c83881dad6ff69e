"""Findings outlive their campaign, as examples and as assertions."""

import shutil

from edgewise.runtimes.discovery import find_properties
from edgewise.runtimes.edits import apply_edits
from edgewise.runtimes.pinning import assertion_edits, pin_edits
from support.languages import INTEGER, Pair
from support.projects import explore

FILE = Pair("tests/test_witnesses.py", "witnesses.test.js")


def counterexamples(project, selector, **options):
    report = explore(project, selector, **options)
    assert report.verdict == "counterexample", report.message
    return [witness for witness in report.witnesses if witness.kind == "counterexample"]


def test_a_plain_run_fails_on_a_pinned_counterexample(language, copy_of):
    project, name = copy_of("shapes"), language(Pair("TestRare::test_method", "rare"))
    selector = f"{language(FILE)}::{name}"
    assert language.run_plainly(project, selector).returncode == 0
    [witness] = counterexamples(
        project, selector, exit_first=True, max_executions=50_000 * language.pace
    )
    assert witness.arguments == language(
        Pair(
            "n=694532628, day=dt.date(2000, 1, 1), share=Fraction(0, 1), label=Label(1)",
            '[694532628, new Date("1970-01-01T00:00:00.000Z"), 0n]',
        )
    )
    path = project.root / language(FILE)
    text = path.read_text()
    [found] = [each for each in find_properties(path, text) if each.name == name]
    path.write_text(apply_edits(text, pin_edits(path, text, found, witness.pin)))
    shutil.rmtree(project.root / ".hypothesis", ignore_errors=True)
    after = language.run_plainly(project, selector)
    assert after.returncode == 1
    assert language(Pair("explicit example", "failed after 1 tests")) in after.stdout
    assert "694532628" in after.stdout


def test_distinct_failures_are_listed_and_shrunk_apart(language, copy_of):
    selector = f"{language(FILE)}::{language(Pair('test_two_failures', 'two failures'))}"
    found = counterexamples(copy_of("shapes"), selector, max_executions=300)
    assert sorted((witness.failure.exception, witness.arguments) for witness in found) == [
        ("AssertionError", language.arguments(grams=500)),
        (language(Pair("ValueError", "RangeError")), language.arguments(grams=1)),
    ]


def test_a_plain_run_checks_the_hypotheses_that_were_asserted(language, tmp_path):
    code = Pair(
        "def push(xs, n):\n    xs.append(n)\n    if n % 2: return len(xs)\n    return 1\n",
        "export function push(xs, n) {\n  xs.push(n);\n  if (n % 2) return xs.length;\n"
        "  return 1;\n}\n",
    )
    # fast-check's own shrinker never ends on a list that the check makes longer.
    check = Pair("assert push(xs, n) != -7", "assert(push([...xs], n) !== -7);")
    lists = Pair("st.lists(st.integers())", "fc.array(fc.integer())")
    project = language.project(tmp_path, code, check, xs=lists, n=INTEGER)
    report = language.observe(project, policy="hypotheses", max_executions=8000 * language.pace)
    formula = language.expression("len(xs) == len(old(xs)) + 1")
    [growth] = [each for each in report.hypotheses if each.formula == formula]
    path = tmp_path / language.tested
    asserted = apply_edits(language(code), assertion_edits(path, language(code), growth))
    change = Pair(("append(n)", "extend([n, n])"), ("push(n)", "push(n, n)"))
    for text, exit_code in [(asserted, 0), (asserted.replace(*language(change)), 1)]:
        path.write_text(text)
        assert language.run_plainly(project, language.file).returncode == exit_code
