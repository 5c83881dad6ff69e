"""Hypotheses about what only JavaScript has, on one real campaign."""

import pytest

from support.claims import claims
from support.node import write_node_project
from support.projects import explore

FILES = {
    "lib.ts": """
        export function twice(n: bigint) { let t = 1n; for (const _ of "ab") t += n; return t; }
        export const split = (n: number) => ({ tens: Math.trunc(n / 10), last: Math.abs(n % 10) });
        export function copy(xs: number[]) {
          const out = []; for (const x of xs) out.push(x); return out;
        }
        export class Bag {
          items: number[] = [];
          add(x: number) { this.items.push(x); }
        }
        export function widen(s: string) { return ["😀", s].join(""); }
        export async function later(n: number) {
          await null; let t = 0; for (const _ of "abc") t += n; return t;
        }
        export function rare(n: number) {
          return [n, n].reduce((a, b) => a + b, Number(n * 3 === 3703701));
        }
    """,
    "a.test.ts": """
        import assert from "node:assert";
        import { it } from "node:test";
        import fc from "fast-check";
        import { Bag, copy, later, rare, split, twice, widen as renamed } from "./lib";
        it("holds", () => fc.assert(fc.asyncProperty(
          fc.string(), fc.integer(), fc.bigInt(), fc.array(fc.integer()),
          async (s, n, big, xs) => {
            const bag = new Bag();
            xs.forEach((x) => bag.add(x));
            assert.ok([twice(big), split(n), copy(xs), bag, renamed(s), await later(n), rare(n)]);
          },
        )));
    """,
}
EXPECTED = {
    "twice": "result === 2n * n + 1n",
    "split": "0 <= result.last && result.last <= 9",
    "copy": "isDeepEqual(result, xs)",
    "Bag.add": "this.items.length === old(this.items).length + 1",
    "widen": "result.length === s.length + 2",
    "later": "result === 3 * n",
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    project = write_node_project(tmp_path_factory.mktemp("hypotheses"), FILES)
    report = explore(project, "a.test.ts::holds", 240, max_executions=200_000, policy="hypotheses")
    assert report.verdict == "no-counterexample", report.message
    return report


@pytest.mark.parametrize("function", EXPECTED)
def test_a_formula_is_written_in_javascript(report, function):
    assert EXPECTED[function] in claims(report, function)


def test_calls_are_followed_through_callbacks_and_renamed_imports(report):
    assert all("on the way to an assertion" in each.relevance for each in report.hypotheses)


def test_a_formula_that_random_inputs_support_is_refuted(report):
    assert "result === 2 * n" in claims(report, "rare", "refuted")
