"""The life of a hypothesis on real campaigns: evidence, challenge and refutation."""

from support.hypothesis_runs import EXECUTIONS, claims, outcomes, project_for, run
from support.projects import campaign_on, explore

INTEGER = "st.integers()"


def challenges(campaign):
    steps = campaign.decisions().steps
    return [step for step in steps if step.label.startswith("break ")]


def test_a_shown_relation_is_refuted_and_only_its_own_context_falls(tmp_path):
    code = """
        def advance(n, careful):
            if careful:
                return -~n
            return n + 1 + (31 * n + 777777) % 1000003 // 1000002
    """
    project = project_for(tmp_path, code, "advance(n, careful)", n=INTEGER, careful="st.booleans()")
    with campaign_on(project, "test_it.py", max_executions=5 * EXECUTIONS) as campaign:
        report = campaign.run(120)
        states = {e.line: e for e in report.hypotheses if e.formula == "result == n + 1"}
        assert {line: each.status for line, each in states.items()} == {
            1: "refuted",
            3: "supported",
        }
        refuted = states[1]
        assert refuted.support["random"] >= 60
        assert refuted.representable
        [witness] = [each for each in report.witnesses if each.hypothesis == refuted.id]
        assert (witness.kind, witness.origin) == ("refutation", "solver")
        assert refuted.contradictions == [witness.id]
        shrunk = campaign.shrink(witness.id, 60)
        arguments = eval(f"dict({shrunk.arguments})")
        assert (31 * arguments["n"] + 777777) % 1000003 == 1000002
        assert not arguments["careful"]
    with campaign_on(project, "test_it.py") as later:
        assert later.replay(witness.id).reproduced


def test_a_refutation_is_found_where_coverage_is_saturated(tmp_path):
    code = "def f(n): return n + (31 * n + 777777) % 1000003 // 1000002"
    report = run(project_for(tmp_path, code, "f(n)", n=INTEGER), max_executions=2 * EXECUTIONS)
    assert all(edge.status == "covered" for edge in report.edges)
    assert "result == n" in claims(report, status="refuted")
    assert "result == n" not in claims(report)


def test_a_refutation_leads_the_property_search_to_a_bug(tmp_path):
    code = """
        def f(n): return n + (31 * n + 777777) % 1000003 // 1000002
        from array import array
        def seal(step, s): return bytes([step * len(s) * 40]).hex()
    """
    project = project_for(
        tmp_path, code, "seal(array('q', [f(n) - n])[0], s)", n=INTEGER, s="st.text()"
    )
    options = {"max_executions": 3 * EXECUTIONS, "fresh": True, "exit_first": True}
    assert (
        explore(project, "test_it.py", policy="coverage", **options).verdict == "no-counterexample"
    )
    report = explore(project, "test_it.py", **options)
    assert [each.kind for each in report.witnesses][:2] == ["counterexample", "refutation"]


def test_what_the_solver_cannot_represent_is_challenged_by_mutation(tmp_path):
    code = "def f(xs): return sorted(xs, key=float)"
    project = project_for(tmp_path, code, "f(xs)", xs="st.lists(st.integers(0, 99))")
    with campaign_on(project, "test_it.py", max_executions=EXECUTIONS) as campaign:
        [found] = campaign.run(120).hypotheses
        assert (found.formula, found.representable) == ("result == sorted(result)", False)
        assert found.challenges > 0
        assert found.support["mutation"] > 0
        assert all(step.hint for step in challenges(campaign))


def test_a_rare_context_is_not_shown_on_the_strength_of_mutations(tmp_path):
    code = """
        def f(key, n):
            if key == 7 * 131181949 + 3:
                return n << 1
            return ~n
    """
    project = project_for(tmp_path, code, "f(key * 7 + 3, n)", key=INTEGER, n=INTEGER)
    report = run(project)
    assert all(edge.status == "covered" for edge in report.edges)
    assert {(e.line, e.formula) for e in report.hypotheses if e.status == "supported"} == {
        (4, "result == -n - 1")
    }


def test_repeats_of_an_input_raise_neither_support_nor_confidence(tmp_path):
    project = project_for(tmp_path, "def f(n): return n << 1", "f(n)", n="st.integers(1000, 1099)")
    report = run(project)
    [found] = report.hypotheses
    assert report.executions == EXECUTIONS
    assert max(found.support.values()) <= 100
    assert found.confidence == 0.05 ** (1 / found.support["random"])
    assert len(found.evidence) == len(set(found.evidence)) > 0


def test_a_few_inputs_run_many_times_establish_nothing(tmp_path):
    project = project_for(tmp_path, "def f(n): return n << 1", "f(n)", n="st.integers(1000, 1019)")
    with campaign_on(project, "test_it.py", max_executions=EXECUTIONS) as campaign:
        assert campaign.run(120).hypotheses == []
        assert outcomes(campaign)["result == 2 * n"] == {"on trial"}


def test_a_break_that_does_not_repeat_is_no_refutation(tmp_path):
    code = """
        import sys
        watched = 0
        def f(n):
            global watched
            watched += bool(sys.gettrace())
            return (n << 1) + int(watched == 900)
    """
    project = project_for(tmp_path, code, "f(n)", n=INTEGER)
    with campaign_on(project, "test_it.py", max_executions=2 * EXECUTIONS) as campaign:
        report = campaign.run(120)
        assert outcomes(campaign)["result == 2 * n"] == {"broken once, but not on replay"}
    assert [each for each in report.witnesses if each.kind == "refutation"] == []


def test_only_the_observations_decide_which_challenge_is_chosen(tmp_path):
    code = "import os\nSHIFT = int(os.environ['SHIFT'])\ndef f(n): return n << SHIFT"
    project = project_for(tmp_path, code, "f(n)", n=INTEGER)

    def first_challenge(shift, policy):
        setting = project.model_copy(update={"environment": {"SHIFT": shift}})
        options = {"max_executions": EXECUTIONS, "policy": policy, "fresh": True}
        with campaign_on(setting, "test_it.py", **options) as campaign:
            campaign.run(120)
            return challenges(campaign)[0].label

    assert "`result == 2 * n`" in first_challenge("1", "combined")
    assert "`result == 8 * n`" in first_challenge("3", "combined")
    assert first_challenge("1", "blind-templates") == first_challenge("3", "blind-templates")


def test_the_same_seed_gives_the_same_hypotheses(tmp_path):
    code = "def f(s, n): return s.center(n), n // 3"
    project = project_for(tmp_path, code, "f(s, n)", s="st.text()", n="st.integers(0, 40)")
    first, second = (run(project, fresh=True).hypotheses for _ in range(2))
    assert first == second != []


def test_no_hypothesis_is_shown_beside_a_counterexample_that_breaks_it(tmp_path):
    code = "def f(n): return (n << 1) + (31 * n + 777777) % 1000003 // 1000002"
    project = project_for(tmp_path, code, "assert f(n) % 2 == 0", n=INTEGER)
    with campaign_on(project, "test_it.py", max_executions=EXECUTIONS) as campaign:
        campaign.bench.symbolic.trace = unless_watched(campaign.bench.symbolic.trace)
        report = campaign.run(120)
        assert report.verdict == "counterexample"
        assert outcomes(campaign)["result == 2 * n"] <= {"refuted", "broken on trial"}


def unless_watched(trace):
    """Leaves the solver to the property search, so that no challenge finds the input itself."""
    return lambda traced, watch=None: None if watch else trace(traced)
