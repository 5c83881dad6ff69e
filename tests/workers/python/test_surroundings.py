"""Tests that do something to their own surroundings get the verdict that pytest gives."""

import textwrap

import pytest

from support.projects import campaign_on, explore, write_project

HEADER = """
import contextlib, sys, unittest
import hypothesis, pytest
from hypothesis import Phase, example, find, given, settings, strategies as st

settings.register_profile("any", suppress_health_check=list(hypothesis.HealthCheck))
settings.load_profile("any")

@given(st.integers(0, 20))
def small(n):
    assert n < 10
"""


def project_of(root, source):
    return write_project(root, {"test_it.py": HEADER + textwrap.dedent(source)})


def report_on(root, source):
    return explore(project_of(root, source), "test_it.py", exit_first=True, max_executions=300)


@pytest.mark.parametrize(
    "call",
    [
        "with pytest.raises(AssertionError):\n        small()",
        "with contextlib.suppress(AssertionError):\n        small()",
        "try:\n        small()\n    except AssertionError:\n        return",
        "pytest.raises(AssertionError, lambda: small())",
        "unittest.TestCase().assertRaises(AssertionError, small)",
    ],
)
def test_a_failure_that_the_test_waits_for_is_no_counterexample(tmp_path, call):
    report = report_on(tmp_path, f"def test_it():\n    {call}\n")
    assert (report.verdict, report.witnesses) == ("skipped", [])
    assert "expects or catches" in report.message


@pytest.mark.parametrize(
    "body",
    [
        "assert find(st.integers(), lambda v: v > 30) == 31\n    small()",
        "st.integers().example()\n    small()",
        "with pytest.raises(AssertionError):\n        small()\n    small()",
        "try:\n        small()\n    except AssertionError:\n        raise",
        "with contextlib.nullcontext():\n        small()",
    ],
)
def test_the_search_takes_the_call_whose_failure_fails_the_test(tmp_path, body):
    report = report_on(tmp_path, f"def test_it():\n    {body}\n")
    assert report.witnesses[0].arguments == "n=10"


@pytest.mark.parametrize(
    ("fixture", "first"),
    [
        ("capsys", "print(n); assert capsys.readouterr().out == f'{n}\\n'"),
        ("capfd", "print(n); assert capfd.readouterr().out == f'{n}\\n'"),
        (
            "monkeypatch",
            "[monkeypatch.setattr(f'json.{f}', 0) for f in ('dumps', 'loads')]",
        ),
        ("tmp_path", "pytest.raises(OSError, input)"),
    ],
)
def test_what_a_fixture_replaces_stays_replaced(tmp_path, fixture, first):
    source = f"""
    @given(n=st.integers(0, 20))
    def test_it({fixture}, n):
        {first}
        assert n < 10, "too large"
    """
    witness = report_on(tmp_path, source).witnesses[0]
    assert witness.arguments == "n=10"
    assert witness.failure.message.startswith("too large")


def test_a_failing_subtest_is_a_counterexample(tmp_path):
    source = """
    @given(n=st.integers(0, 20))
    def test_it(subtests, n):
        with subtests.test(n=n):
            assert n < 10
    """
    assert report_on(tmp_path, source).witnesses[0].arguments == "n=10"


def test_a_reproduction_blob_does_not_stop_the_search(tmp_path):
    source = """
    @hypothesis.reproduce_failure("1.0.0", b"AEEF")
    @given(st.integers(0, 20))
    def test_it(n):
        assert n < 10
    """
    assert report_on(tmp_path, source).witnesses[0].arguments == "n=10"


def test_a_test_that_asks_for_no_generation_is_skipped_for_that_reason(tmp_path):
    source = """
    @settings(phases=[Phase.explicit])
    @given(st.integers())
    @example(1)
    def test_it(n):
        assert n == 1
    """
    report = report_on(tmp_path, source)
    assert report.verdict == "skipped"
    assert "phases that generate inputs" in report.message


def test_a_replay_shows_what_its_own_input_printed(tmp_path):
    source = """
    print("at import")

    @given(st.integers(0, 20))
    def test_it(n):
        print("saw", n)
        assert n < 10
    """
    with campaign_on(project_of(tmp_path, source), "test_it.py", exit_first=True) as campaign:
        assert campaign.replay(campaign.run(60).witnesses[0].id).output == "saw 10\n"
