"""Generation, tracing and replay must all give one input the same outcome."""

import math
import struct
from contextlib import closing
from decimal import Decimal

import pytest

from edgewise.choices import encode_choices
from edgewise.runtimes.launch import launch
from edgewise.runtimes.protocol import Batch, Examine, Examined, Input, Open, Replay, Search
from edgewise.runtimes.traces import Trace, TraceRequest
from support.languages import Pair, each_case

PATIENCE = 60
ZERO, ONE = (Input(choices=encode_choices([n])) for n in (0, 1))

IN_BOTH = {
    "preconditions": {
        "true_admits": "failed",
        "false_discards": "discarded",
        "argument_throws": "definition-error",
        "argument_fails_an_assertion": "definition-error",
        "argument_of_an_alias_throws": "definition-error",
        "caught_error_in_an_argument_is_over": "failed",
        "filter_throws": "definition-error",
        "map_throws": "definition-error",
        "composite_throws": "definition-error",
        "draw_in_the_check_throws": "definition-error",
    },
    "checks": {
        "assertion_fails": "failed",
        "throws": "failed",
        "does_not_raise_as_promised": "failed",
        "skips": "skipped",
        "overruns_its_deadline": "passed",
        "recurses_for_ever": "failed",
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
    },
}
IN_PYTHON = {
    "preconditions": {
        "truthy_admits": "failed",
        "falsy_discards": "discarded",
        "reject_discards": "discarded",
        "assume_in_a_generator_discards": "discarded",
        "truth_value_throws": "definition-error",
        "truthy_filter_admits": "failed",
    },
    "checks": {
        "calls_pytest_fail": "failed",
        "calls_sys_exit": "failed",
        "skips_as_unittest": "skipped",
        "calls_xfail": "skipped",
        "returns_false": "definition-error",
        "returns_true": "definition-error",
        "recurses_as_deeply_as_hypothesis_allows": "passed",
        "fails_under_asyncio": "failed",
        "marked_xfail_for_another_error": "failed",
        "marked_xfail_on_a_false_condition": "failed",
    },
    # Node cannot survive it, so there it is tested on a whole campaign.
    "incidents": {"exhausts_memory": "crash"},
}
IN_NODE = {
    "preconditions": {
        "truthy_is_no_boolean": "definition-error",
        "falsy_is_no_boolean": "definition-error",
        "truthy_filter_is_no_boolean": "definition-error",
        "async_argument_throws": "definition-error",
        "async_false_discards": "discarded",
    },
    "checks": {
        "throws_what_is_no_error": "failed",
        "returns_false": "failed",
        "returns_a_number": "definition-error",
        "returns_a_promise": "definition-error",
        "fails_asynchronously": "failed",
        "recurses_as_deeply_as_the_framework_allows": "passed",
    },
}


def rows(outcomes_of_one):
    return [(file, *case) for file, cases in outcomes_of_one.items() for case in cases.items()]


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


@each_case("file, name, status", *rows(IN_BOTH), python=rows(IN_PYTHON), node=rows(IN_NODE))
def test_every_build_classifies_alike(language, builds, file, name, status):
    workers = builds(language.id(file, name))
    assert outcomes(workers, ONE) == everywhere(status)
    assert outcomes(workers, ZERO) == everywhere("passed")

    search = Search(work=10**6, executions=20, seconds=PATIENCE, mode="random")
    batches = [workers["probe"].ask(search, Batch, PATIENCE) for _ in range(3)]
    assert {"passed", status} == {"passed"}.union(*(batch.statuses for batch in batches))


def test_instrumented_builds_end_an_endless_loop_and_carry_on(language, builds):
    workers = builds(language.id("incidents", "loops_for_ever"), patience=0.2)
    assert instrumented_outcomes(workers, ONE, 0.2) == {"probe": "timeout", "trace": "timeout"}
    assert outcomes(workers, ZERO) == everywhere("passed")


@each_case(
    "name, choices, source",
    ("negative_zero", [-0.0], Pair("x=-0.0", "[-0]")),
    ("negative_infinity", [-math.inf], Pair("x=float('-inf')", "[-Infinity]")),
    ("argument_order", [1], Pair("z=None, a=1", "[null, undefined, 1]")),
    ("mutates_and_then_fails", [1], Pair("xs=[1]", "[[1]]")),
    python=[
        (
            "nan_payload",
            struct.unpack(">d", bytes.fromhex("fff8000000000123")),
            "x=struct.unpack('>d', bytes.fromhex('fff8000000000123'))[0]",
        ),
        ("huge_integer", [2**25000], f"n={2**25000:#x}"),
        ("lone_surrogate", ["\ud800"], "s='\\ud800'"),
        ("aliases", [1], "**(lambda shared: {'a': shared, 'b': shared})([1])"),
    ],
    node=[
        ("nan", [math.nan], "[NaN]"),
        ("huge_integer", [2**25000], f"[{Decimal(2**25000)}n]"),
        ("lone_surrogate", [0xD800], '["\\ud800"]'),
        ("aliases", [1], "(() => { const shared1 = [1]; return [[shared1, shared1]]; })()"),
    ],
)
def test_an_input_reaches_every_build_intact(language, builds, name, choices, source):
    workers = builds(language.id("inputs", name))
    given = Input(choices=encode_choices(choices))
    assert outcomes(workers, given) == everywhere("failed")
    assert examine(workers, given).run.source == language(source)


@each_case(
    "property_id, status, reason",
    python=[
        ("test_checks.py::test_marked_skip", "skipped", "not today"),
        ("test_checks.py::test_marked_xfail", "skipped", "expected failure: known"),
        ("test_incidents.py::test_fixture_writes", "blocked", 'add "report.txt" to allow.write'),
    ],
    node=[
        ("checks.test.js::marked skip", "skipped", "skip"),
        ("checks.test.js::marked xfail", "skipped", "expected to fail"),
        ("hooks.test.js::fixture > writes", "blocked", 'add "report.txt" to allow.write'),
    ],
)
def test_no_build_opens_a_property_that_must_not_run(runtime, property_id, status, reason):
    for build in ("probe", "trace", "plain"):
        with closing(runtime.start(build, property_id)) as worker:
            opened = open_in(worker, property_id)
        assert opened.status == status
        assert reason in opened.message
