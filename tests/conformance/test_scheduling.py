"""The scheduler's promises, each on a real campaign."""

import typing
from collections import Counter

import pytest

from edgewise.campaign.options import PolicyName
from edgewise.campaign.policies import POLICIES
from edgewise.choices import encode_choices
from edgewise.runtimes.protocol import Input
from support.languages import INTEGER, Pair, integers


class Sample(typing.NamedTuple):
    code: Pair | str
    check: Pair
    generators: dict[str, Pair]

    def project(self, language, root):
        return language.one_file(root, self.code, self.check, **self.generators)


def repeated(count, line, first=("", "")):
    """`line` makes a pair of lines from a number."""
    halves = zip(first, *map(line, range(count)), strict=True)
    return Pair(*map("".join, halves))


MILLION = integers(0, 10**6)
TWO_INTEGERS = {"a": INTEGER, "b": INTEGER}
COUNTER = ("seen = 0\n", "let seen = 0;\n")

SHIPPING = Sample(
    Pair(
        """
        def fee(weight, distance):
            base = weight * 3 + 40
            if distance * 7 + weight == 1_234_567:
                base += 9
            if weight > 0 and weight < 0:
                base = 0
            return base + distance
        """,
        """
        function fee(weight, distance) {
          let base = weight * 3 + 40;
          if (distance * 7 + weight === 1_234_567) base += 9;
          if (weight > 0 && weight < 0) base = 0;
          return base + distance;
        }
        """,
    ),
    Pair(
        "total = fee(weight, distance)\nassert total > weight",
        "const total = fee(weight, distance);\nassert(total > weight);",
    ),
    {"weight": integers(1, 10**6), "distance": MILLION},
)

TWO_ROOMS = Sample(
    "",
    Pair(
        "if door % 2:\n    assert n + door >= n\nelse:\n    assert n * 2 + door >= n",
        "if (door % 2)\n  assert(n + door >= n);\nelse\n  assert(n * 2 + door >= n);",
    ),
    {"door": MILLION, "n": MILLION},
)

MISLEADING = Sample(
    repeated(
        12,
        lambda k: (
            f"def scale_{k}(n): return n + 1 if n * {k + 3} != {(k + 3) * 7_654_321} else -n\n",
            f"const scale_{k} = (n) => (n * {k + 3} !== {(k + 3) * 7_654_321} ? n + 1 : -n);\n",
        ),
    ),
    repeated(12, lambda k: (f"assert scale_{k}(n) != 0\n", f"assert(scale_{k}(n) !== 0);\n")),
    {"n": integers(0, 10**8)},
)

FLOOD = Sample(
    "",
    repeated(
        300,
        lambda k: (
            f"if a * {2 * k + 2} + b * 2 == {2 * k + 1}:\n    seen += 1\n",
            f"if (a * {2 * k + 2} + b * 2 === {2 * k + 1}) seen += 1;\n",
        ),
        COUNTER,
    ),
    TWO_INTEGERS,
)

OPAQUE = Sample(
    "",
    repeated(
        40,
        lambda k: (
            f"if zlib.crc32(data, {k}) == {k + 77_777}:\n    seen += 1\n",
            f"if (zlib.crc32(data, {k}) === {k + 77_777}) seen += 1;\n",
        ),
        COUNTER,
    ),
    {"data": Pair("st.binary()", "fc.string()")},
)


@pytest.fixture
def campaign_on(language, tmp_path):
    return lambda sample, **options: language.campaign(
        sample.project(language, tmp_path), **options
    )


@pytest.fixture
def run(campaign_on):
    def run(sample, **options):
        with campaign_on(sample, fresh=True, **options) as campaign:
            report = campaign.run(120)
            assert not report.faults, report.faults[0]
            return report, campaign.decisions()

    return run


def costs(steps):
    spent = Counter()
    for step in steps:
        spent["unrestricted" if step.target == "unrestricted" else step.objective] += step.cost
    return spent


def test_the_same_seed_gives_the_same_decisions_and_another_seed_does_not(language, run):
    first, again, other = (
        run(SHIPPING, seed=seed, max_executions=6000 * language.pace) for seed in (3, 3, 4)
    )
    assert first[0].executions == again[0].executions == 6000 * language.pace
    assert {step.objective for step in first[1].steps} == {"violation", "edge", "hypothesis"}
    assert first[1] == again[1]
    assert first[1].steps != other[1].steps


def test_no_query_is_repeated_in_later_rounds_or_after_resuming(language, campaign_on):
    with campaign_on(SHIPPING, max_executions=10_000 * language.pace) as campaign:
        campaign.run(120)
        before = len(campaign.decisions().steps)
        campaign.bench.options.max_executions = 40_000 * language.pace
        campaign.run(120)
        steps = campaign.decisions().steps
    asked = [query for step in steps if step.objective != "hypothesis" for query in step.queries]
    assert len(steps) > before
    assert len(asked) == len(set(asked)) > 2
    assert sum(step.reused for step in steps) > 0


def test_an_infeasible_edge_is_backed_off_but_kept(language, run):
    report, decisions = run(SHIPPING, max_executions=60_000 * language.pace)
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
def test_the_unrestricted_search_keeps_its_share(language, run, source, rival):
    _, decisions = run(source, max_executions=12_000 * language.pace)
    first_rival = next(n for n, step in enumerate(decisions.steps) if step.target != "unrestricted")
    spent = costs(decisions.steps[first_rival:])
    assert spent[rival] > 0
    assert spent["unrestricted"] / spent.total() > 0.35


def test_a_nearly_spent_deadline_goes_to_the_unrestricted_search_first(campaign_on):
    with campaign_on(FLOOD, max_executions=4000) as campaign:
        campaign.run(120)
        campaign.bench.options.max_executions = None
        before = len(campaign.decisions().steps)
        while not (late := campaign.decisions().steps[before:]):
            campaign.run(0.1)
    assert late[0].target == "unrestricted"
    assert late[0].hint is None


def test_a_search_of_part_of_the_domain_is_recorded_as_a_hint(language, run):
    report, decisions = run(OPAQUE, max_executions=6000 * language.pace)
    assert any(step.hint for step in decisions.steps if step.objective == "edge")
    assert {(edge.reason, "zlib.crc32" in edge.why) for edge in report.edges if edge.frontier} == {
        ("opaque", True)
    }


def second_advance(campaign_on, door, policy):
    """Trace both rooms, let many more inputs through one door, and see which room is next."""
    with campaign_on(TWO_ROOMS, max_executions=1, policy=policy, fresh=True) as campaign:
        campaign.run(120)
        bench, scheduler = campaign.bench, campaign.scheduler
        bench.options.max_executions = None
        bench.deadline.start(120)
        bench.replay((Input(choices=encode_choices([each, 0])) for each in (0, 1)), "replay")
        (violations,) = [lane.queue for lane in scheduler.lanes if lane.name == "violation"]
        (tracing,) = violations.targets()
        violations.advance(tracing)
        bench.replay((Input(choices=encode_choices([door, n])) for n in range(20_000)), "replay")
        while not scheduler.steps[-1].target.startswith("path:"):
            scheduler.step()
        return scheduler.steps[-1].target


def test_new_evidence_between_two_advances_changes_the_second(language, campaign_on):
    odd_room, even_room = f"path:{language.file}:6:", f"path:{language.file}:8:"
    assert second_advance(campaign_on, 1, "coverage").startswith(even_room)
    assert second_advance(campaign_on, 0, "coverage").startswith(odd_room)
    assert second_advance(campaign_on, 0, "no-feedback") == second_advance(
        campaign_on, 1, "no-feedback"
    )


@pytest.mark.parametrize("policy", [p for p in typing.get_args(PolicyName) if POLICIES[p].solving])
def test_each_policy_runs_its_own_objectives_on_the_same_mechanisms(language, run, policy):
    report, decisions = run(SHIPPING, policy=policy, max_executions=6000 * language.pace)
    assert report.verdict == "no-counterexample"
    assert set(costs(decisions.steps)) == set(POLICIES[policy].shares)
    if policy == "random-order":
        assert all("at random" in step.why for step in decisions.steps)
    if policy == "no-feedback":
        assert "mutation" not in {witness.origin for witness in report.witnesses}
    (edge,) = [each for each in report.edges if "1_234_567" in each.text and each.outcome == "true"]
    assert edge.status == "covered"


def test_the_policy_without_the_solver_neither_traces_nor_solves(language, run):
    report, decisions = run(SHIPPING, policy="no-solver", max_executions=6000 * language.pace)
    assert report.verdict == "no-counterexample"
    assert {"unrestricted", "edge", "hypothesis"} <= set(costs(decisions.steps))
    assert not {"tracing", "solving"} & set(report.phases)


def test_the_solver_breaks_an_assertion_on_fully_covered_code(run):
    check = Pair(
        "assert a * 1009 + b * 9973 != 7 or a < 0", "assert(a * 1009 + b * 9973 !== 7 || a < 0);"
    )
    report, _ = run(Sample("", check, TWO_INTEGERS), exit_first=True)
    assert (report.verdict, report.witnesses[0].origin) == ("counterexample", "solver")


def test_the_solver_gets_past_a_precondition_that_generation_never_meets(run):
    check = Pair(
        "assume(a * 1009 + b * 9973 == 7)\nassert False",
        "fc.pre(a * 1009 + b * 9973 === 7);\nreturn false;",
    )
    report, _ = run(Sample("", check, TWO_INTEGERS), exit_first=True)
    assert (report.verdict, report.witnesses[0].origin) == ("counterexample", "solver")
