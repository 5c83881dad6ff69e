"""The search loop of a real worker, asked over the protocol, without the solver's help."""

import contextlib

import pytest

from edgewise.choices import encode_choice
from edgewise.runtimes.launch import launch
from edgewise.runtimes.protocol import Batch, Input, Open, Replay, Search
from support.node import write_node_project

PROPERTIES = r"""
    import { test } from "node:test";
    import fc from "fast-check";

    const holds = (name, ...parts) => test(name, () => fc.assert(fc.property(...parts)));

    function isShort(items) {
      return items.length < 3 ? true : false;
    }
    holds("plain", fc.array(fc.string().filter((s) => (s === "" ? false : true))), (items) => {
      if (items.length > 5) fc.pre(false);
      return isShort(items) || items.length >= 3;
    });

    const reversed = [..."yek-terces"].reverse().join("");
    holds("token", fc.string(), (text) => text !== reversed);

    holds("endless", fc.gen(), (draw) => {
      for (;;) draw(fc.boolean);
    });

    holds("pattern", fc.string(), (text) => !/^v\d\.[x-z]{2}#$/.test(text));

    holds("code units", fc.string({ unit: "binary" }), (text) => {
      return text.codePointAt(0) + text.codePointAt(1) !== 0x2e3a + 0x1f701 * Math.sign(1);
    });

    holds("steps", fc.array(fc.nat(200)), (path) => {
      if (path[0] === 17) if (path[1] === 93) if (path[2] === 151) return path[3] !== 64;
    });

    holds("leap day", fc.date(), (date) => !date.toJSON()?.endsWith("00-02-29T00:00:00.000Z"));

    holds("limbs", fc.bigInt(), fc.bigInt(), (a, b) => {
      const base = 10_000_000n;
      const full = (n) => n > base ** 3n && (n / base) % base ** 2n === base ** 2n - 1n;
      return !(full(a) && full(b) && a % base !== b % base);
    });
"""


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    project = write_node_project(tmp_path_factory.mktemp("search"), {"a.test.js": PROPERTIES})

    @contextlib.contextmanager
    def started(name, seed=1):
        identity = f"a.test.js::{name}"
        with contextlib.closing(runtime.start("probe", identity)) as worker:
            worker.collected(120)
            opened = worker.open(Open(property=identity, seed=seed, patience=60), 120)
            assert opened.status == "ready", opened.message
            yield lambda request: worker.ask(request, Batch, 120)

    with launch(project) as runtime:
        yield started


def search(executions, **fields):
    return Search(work=10**9, executions=executions, seconds=100, **fields)


def first_failure(ask, slices, **fields):
    runs = (run for _ in range(slices) for run in ask(search(10_000, **fields)).runs)
    return next((run for run in runs if run.status == "failed"), None)


def test_a_seed_gives_the_same_batches_and_work(start):
    def batches(seed):
        with start("plain", seed) as ask:
            request = Search(work=20_000, executions=10**9, seconds=100)
            return [
                ask(request).model_dump(exclude={"began": True, "runs": {"__all__": {"at"}}})
                for _ in range(3)
            ]

    assert batches(1) == batches(1) != batches(2)


def test_only_admitted_executions_count_and_a_generators_edges_are_kept_apart(start):
    with start("plain") as ask:
        batches = [ask(search(500)) for _ in range(3)]
    edges = {
        (edge.text, edge.outcome): edge.id
        for batch in batches
        for function in batch.functions
        for edge in function.edges
    }
    last = batches[-1]
    assert last.statuses["passed"] == 500 == last.counts[edges["items.length > 5", "false"]]
    assert last.statuses["discarded"] > 0
    discarding = edges["items.length > 5", "true"]
    assert not any(discarding in batch.counts for batch in batches)
    assert sum(batch.discarded.count(discarding) for batch in batches) == 1
    assert any(batch.apart for batch in batches)
    assert not any(text == 's === ""' for text, _ in edges)


def test_random_mode_never_mutates_and_focused_mode_only_does(start):
    with start("steps") as ask:
        origins = {run.origin for _ in range(3) for run in ask(search(500, mode="random")).runs}
        assert origins == {"random"}
        seed = Input(choices=("b1", "i11", "b1", "i5d", "b1", "i0", "b0"))
        [kept] = ask(Replay(inputs=[seed], origin="stored", seconds=100, keep=True)).runs
        assert kept.source == "[[17, 93, 0]]"
        focused = ask(search(5000, mode="focused", seeds=[seed]))
        assert {run.origin for run in focused.runs} == {"mutation"}


def test_tokens_from_the_core_are_tried(start):
    with start("token") as ask:
        assert first_failure(ask, 2) is None
        assert first_failure(ask, 1, tokens=[encode_choice("secret-key")]).shown == '["secret-key"]'


def test_an_input_that_never_stops_growing_is_discarded_as_oversized(start):
    with start("endless") as ask:
        batch = ask(Search(work=1, executions=1, seconds=100))
    assert (batch.statuses, batch.oversized) == ({"discarded": 1}, 1)


@pytest.mark.parametrize("name", ["pattern", "code units", "steps", "leap day", "limbs"])
def test_shapes_that_chance_would_not_give_are_found(start, name):
    with start(name) as ask:
        assert first_failure(ask, 20) is not None
