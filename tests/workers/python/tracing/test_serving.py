"""Traces from a real worker."""

import contextlib

import pytest

from edgewise.choices import encode_choices
from edgewise.runtimes.launch import launch
from edgewise.runtimes.protocol import Batch, Input, Open, Replay
from edgewise.runtimes.traces import Trace, TraceRequest
from support.projects import write_project

SUBJECT = """
import os, zlib

def is_lucky(n):
    return n == 77

def is_even(n):
    if n % 2:
        return False
    return True

def classify(n, s):
    large = n > 1000
    if os.sep == "/":
        pass
    if large:
        pass
    if is_lucky(n):
        pass
    if s.startswith("magic:"):
        pass
    checksum = zlib.crc32(s.encode())
    if checksum == 5:
        pass
    return 100 // n

def constant(n):
    if os.sep == "/":
        return n
"""
TESTS = """
import asyncio, unittest
import pytest
from hypothesis import assume, given, strategies as st
from subject import *

@given(st.integers(), st.text())
def test_classify(n, s):
    assume(is_even(n))
    assume(n != 4)
    assert classify(n, s) != 50

@given(st.integers())
def test_constant(n):
    constant(n)

@given(
    st.integers(), st.text(), st.lists(st.floats()), st.uuids(), st.integers().map(complex),
    st.binary().filter(lambda b: zlib.crc32(b) != 1),
)
def test_models(number, text, items, identifier, mapped, filtered):
    pass

@given(st.data())
def test_late_draws(data):
    low = data.draw(st.integers())
    assert data.draw(st.integers(low, low + 5)) != 900

def positive(n):
    if n < 0:
        raise ValueError

@given(st.integers())
def test_other_assertions(n):
    unittest.TestCase().assertEqual(n % 2, 0)
    unittest.TestCase().assertTrue(n < 50)
    if n == 20:
        raise AssertionError
    if n == 30:
        pytest.fail("thirty")
    with pytest.raises(ValueError):
        positive(n - 100)

@pytest.mark.asyncio
@given(st.integers())
async def test_async(n):
    await asyncio.sleep(0)
    assert n != 900
"""


@pytest.fixture(scope="module")
def runtime(tmp_path_factory):
    files = {"subject.py": SUBJECT, "test_it.py": TESTS}
    with launch(write_project(tmp_path_factory.mktemp("traced"), files)) as runtime:
        yield runtime


def ask(runtime, build, name, request, reply):
    property_id = f"test_it.py::{name}"
    with contextlib.closing(runtime.start(build, property_id)) as worker:
        assert worker.open(Open(property=property_id, seed=0, patience=60), 60).status == "ready"
        return worker.ask(request, reply, 60)


def traced(runtime, name, *choices):
    """The trace, the untraced run, and each edge's name."""
    given = Input(choices=encode_choices(choices))
    trace = ask(runtime, "trace", name, TraceRequest(input=given, seconds=60), Trace)
    replay = Replay(inputs=[trace.input], origin="replay", seconds=60)
    batch = ask(runtime, "probe", name, replay, Batch)
    edges = {e.id: f"{e.text}: {e.outcome}" for site in batch.functions for e in site.edges}
    return trace, batch.runs[0], edges


@pytest.fixture(scope="module")
def classified(runtime):
    return traced(runtime, "test_classify", 10, "abc")


def test_a_traced_run_passes_the_same_probes(classified):
    trace, run, _ = classified
    assert (trace.status, trace.probes) == ("passed", run.probes)


def test_each_decision_has_its_kind_and_the_edge_that_it_fed(classified):
    trace, _, edges = classified
    described = [(d.site.split(":")[:2], d.kind, edges.get(d.edge)) for d in trace.decisions]
    assert described == [
        (["subject.py", "7"], "precondition", None),
        (["test_it.py", "9"], "precondition", None),
        (["subject.py", "12"], "branch", "large: false"),
        (["subject.py", "4"], "branch", "is_lucky(n): false"),
        (["subject.py", "19"], "branch", 's.startswith("magic:"): false'),
        (["subject.py", "21"], "implicit", None),
        (["subject.py", "24"], "implicit", None),
        (["test_it.py", "10"], "assertion", None),
    ]


def test_an_edge_behind_an_opaque_call_names_it(classified):
    trace, _, edges = classified
    assert [loss.name for loss in trace.losses] == ["zlib.crc32"]
    assert trace.losses[0].site.startswith("subject.py:21:")
    named = {edges[edge]: call for edge, call in trace.concrete.items() if call}
    assert named == {"checksum == 5: false": "zlib.crc32"}


def test_an_edge_that_ignores_the_input_says_so(runtime):
    trace, _, edges = traced(runtime, "test_constant", 1)
    assert {edges[edge]: call for edge, call in trace.concrete.items()} == {
        'os.sep == "/": true': None
    }


def test_what_the_input_was_compared_with_becomes_tokens(classified):
    assert set(encode_choices([77, 1000, "magic:"])) <= set(classified[0].tokens)


def test_each_argument_has_a_fit(runtime):
    trace, _, _ = traced(runtime, "test_models", 1, "a", True, 0.5, False)
    assert {model.name: model.fit for model in trace.models} == {
        "number": "exact",
        "text": "narrower",
        "items": "narrower",
        "identifier": "unsupported",
        "mapped": "unsupported",
        "filtered": "wider",
    }


def test_other_ways_to_fail_count_as_assertions(runtime):
    trace, run, _ = traced(runtime, "test_other_assertions", 2)
    assert (trace.status, trace.probes) == ("passed", run.probes)
    assert [decision.kind for decision in trace.decisions] == ["assertion"] * 5


@pytest.mark.parametrize("name", ["test_late_draws", "test_async"])
def test_late_draws_and_coroutines_keep_their_shadows(runtime, name):
    trace, run, _ = traced(runtime, name, 1, 2)
    assert (trace.status, trace.probes) == ("passed", run.probes)
    assert [decision.kind for decision in trace.decisions] == ["assertion"]
