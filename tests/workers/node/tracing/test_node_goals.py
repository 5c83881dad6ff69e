"""What a trace makes of assertions, preconditions and opaque calls, under each runner."""

import contextlib

import pytest

from edgewise.choices import encode_choices
from edgewise.runtimes.launch import launch
from edgewise.runtimes.protocol import Input, Open
from edgewise.runtimes.traces import Trace, TraceRequest
from edgewise.solver.solver import Solver
from support.node import write_node_project
from support.projects import explore

SECONDS = 120
MATCHERS = [
    "expect(n * 3).not.toBe(370_371)",
    "expect({ list: [n + 1] }).not.toEqual({ list: [900_001] })",
    "expect(n).toBeLessThan(77_777)",
    "expect(5000 - n).toBeGreaterThanOrEqual(0)",
    "expect(n / 1e6).toBeCloseTo(0, 1)",
    "expect([4242, 9191]).not.toContain(n)",
    "expect(`${n}`).toHaveLength(1)",
    "expect(s).not.toMatch(/^id-\\d+$/)",
    "expect(n !== 31_337).toBeTruthy()",
    "assert.notStrictEqual(s.toUpperCase(), 'MAGIC')",
    "assert(n >= 0 && n % 1000 !== 999)",
    "if (n === Limit.High) throw new Error('too high')",
]
CHAI = [
    "expect(n).to.be.at.most(500)",
    "expect(n).to.be.within(0, 99)",
    "expect([n]).to.not.deep.equal([8080])",
    "expect(n < 65_536).to.be.true",
]
HEADS = {
    "vitest": 'import { expect, test } from "vitest";',
    "jest": "declare const test: any, expect: any;",
}
TSCONFIG = '{"compilerOptions": {"esModuleInterop": true, "target": "es2022"}}'
CHECKS = """
import assert from "node:assert";
import fc from "fast-check";
%s
const enum Limit { High = 123_456 }
test("checks", () => {
  fc.assert(fc.property(fc.nat(), fc.nat(), fc.string(), (which, n, s) => {
    %s
  }));
});
"""


@contextlib.contextmanager
def tracing(project, name):
    with launch(project) as runtime:
        worker = runtime.start("trace", name)
        opened = worker.open(Open(property=name, seed=1, patience=SECONDS), SECONDS)
        assert opened.status == "ready", opened.message
        yield lambda given: worker.ask(TraceRequest(input=given, seconds=SECONDS), Trace, SECONDS)


def choosing(*choices):
    return Input(choices=encode_choices(choices))


@pytest.mark.parametrize("runner", HEADS)
def test_the_other_outcome_of_an_assertion_fails_it(tmp_path, runner):
    checks = MATCHERS + CHAI * (runner == "vitest")
    body = "\n".join(f"if (which === {at}) {{ {check}; }}" for at, check in enumerate(checks))
    files = {"a.test.ts": CHECKS % (HEADS[runner], body), "tsconfig.json": TSCONFIG}
    project = write_node_project(tmp_path, files, runner, manifest={"jest": {"preset": "ts-jest"}})
    with tracing(project, "a.test.ts::checks") as trace, contextlib.closing(Solver(1)) as solver:
        for at, check in enumerate(checks):
            passing = trace(choosing(at, 1, "x"))
            assert passing.status == "passed", check
            goals = [n for n, each in enumerate(passing.decisions) if each.kind == "assertion"]
            answers = [solver.flip(passing, index, seconds=SECONDS) for index in goals]
            statuses = {trace(each).status for answer in answers for each in answer.candidates[:1]}
            assert "failed" in statuses, check


EXPLAINED = """
import { createHash } from "node:crypto";
import { test } from "node:test";
import fc from "fast-check";
const DEBUG = false;
const sign = (n) => (n < 500 ? -1 : 1);
const hashed = (s) => createHash("md5").update(s).digest("hex");
const arbitraries = [fc.nat(), fc.string(), fc.nat().map((n) => hashed(`${n}`)),
  fc.option(fc.nat())];
test("explained", () => {
  fc.assert(fc.property(...arbitraries, (n, s, digest, maybe) => {
    fc.pre(n % 7 !== 3);
    if (DEBUG) console.log(n);
    if (sign(n) > 0) return true;
    if (s.startsWith("key:")) return true;
    return hashed(s) === "" ? false : true;
  }));
});
"""


def test_a_trace_names_its_preconditions_losses_tokens_and_fits(tmp_path):
    project = write_node_project(tmp_path, {"a.test.js": EXPLAINED})
    with tracing(project, "a.test.js::explained") as trace:
        admitted, discarded = (trace(choosing(n, "x", 5, 1, 9)) for n in (1, 3))
    assert (discarded.status, discarded.decisions[-1].kind) == ("discarded", "precondition")
    branches = [each for each in admitted.decisions if each.kind == "branch"]
    assert [each.site.split(":")[1] for each in branches] == ["5", "14"]
    assert all(each.edge in admitted.probes for each in branches)
    assert {loss.name for loss in admitted.losses} == {"update"}
    assert encode_choices(["key:"])[0] in admitted.tokens
    assert [(model.name, model.fit) for model in admitted.models] == [
        ("n", "exact"),
        ("s", "narrower"),
        ("digest", "unsupported"),
        ("maybe", "narrower"),
    ]
    # `sign(n) > 0` has no term, yet it depends on the input.
    assert list(admitted.concrete.values()).count(None) == 1


def test_a_campaign_solves_a_parser_and_a_checksum(tmp_path):
    source = r"""
        import assert from "node:assert/strict";
        import { test } from "node:test";
        import fc from "fast-check";
        function lifetime(line: string, salt: number) {
          const [, key, digits] = /^(\w+) *= *(\d+)$/.exec(line) ?? [];
          if (key?.toLowerCase() !== "ttl") return 1;
          if (Math.imul(salt, 0x2545f491) >>> 8 !== 0xabcdef) return 1;
          return 1000 / (Number(digits) * 3 - 12_345);
        }
        test("finite", () => {
          fc.assert(fc.property(fc.string(), fc.integer(), (line, salt) => {
            assert.ok(Number.isFinite(lifetime(line, salt)));
          }));
        });
    """
    project = write_node_project(tmp_path, {"a.test.ts": source})
    report = explore(project, "a.test.ts::finite", 300, exit_first=True, max_executions=3_000_000)
    (witness,) = [each for each in report.witnesses if each.kind == "counterexample"]
    assert "4115" in witness.arguments
