from support.command import FAILS, HEADER, HOLDS, QUICK, counterexamples, edgewise, run_json
from support.projects import write_project

SIGN = """
    def sign(n):
        if n < 0:
            return -1
        return 1
"""
TEST_SIGN = """
    from hypothesis import given, note, strategies as st
    from signs import sign

    @given(st.integers(min_value=0))
    def test_sign(n):
        note(f"trying {n}")
        assert sign(n) * n < 50
"""


def test_json_describes_the_counterexample_and_the_edges(tmp_path):
    write_project(tmp_path, {"signs.py": SIGN, "test_sign.py": TEST_SIGN})
    outcome = run_json(tmp_path)
    (campaign,) = outcome.json["campaigns"]
    (witness,) = counterexamples(campaign)
    assert (outcome.status, outcome.err) == (1, "")
    assert outcome.verdicts == {"test_sign.py::test_sign": "counterexample"}
    assert witness["arguments"] == "n=50"
    assert "input" not in witness
    assert 0 < campaign["startup_seconds"] <= witness["found_after"] <= campaign["seconds"]
    assert {
        (edge["path"], edge["line"], edge["column"], edge["outcome"], edge["status"])
        for edge in campaign["edges"]
    } == {("signs.py", 2, 8, "true", "uncovered"), ("signs.py", 2, 8, "false", "covered")}
    assert {"executions", "incidents", "hypotheses"} <= campaign.keys()


def test_text_quotes_the_source_and_says_how_to_replay(tmp_path):
    write_project(tmp_path, {"signs.py": SIGN, "test_sign.py": TEST_SIGN})
    text = edgewise(tmp_path, "run", *QUICK).out
    assert text.startswith("test_sign.py::test_sign: counterexample\n")
    assert "    n=50\n" in text
    assert "assert sign(n) * n < 50" in text
    assert "Note: trying 50" in text
    assert "Replay: edgewise replay " in text
    assert "      2 | if n < 0:\n        |    ^^^^^\n      `n < 0` was never true in " in text


def test_a_search_that_finds_nothing_claims_nothing(tmp_path):
    write_project(tmp_path, {"test_it.py": HOLDS})
    outcome = edgewise(tmp_path, "run", *QUICK, "--verbose")
    assert outcome.status == 0
    assert "test_it.py::test_holds: no counterexample found" in outcome.out
    assert not any(word in outcome.out.lower() for word in ("proved", "verified"))


def test_a_counterexample_outranks_an_error_which_outranks_success(tmp_path):
    never = HEADER + "@given(st.integers())\ndef test_never(n):\n    assume(False)\n"
    write_project(tmp_path, {"test_fails.py": FAILS, "test_holds.py": HOLDS, "test_no.py": never})
    assert run_json(tmp_path, "test_holds.py", "test_no.py").status == 2
    assert run_json(tmp_path, "test_no.py", "test_fails.py").status == 1


def test_a_repeatable_crash_is_an_error(tmp_path):
    source = "import os\n@given(st.integers(0, 9))\ndef test_dies(n):\n    n != 7 or os._exit(3)\n"
    write_project(tmp_path, {"test_it.py": HEADER + source})
    outcome = run_json(tmp_path, "--max-executions", 40)
    (incident,) = outcome.json["campaigns"][0]["incidents"]
    assert (outcome.status, incident["kind"], incident["arguments"]) == (2, "crash", "n=7")


def test_selectors_name_classes_and_parameters_and_may_overlap(tmp_path):
    source = """
        import pytest
        from hypothesis import given, strategies as st

        class TestA:
            @pytest.mark.parametrize("k", ["x", "y::z"])
            @given(n=st.integers())
            def test_a(self, k, n): pass

        @given(st.integers())
        def test_b(n): pass
    """
    write_project(tmp_path, {"tests/odd-name.py": source})
    outcome = run_json(tmp_path / "tests", "odd-name.py::TestA::test_a[y::z]", "odd-name.py::TestA")
    assert [each["property"] for each in outcome.json["campaigns"]] == [
        "tests/odd-name.py::TestA::test_a[y::z]",
        "tests/odd-name.py::TestA::test_a[x]",
    ]


def test_each_root_has_its_own_settings_and_a_broken_one_stops_no_other(tmp_path):
    needs_mode = "import os\nassert os.environ['MODE'] == 'b'\n" + HOLDS
    files = {
        "a/pyproject.toml": "[tool.edgewise]\npython = 'gone/python'",
        "a/test_a.py": HOLDS,
        "b/pyproject.toml": "[tool.edgewise.env]\nMODE = 'b'",
        "b/test_b.py": needs_mode,
        "test_top.py": HOLDS,
    }
    outcome = run_json(write_project(tmp_path, files).root)
    assert [
        (each["root"], each["property"], each["verdict"]) for each in outcome.json["campaigns"]
    ] == [
        (str(tmp_path), "test_top.py::test_holds", "no-counterexample"),
        (str(tmp_path / "b"), "test_b.py::test_holds", "no-counterexample"),
    ]
    assert outcome.status == 2
    assert "gone/python does not exist" in outcome.json["errors"][0]


def test_whatever_is_not_run_says_why(tmp_path):
    files = {
        "pyproject.toml": "[tool.edgewise]\nexclude = ['slow', '*::test_fails']",
        "slow/test_slow.py": "raise SystemExit\n" + HOLDS,
        "test_it.py": FAILS + "@given(st.integers())\ndef helper(n): pass\n",
    }
    outcome = run_json(write_project(tmp_path, files).root)
    reasons = {each["property"]: each["message"] for each in outcome.json["campaigns"]}
    assert (outcome.status, set(outcome.verdicts.values())) == (0, {"skipped"})
    assert "exclude" in reasons["slow/test_slow.py"]
    assert "exclude" in reasons["test_it.py::test_fails"]
    assert "does not collect" in reasons["test_it.py::helper"]


def test_pytest_arguments_reach_pytest(tmp_path):
    files = {"pytest.ini": "[pytest]\naddopts = -k nothing", "test_it.py": HOLDS}
    write_project(tmp_path, files)
    assert list(run_json(tmp_path).verdicts.values()) == ["skipped"]
    chosen = run_json(tmp_path, "--pytest-arg=-k", "--pytest-arg", "holds")
    assert list(chosen.verdicts.values()) == ["no-counterexample"]


def test_a_total_budget_accounts_for_every_property(tmp_path):
    write_project(tmp_path, {"test_fails.py": FAILS, "test_holds.py": HOLDS})
    options = ["run", "--max-executions", 300, "--format", "json", "--total-budget"]
    ample = edgewise(tmp_path, *options, 240)
    assert list(ample.verdicts.values()) == ["counterexample", "no-counterexample"]
    spent = edgewise(tmp_path, *options, 0.001)
    assert (spent.status, list(spent.verdicts.values())) == (2, ["inconclusive"] * 2)


def test_whatever_list_prints_can_be_run(tmp_path):
    source = """
        import unittest
        import hypothesis as h
        from hypothesis import strategies as st
        from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

        class Counter(RuleBasedStateMachine):
            @rule(n=st.integers())
            def add(self, n): pass

        TestCounter = Counter.TestCase

        def test_machine():
            run_state_machine_as_test(Counter)

        def test_inner():
            @h.given(st.integers())
            def check(n): pass
            check()

        class Laws:
            @h.given(st.integers())
            def test_law(self, n): pass

        class Case(Laws, unittest.TestCase): pass
    """
    write_project(tmp_path, {"laws.py": source})
    listed = edgewise(tmp_path, "list").out.splitlines()
    assert len(listed) == 4
    outcome = run_json(tmp_path, *listed, "--max-executions", 20)
    assert outcome.verdicts == dict.fromkeys(listed, "no-counterexample")


def test_an_import_that_never_ends_does_not_outlast_the_budget(tmp_path):
    write_project(tmp_path, {"test_it.py": "import time\ntime.sleep(3600)\n" + HOLDS})
    outcome = run_json(tmp_path, "--budget", 1)
    assert (outcome.status, outcome.verdicts) == (2, {"test_it.py": "inconclusive"})
    assert "being imported" in outcome.json["campaigns"][0]["message"]
