"""The scheduler's promises, each on a real campaign."""

import typing
from collections import Counter

import pytest

from edgewise.campaign.options import PolicyName
from edgewise.campaign.policies import POLICIES
from edgewise.choices import encode_choices
from edgewise.runtimes.protocol import Input
from support.projects import campaign_on, write_project

HEADER = "import zlib\nfrom hypothesis import assume, given, strategies as st\n"

SHIPPING = """
def fee(weight, distance):
    base = weight * 3 + 40
    if distance * 7 + weight == 1_234_567:
        base += 9
    if weight > 0 and weight < 0:
        base = 0
    return base + distance

@given(st.integers(1, 10**6), st.integers(0, 10**6))
def test_it(weight, distance):
    total = fee(weight, distance)
    assert total > weight
"""

TWO_ROOMS = """
@given(st.integers(0, 10**6), st.integers(0, 10**6))
def test_it(door, n):
    if door % 2:
        assert n + door >= n
    else:
        assert n * 2 + door >= n
"""

MISLEADING = "".join(
    f"def scale_{k}(n):\n    return n + 1 if n * {k + 3} != {(k + 3) * 7_654_321} else -n\n\n"
    for k in range(12)
) + (
    "@given(st.integers(0, 10**8))\ndef test_it(n):\n"
    + "".join(f"    assert scale_{k}(n) != 0\n" for k in range(12))
)

FLOOD = "@given(st.integers(), st.integers())\ndef test_it(a, b):\n    seen = 0\n" + "".join(
    f"    if a * {2 * k + 2} + b * 2 == {2 * k + 1}:\n        seen += 1\n" for k in range(300)
)

OPAQUE = "@given(st.binary())\ndef test_it(data):\n    seen = 0\n" + "".join(
    f"    if zlib.crc32(data, {k}) == {k + 77_777}:\n        seen += 1\n" for k in range(40)
)


def run(tmp_path, source, budget=120, **options):
    project = write_project(tmp_path, {"test_it.py": HEADER + source})
    with campaign_on(project, "test_it.py", fresh=True, **options) as campaign:
        report = campaign.run(budget)
        assert not report.faults, report.faults[0]
        return report, campaign.decisions()


def costs(steps):
    spent = Counter()
    for step in steps:
        spent["unrestricted" if step.target == "unrestricted" else step.objective] += step.cost
    return spent


def test_the_same_seed_gives_the_same_decisions_and_another_seed_does_not(tmp_path):
    first, again, other = (
        run(tmp_path, SHIPPING, seed=seed, max_executions=6000) for seed in (3, 3, 4)
    )
    assert first[0].executions == again[0].executions == 6000
    assert {step.objective for step in first[1].steps} == {"violation", "edge", "hypothesis"}
    assert first[1] == again[1]
    assert first[1].steps != other[1].steps


def test_no_query_is_repeated_in_later_rounds_or_after_resuming(tmp_path):
    project = write_project(tmp_path, {"test_it.py": HEADER + SHIPPING})
    with campaign_on(project, "test_it.py", max_executions=10_000) as campaign:
        campaign.run(120)
        before = len(campaign.decisions().steps)
        campaign.bench.options.max_executions = 40_000
        campaign.run(120)
        steps = campaign.decisions().steps
    asked = [query for step in steps if step.objective != "hypothesis" for query in step.queries]
    assert len(steps) > before
    assert len(asked) == len(set(asked)) > 2
    assert sum(step.reused for step in steps) > 0


def test_an_infeasible_edge_is_backed_off_but_kept(tmp_path):
    report, decisions = run(tmp_path, SHIPPING, max_executions=60_000)
    (edge,) = [each for each in report.edges if (each.text, each.outcome) == ("weight < 0", "true")]
    (target,) = [each for each in decisions.targets if each.key == f"edge:{edge.id}"]
    numbers = [step.number for step in decisions.steps if step.target == target.key]
    assert (edge.reason, target.state) == ("infeasible", "infeasible")
    assert target.key in decisions.left
    assert numbers[-1] - numbers[-2] > numbers[1] - numbers[0]


@pytest.mark.parametrize(
    ("source", "rival"),
    [(MISLEADING, "hypothesis"), (FLOOD, "edge"), (OPAQUE, "edge")],
    ids=["misleading hypotheses", "a flood of targets", "unsupported targets"],
)
def test_the_unrestricted_search_keeps_its_share(tmp_path, source, rival):
    _, decisions = run(tmp_path, source, max_executions=12_000)
    first_rival = next(n for n, step in enumerate(decisions.steps) if step.target != "unrestricted")
    spent = costs(decisions.steps[first_rival:])
    assert spent[rival] > 0
    assert spent["unrestricted"] / spent.total() > 0.35


def test_a_nearly_spent_deadline_goes_to_the_unrestricted_search_first(tmp_path):
    project = write_project(tmp_path, {"test_it.py": HEADER + FLOOD})
    with campaign_on(project, "test_it.py", max_executions=4000) as campaign:
        campaign.run(120)
        campaign.bench.options.max_executions = None
        before = len(campaign.decisions().steps)
        while not (late := campaign.decisions().steps[before:]):
            campaign.run(0.1)
    assert late[0].target == "unrestricted"
    assert late[0].hint is None


def test_a_search_of_part_of_the_domain_is_recorded_as_a_hint(tmp_path):
    report, decisions = run(tmp_path, OPAQUE, max_executions=6000)
    assert any(step.hint for step in decisions.steps if step.objective == "edge")
    assert {(edge.reason, "zlib.crc32" in edge.why) for edge in report.edges if edge.frontier} == {
        ("opaque", True)
    }


def second_advance(tmp_path, door, policy):
    """Trace both rooms, let many more inputs through one door, and see which room is next."""
    project = write_project(tmp_path, {"test_it.py": HEADER + TWO_ROOMS})
    with campaign_on(
        project, "test_it.py", max_executions=1, policy=policy, fresh=True
    ) as campaign:
        campaign.run(120)
        bench, scheduler = campaign.bench, campaign.scheduler
        bench.options.max_executions = None
        bench.deadline.start(120)
        bench.replay((Input(choices=encode_choices([each, 0])) for each in (0, 1)), "replay")
        violations = scheduler.lanes[1].queue
        (tracing,) = violations.targets()
        violations.advance(tracing)
        bench.replay((Input(choices=encode_choices([door, n])) for n in range(20_000)), "replay")
        while not scheduler.steps[-1].target.startswith("path:"):
            scheduler.step()
        return scheduler.steps[-1].target


def test_new_evidence_between_two_advances_changes_the_second(tmp_path):
    odd_room, even_room = "path:test_it.py:7:", "path:test_it.py:9:"
    assert second_advance(tmp_path, 1, "coverage").startswith(even_room)
    assert second_advance(tmp_path, 0, "coverage").startswith(odd_room)
    assert second_advance(tmp_path, 0, "no-feedback") == second_advance(tmp_path, 1, "no-feedback")


@pytest.mark.parametrize("policy", typing.get_args(PolicyName))
def test_each_policy_runs_its_own_objectives_on_the_same_mechanisms(tmp_path, policy):
    report, decisions = run(tmp_path, SHIPPING, policy=policy, max_executions=6000)
    assert report.verdict == "no-counterexample"
    assert set(costs(decisions.steps)) == set(POLICIES[policy].shares)
    if policy == "random-order":
        assert all("at random" in step.why for step in decisions.steps)
    if policy == "no-feedback":
        assert "mutation" not in {witness.origin for witness in report.witnesses}
    (edge,) = [each for each in report.edges if "1_234_567" in each.text and each.outcome == "true"]
    assert edge.status == "covered"


def test_the_solver_breaks_an_assertion_on_fully_covered_code(tmp_path):
    source = "@given(st.integers(), st.integers())\ndef test_it(a, b):\n"
    source += "    assert a * 1009 + b * 9973 != 7 or a < 0\n"
    report, _ = run(tmp_path, source, exit_first=True)
    assert (report.verdict, report.witnesses[0].origin) == ("counterexample", "solver")


def test_the_solver_gets_past_a_precondition_that_generation_never_meets(tmp_path):
    source = "@given(st.integers(), st.integers())\ndef test_it(a, b):\n"
    source += "    assume(a * 1009 + b * 9973 == 7)\n    assert False\n"
    report, _ = run(tmp_path, source, exit_first=True)
    assert (report.verdict, report.witnesses[0].origin) == ("counterexample", "solver")
