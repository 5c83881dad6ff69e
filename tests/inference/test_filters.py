"""What is no news is dropped, on real campaigns, and the candidate sets say why."""

from collections import Counter

import pytest

from support.hypothesis_runs import EXECUTIONS, claims, outcomes, project_for, run
from support.projects import campaign_on

INTEGER = "st.integers()"


def considered(project):
    with campaign_on(project, "test_it.py", max_executions=EXECUTIONS) as campaign:
        report = campaign.run(120)
        return claims(report), outcomes(campaign)


@pytest.mark.parametrize(
    ("strategy", "check", "reason"),
    [
        ("st.integers(-1, 12)", "f(n)", "implied by the domain"),
        ("st.integers(-9, 12).filter(lambda k: k + 2 > 0)", "f(n)", "implied by the domain"),
        ("st.integers(-9, 12)", "assume(n >= -1)\nf(n)", "implied by a precondition"),
    ],
)
def test_what_the_inputs_imply_is_dropped(tmp_path, strategy, check, reason):
    shown, fates = considered(project_for(tmp_path, "def f(n): return n + 1", check, n=strategy))
    assert fates["result >= 0"] == {reason}
    assert fates["result == n + 1"] == {"restates the source"}
    assert shown == set()


@pytest.mark.parametrize(
    "check",
    ["assert len(f(s)) == 2 + len(s)", "out = f(s)\nassert len(out) - 2 == len(s)"],
)
def test_a_restatement_of_the_check_is_dropped(tmp_path, check):
    shown, fates = considered(
        project_for(tmp_path, "def f(s): return f'({s})'", check, s="st.text()")
    )
    assert fates["len(result) == len(s) + 2"] == {"restates the check"}
    assert shown == set()


def test_what_a_stronger_hypothesis_implies_is_dropped(tmp_path):
    code = "def f(s): return ''.join(c + c for c in s)"
    shown, fates = considered(project_for(tmp_path, code, "f(s)", s="st.text()"))
    assert shown == {"len(result) == 2 * len(s)"}
    assert fates["len(result) % 2 == 0"] == {"implied by a stronger hypothesis"}


def test_nothing_is_made_of_a_single_value(tmp_path):
    code = "def f(n, noise): return n << 1"
    project = project_for(tmp_path, code, "f(n, noise)", n="st.just(21)", noise=INTEGER)
    assert claims(run(project)) == set()


def test_few_are_shown_on_a_line_and_for_a_function(tmp_path):
    code = """
        def f(n, side):
            if side:
                return n << 1, n << 2, ~n, n << 3
            return n << 4, n << 5, -~n, n << 6
    """
    report = run(project_for(tmp_path, code, "f(n, side)", n=INTEGER, side="st.booleans()"))
    on_line = Counter(each.line for each in report.hypotheses)
    assert on_line.total() == 5
    assert max(on_line.values()) <= 3


def test_a_value_without_a_model_gets_a_note(tmp_path):
    report = run(
        project_for(tmp_path, "def f(day): return day.replace(day=1)", "f(d)", d="st.dates()")
    )
    assert any("cannot represent" in note and "(date)" in note for note in report.notes)
