"""The life of a hypothesis on real campaigns: evidence, challenge and refutation."""

import json

from support.claims import claims, outcomes
from support.languages import BOOLEAN, INTEGER, TEXT, Pair, integers, only, returning

NUMBER = Pair(INTEGER.python, "fc.nat()")
SELDOM = Pair(
    "(31 * n + 777777) % 1000003 // 1000002", "Math.floor(((31 * n + 777777) % 1000003) / 1000002)"
)
"""1 for about one number in a million, and else 0."""
NEARLY_SAME = returning("n", f"n + {SELDOM.python}", f"n + {SELDOM.node}")
DOUBLE = returning("n", "n << 1", "n << 1")


def challenges(campaign):
    steps = campaign.decisions().steps
    return [step for step in steps if step.label.startswith("break ")]


def test_a_shown_relation_is_refuted_and_only_its_own_context_falls(language, tmp_path):
    code = Pair(
        f"""
        def advance(n, careful):
            if careful:
                return -~n
            return n + 1 + {SELDOM.python}
        """,
        f"""
        export function advance(n, careful) {{
          if (careful)
            return -~n;
          return n + 1 + {SELDOM.node};
        }}
        """,
    )
    project = language.project(tmp_path, code, "advance(n, careful)", n=NUMBER, careful=BOOLEAN)
    with language.campaign(project, max_executions=5 * language.executions) as campaign:
        formula = language.expression("result == n + 1")
        report = campaign.run(120)
        states = {each.line: each for each in report.hypotheses if each.formula == formula}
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
        read = language(Pair(lambda source: eval(f"dict({source})").values(), json.loads))
        n, careful = read(campaign.shrink(witness.id, 60).arguments)
        assert ((31 * n + 777777) % 1000003, careful) == (1000002, False)
    with language.campaign(project) as later:
        assert later.replay(witness.id).reproduced


def test_a_refutation_is_found_where_coverage_is_saturated(language, tmp_path):
    project = language.project(tmp_path, NEARLY_SAME, "f(n)", n=NUMBER)
    report = language.observe(project, max_executions=2 * language.executions)
    assert all(edge.status == "covered" for edge in report.edges)
    assert language.expression("result == n") in claims(report, status="refuted")
    assert language.expression("result == n") not in claims(report)


def test_a_refutation_leads_the_property_search_to_a_bug(language, tmp_path):
    seal = Pair(
        "from array import array\ndef seal(step, s): return bytes([step * len(s) * 40]).hex()",
        "export const seal = (step, s) => Buffer.alloc(1).writeUInt8(step * s.length * 40);",
    )
    # The step passes through native code, so that the solver cannot aim at the bug itself.
    check = Pair("seal(array('q', [f(n) - n])[0], s)", "seal(Float32Array.of(f(n) - n)[0], s)")
    code = language(NEARLY_SAME) + language(seal)
    project = language.project(tmp_path, code, check, n=NUMBER, s=TEXT)
    options = {"max_executions": 3 * language.executions, "fresh": True, "exit_first": True}
    assert language.explore(project, policy="coverage", **options).verdict == "no-counterexample"
    report = language.explore(project, **options)
    assert [each.kind for each in report.witnesses][:2] == ["counterexample", "refutation"]


def test_what_the_solver_cannot_represent_is_challenged_by_mutation(language, tmp_path):
    code = returning("xs", "sorted(xs, key=float)", "Buffer.from(xs).sort().toJSON().data")
    lists = Pair("st.lists(st.integers(0, 99))", "fc.array(fc.nat(99))")
    project = language.project(tmp_path, code, "f(xs)", xs=lists)
    with language.campaign(project, max_executions=language.executions) as campaign:
        [found] = [each for each in campaign.run(120).hypotheses if not each.representable]
        assert found.formula == language(Pair("result == sorted(result)", "isSorted(result)"))
        assert found.representable is False
        assert found.challenges > 0
        assert found.support["mutation"] > 0
        steps = [step for step in challenges(campaign) if found.formula in step.label]
        mutating = [step for step in steps if "mutations" in step.result]
        assert mutating
        assert all(step.hint for step in mutating)


def test_a_rare_context_is_not_shown_on_the_strength_of_mutations(language, tmp_path):
    code = Pair(
        """
        def f(key, n):
            if key == 7 * 131181949 + 3:
                return n << 1
            return ~n
        """,
        """
        export function f(key, n) {
          if (key === 7 * 131181949 + 3)
            return n / 0.5;
          return ~n;
        }
        """,
    )
    project = language.project(tmp_path, code, "f(key * 7 + 3, n)", key=INTEGER, n=INTEGER)
    report = language.observe(project)
    assert all(edge.status == "covered" for edge in report.edges)
    assert {(e.line, e.formula) for e in report.hypotheses if e.status == "supported"} == {
        (4, language.expression("result == -n - 1"))
    }


def test_repeats_of_an_input_raise_neither_support_nor_confidence(language, tmp_path):
    report = language.observe(language.project(tmp_path, DOUBLE, "f(n)", n=integers(1000, 1099)))
    [found] = report.hypotheses
    assert report.executions == language.executions
    assert max(found.support.values()) <= 100
    assert found.confidence == 0.05 ** (1 / found.support["random"])
    assert len(found.evidence) == len(set(found.evidence)) > 0


def test_a_few_inputs_run_many_times_establish_nothing(language, tmp_path):
    project = language.project(tmp_path, DOUBLE, "f(n)", n=integers(1000, 1019))
    with language.campaign(project, max_executions=language.executions) as campaign:
        assert campaign.run(120).hypotheses == []
        assert outcomes(campaign)[language.expression("result == 2 * n")] == {"on trial"}


@only("python")  # The code under test can tell when Python's worker watches it.
def test_a_break_that_does_not_repeat_is_no_refutation(language, tmp_path):
    code = """
        import sys
        watched = 0
        def f(n):
            global watched
            watched += bool(sys.gettrace())
            return (n << 1) + int(watched == 900)
    """
    project = language.project(tmp_path, code, "f(n)", n=INTEGER)
    with language.campaign(project, max_executions=2 * language.executions) as campaign:
        report = campaign.run(120)
        assert outcomes(campaign)["result == 2 * n"] == {"broken once, but not on replay"}
    assert [each for each in report.witnesses if each.kind == "refutation"] == []


def test_only_the_observations_decide_which_challenge_is_chosen(language, tmp_path):
    code = Pair(
        "import os\nSHIFT = int(os.environ['SHIFT'])\ndef f(n): return n << SHIFT",
        "const SHARE = 0.5 ** process.env.SHIFT;\nexport const f = (n) => n / SHARE;",
    )
    project = language.project(tmp_path, code, "f(n)", n=INTEGER)

    def first_challenge(shift, policy):
        setting = project.model_copy(update={"environment": {"SHIFT": shift}})
        options = {"max_executions": language.executions, "policy": policy, "fresh": True}
        with language.campaign(setting, **options) as campaign:
            campaign.run(120)
            return challenges(campaign)[0].label

    assert language.expression("`result == 2 * n`") in first_challenge("1", "combined")
    assert language.expression("`result == 8 * n`") in first_challenge("3", "combined")
    assert first_challenge("1", "blind-templates") == first_challenge("3", "blind-templates")


def test_the_same_seed_gives_the_same_hypotheses(language, tmp_path):
    code = returning("s, n", "s.center(n), n // 3", "{ text: s.padEnd(n), third: n >> 2 }")
    project = language.project(tmp_path, code, "f(s, n)", s=TEXT, n=integers(0, 40))
    first, second = (language.observe(project, fresh=True).hypotheses for _ in range(2))
    assert first == second != []


def test_no_hypothesis_is_shown_beside_a_counterexample_that_breaks_it(language, tmp_path):
    code = returning("n", f"(n << 1) + {SELDOM.python}", f"n / 0.5 + {SELDOM.node}")
    check = Pair("assert f(n) % 2 == 0", "assert(f(n) % 2 === 0);")
    project = language.project(tmp_path, code, check, n=NUMBER)
    with language.campaign(project, max_executions=language.executions) as campaign:
        campaign.bench.symbolic.trace = unless_watched(campaign.bench.symbolic.trace)
        report = campaign.run(120)
        assert report.verdict == "counterexample"
        fates = outcomes(campaign)[language.expression("result == 2 * n")]
        assert fates <= {"refuted", "broken on trial"}


def unless_watched(trace):
    """Leaves the solver to the property search, so that no challenge finds the input itself."""
    return lambda traced, watch=None: None if watch else trace(traced)
