"""What is no news is dropped, on real campaigns, and the candidate sets say why."""

from collections import Counter

import pytest

from support.claims import claims, outcomes
from support.languages import BOOLEAN, INTEGER, TEXT, Pair, integers, returning


@pytest.fixture
def considered(language, tmp_path):
    """What is shown, and a look-up of what became of a formula."""

    def run(code, check, **generators):
        project = language.project(tmp_path, code, check, **generators)
        with language.campaign(project, max_executions=language.executions) as campaign:
            report = campaign.run(120)
            fates = outcomes(campaign)
        return claims(report), lambda formula: fates[language.expression(formula)]

    return run


@pytest.mark.parametrize(
    ("generator", "check", "reason"),
    [
        (integers(-1, 12), "f(n)", "implied by the domain"),
        (
            Pair(
                "st.integers(-9, 12).filter(lambda k: k + 2 > 0)",
                "fc.integer({ min: -9, max: 12 }).filter((k) => k + 2 > 0)",
            ),
            "f(n)",
            "implied by the domain",
        ),
        (
            integers(-9, 12),
            Pair("assume(n >= -1)\nf(n)", "fc.pre(n >= -1);\nf(n);"),
            "implied by a precondition",
        ),
    ],
)
def test_what_the_inputs_imply_is_dropped(considered, generator, check, reason):
    shown, fate = considered(returning("n", "n + 1", "n + 1"), check, n=generator)
    assert fate("result >= 0") == {reason}
    assert fate("result == n + 1") == {"restates the source"}
    assert shown == set()


@pytest.mark.parametrize(
    "check",
    [
        Pair("assert len(f(s)) == 2 + len(s)", "assert.equal(f(s).length, 2 + s.length);"),
        Pair(
            "out = f(s)\nassert len(out) - 2 == len(s)",
            "const out = f(s);\nreturn out.length - 2 === s.length;",
        ),
    ],
)
def test_a_restatement_of_the_check_is_dropped(considered, check):
    shown, fate = considered(returning("s", "f'({s})'", "`(${s})`"), check, s=TEXT)
    assert fate("len(result) == len(s) + 2") == {"restates the check"}
    assert shown == set()


def test_what_a_stronger_hypothesis_implies_is_dropped(language, considered):
    code = returning("s", "''.join(c + c for c in s)", 's.replace(/./g, "$&$&")')
    shown, fate = considered(code, "f(s)", s=TEXT)
    assert shown == {language.expression("len(result) == 2 * len(s)")}
    assert fate("len(result) % 2 == 0") == {"implied by a stronger hypothesis"}


def test_nothing_is_made_of_a_single_value(considered):
    code, single = returning("n, noise", "n << 1", "n << 1"), Pair("st.just(21)", "fc.constant(21)")
    assert considered(code, "f(n, noise)", n=single, noise=INTEGER)[0] == set()


def test_few_are_shown_on_a_line_and_for_a_function(language, tmp_path):
    code = Pair(
        """
        def f(n, side):
            if side:
                return n << 1, n << 2, ~n, n << 3
            return n << 4, n << 5, -~n, n << 6
        """,
        """
        export function f(n, side) {
          if (side) return { a: n / 0.5, b: n / 0.25, c: ~n, d: n / 0.125 };
          return { a: n / -0.5, b: n / -0.25, c: -~n, d: n / -0.125 };
        }
        """,
    )
    project = language.project(tmp_path, code, "f(n, side)", n=INTEGER, side=BOOLEAN)
    on_line = Counter(each.line for each in language.observe(project).hypotheses)
    assert on_line.total() == 5
    assert max(on_line.values()) <= 3


def test_a_value_without_a_model_gets_a_note(language, tmp_path):
    code = returning("day", "day.replace(day=1)", "new Date(day)")
    project = language.project(tmp_path, code, "f(d)", d=Pair("st.dates()", "fc.date()"))
    notes = language.observe(project).notes
    assert any("cannot represent" in note and "(date)" in note.lower() for note in notes)
