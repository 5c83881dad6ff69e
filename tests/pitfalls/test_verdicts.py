"""Ways in which tools of this kind have been seen to give a wrong verdict."""

import re

import pytest

from edgewise.campaign.deadline import Deadline
from edgewise.campaign.edge_search import EdgeQueue
from edgewise.campaign.violations import UnrestrictedQueue
from edgewise.errors import UserError
from support.bilingual import PROPERTY, write_property
from support.projects import campaign_on, explore

LARGE = 10**9


def explore_body(root, language, body, executions=1500, **domain):
    project = write_property(root, language, body, **domain)
    return explore(project, PROPERTY[language], budget=300, max_executions=executions)


def assert_no_alarm(report):
    assert (report.verdict, report.incidents) == ("no-counterexample", []), report.message


@pytest.mark.parametrize(
    ("language", "body"),
    [
        ("python", "a, b = n % 9973 + 1, n // 9973 + 1\nif a**3 + b**3 == (a + 7) ** 3: return"),
        (
            "node",
            "const [a, b] = [BigInt(n) % 9973n + 1n, BigInt(n) / 9973n + 1n];\n"
            "if (a ** 3n + b ** 3n === (a + 7n) ** 3n) return;",
        ),
    ],
)
def test_a_query_too_hard_for_the_solver_ends_and_claims_nothing(tmp_path, language, body):
    report = explore_body(tmp_path, language, body, most=LARGE)
    assert_no_alarm(report)
    assert (report.ended, report.evidence) == ("executions", "partial")
    assert not re.search("proved|verified", report.model_dump_json())


@pytest.mark.parametrize(
    ("language", "body"),
    [
        ("python", "x = n + 3e16\nassert x + 0.5 == x and 0 <= x % 7e-40 < 7e-40"),
        ("node", "const x = n + 3e16;\nreturn x + 0.5 === x && x % 7e-40 < 7e-40;"),
        ("python", "root = int(n**0.5)\nassert root * root <= n"),
        ("node", "const root = Math.trunc(n ** 0.5);\nreturn root * root <= n;"),
        ("python", "assert '-'.join([str(n), f'{n:x}']).count('-') == 1"),
        ("node", 'return [String(n), n.toString(16)].join("-").split("-").length === 2;'),
    ],
)
def test_what_only_a_model_of_the_operation_would_break_is_no_failure(tmp_path, language, body):
    report = explore_body(tmp_path, language, body, most=LARGE)
    assert_no_alarm(report)
    assert report.phases["tracing"] > 0


@pytest.mark.parametrize(
    ("language", "body"),
    [
        ("python", "if n not in kept:\n    kept.append(n)\nassert type(kept[-1]) is int"),
        ("node", 'if (!kept.includes(n)) kept.push(n);\nreturn typeof kept.at(-1) === "number";'),
    ],
)
def test_a_cache_that_changes_later_paths_is_an_ordinary_outcome(tmp_path, language, body):
    report = explore_body(tmp_path, language, body, most=50)
    assert_no_alarm(report)
    assert report.evidence == "full" and report.phases["tracing"] > 0


@pytest.mark.parametrize(
    ("queue", "verdict"), [(EdgeQueue, "no-counterexample"), (UnrestrictedQueue, "tool-error")]
)
def test_a_fault_of_ours_is_reported_as_ours(tmp_path, monkeypatch, queue, verdict):
    monkeypatch.setattr(queue, "advance", lambda *_: None.missing)
    project = write_property(tmp_path, "python", "if n < 0: return")
    with campaign_on(project, PROPERTY["python"], max_executions=500) as campaign:
        report = campaign.run(300)
    assert report.verdict == verdict
    assert "AttributeError" in report.message + "".join(report.faults)


def test_a_hypothesis_whose_internals_differ_is_refused_as_our_mismatch(tmp_path):
    changed = "from hypothesis.internal.conjecture import data\ndel data.MAX_DEPTH\n"
    (tmp_path / "changed").mkdir()
    (tmp_path / "changed" / "sitecustomize.py").write_text(changed)
    variables = {"PYTHONPATH": str(tmp_path / "changed")}
    with pytest.raises(UserError, match=r"internals have changed .* Edgewise supports Hypothesis"):
        explore_body(tmp_path, "python", "pass", environment=variables)


def test_a_timed_out_async_check_that_keeps_running_fails_no_later_input(tmp_path, monkeypatch):
    monkeypatch.setattr(Deadline, "patience", 2.5)
    body = """
        while (n === 7) {
          kept.push(n);
          await new Promise((resolve) => setTimeout(resolve, 1));
        }
        const before = kept.length;
        await new Promise((resolve) => setTimeout(resolve, 3));
        return kept.length === before;
    """
    report = explore_body(tmp_path, "node", body, executions=20, examples=[7])
    assert report.verdict == "no-counterexample"
    assert [(each.kind, each.arguments) for each in report.incidents] == [("timeout", "[7]")]
