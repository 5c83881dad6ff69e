"""Generation, tracing and replay must all give one input the same outcome."""

import math
import struct
from contextlib import closing

import pytest

from edgewise.choices import encode_choices
from edgewise.runtimes.launch import launch
from edgewise.runtimes.protocol import Batch, Examine, Examined, Input, Open, Replay, Search
from edgewise.runtimes.traces import Trace, TraceRequest

PATIENCE = 60
ZERO, ONE = (Input(choices=encode_choices([n])) for n in (0, 1))

OUTCOMES_OF_ONE = {
    "preconditions": {
        "true_admits": "failed",
        "false_discards": "discarded",
        "truthy_admits": "failed",
        "falsy_discards": "discarded",
        "reject_discards": "discarded",
        "assume_in_a_generator_discards": "discarded",
        "argument_throws": "definition-error",
        "argument_fails_an_assertion": "definition-error",
        "argument_of_an_alias_throws": "definition-error",
        "truth_value_throws": "definition-error",
        "caught_error_in_an_argument_is_over": "failed",
        "filter_throws": "definition-error",
        "truthy_filter_admits": "failed",
        "map_throws": "definition-error",
        "composite_throws": "definition-error",
        "draw_in_the_check_throws": "definition-error",
    },
    "checks": {
        "assertion_fails": "failed",
        "throws": "failed",
        "calls_pytest_fail": "failed",
        "does_not_raise_as_promised": "failed",
        "calls_sys_exit": "failed",
        "skips": "skipped",
        "skips_as_unittest": "skipped",
        "calls_xfail": "skipped",
        "returns_false": "definition-error",
        "returns_true": "definition-error",
        "overruns_its_deadline": "passed",
        "recurses_for_ever": "failed",
        "recurses_as_deeply_as_hypothesis_allows": "passed",
        "fails_under_asyncio": "failed",
        "marked_xfail_for_another_error": "failed",
        "marked_xfail_on_a_false_condition": "failed",
    },
    "inputs": {
        "mutates_constants": "passed",
        "constants_keep_aliases_and_identity": "passed",
    },
    "incidents": {
        "writes": "blocked",
        "writes_and_catches": "blocked",
        "writes_and_fails_for_it": "blocked",
        "writes_and_discards": "blocked",
        "generator_writes": "blocked",
        "starts_a_program": "blocked",
        "uses_temporary_files": "passed",
        "exhausts_memory": "crash",
    },
}


@pytest.fixture(scope="module")
def runtime(copy_of, tmp_path_factory):
    project = copy_of("contract")
    before = sorted(project.root.rglob("*"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EDGEWISE_HOME", str(tmp_path_factory.mktemp("home")))
        runtime = launch(project)
    with runtime:
        yield runtime
    assert sorted(project.root.rglob("*")) == before


@pytest.fixture
def builds(runtime):
    workers = {}

    def start(property_id, patience=PATIENCE):
        workers.update({b: runtime.start(b, property_id) for b in ("probe", "trace", "plain")})
        for worker in workers.values():
            opened = open_in(worker, property_id, patience)
            assert opened.status == "ready", opened.message
        return workers

    yield start
    for worker in workers.values():
        worker.close()


def open_in(worker, property_id, patience=PATIENCE):
    return worker.open(Open(property=property_id, seed=0, patience=patience), PATIENCE)


def examine(workers, given):
    return workers["plain"].ask(Examine(input=given), Examined, PATIENCE)


def outcomes(workers, given):
    """The status that each build gives an input."""
    return {**instrumented_outcomes(workers, given), "plain": examine(workers, given).run.status}


def instrumented_outcomes(workers, given, patience=PATIENCE):
    replay = Replay(inputs=[given], origin="replay", seconds=PATIENCE)
    trace = TraceRequest(input=given, seconds=patience)
    return {
        "probe": workers["probe"].ask(replay, Batch, PATIENCE).runs[0].status,
        "trace": workers["trace"].ask(trace, Trace, PATIENCE).status,
    }


def everywhere(status):
    return dict.fromkeys(("probe", "trace", "plain"), status)


@pytest.mark.parametrize(
    ("file", "name", "status"),
    [(file, *case) for file, cases in OUTCOMES_OF_ONE.items() for case in cases.items()],
)
def test_every_build_classifies_alike(builds, file, name, status):
    workers = builds(f"test_{file}.py::test_{name}")
    assert outcomes(workers, ONE) == everywhere(status)
    assert outcomes(workers, ZERO) == everywhere("passed")

    search = Search(work=10**6, executions=20, seconds=PATIENCE, mode="random")
    batches = [workers["probe"].ask(search, Batch, PATIENCE) for _ in range(3)]
    assert {"passed", status} == {"passed"}.union(*(batch.statuses for batch in batches))


def test_instrumented_builds_end_an_endless_loop_and_carry_on(builds):
    workers = builds("test_incidents.py::test_loops_for_ever", patience=0.2)
    assert instrumented_outcomes(workers, ONE, 0.2) == {"probe": "timeout", "trace": "timeout"}
    assert outcomes(workers, ZERO) == everywhere("passed")


@pytest.mark.parametrize(
    ("name", "choices", "source"),
    [
        (
            "nan_payload",
            struct.unpack(">d", bytes.fromhex("fff8000000000123")),
            "x=struct.unpack('>d', bytes.fromhex('fff8000000000123'))[0]",
        ),
        ("negative_zero", [-0.0], "x=-0.0"),
        ("negative_infinity", [-math.inf], "x=float('-inf')"),
        ("huge_integer", [2**25000], f"n={2**25000:#x}"),
        ("lone_surrogate", ["\ud800"], "s='\\ud800'"),
        ("argument_order", [1], "z=None, a=1"),
        ("aliases", [1], "**(lambda shared: {'a': shared, 'b': shared})([1])"),
        ("mutates_and_then_fails", [1], "xs=[1]"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_an_input_reaches_every_build_intact(builds, name, choices, source):
    workers = builds(f"test_inputs.py::test_{name}")
    given = Input(choices=encode_choices(choices))
    assert outcomes(workers, given) == everywhere("failed")
    assert examine(workers, given).run.source == source


@pytest.mark.parametrize(
    ("property_id", "status", "reason"),
    [
        ("test_checks.py::test_marked_skip", "skipped", "not today"),
        ("test_checks.py::test_marked_xfail", "skipped", "expected failure: known"),
        ("test_incidents.py::test_fixture_writes", "blocked", 'add "report.txt" to allow.write'),
    ],
)
def test_no_build_opens_a_property_that_must_not_run(runtime, property_id, status, reason):
    for build in ("probe", "trace", "plain"):
        with closing(runtime.start(build, property_id)) as worker:
            opened = open_in(worker, property_id)
        assert opened.status == status
        assert reason in opened.message
