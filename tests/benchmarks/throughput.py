"""Executions per second of a whole campaign, edges on, beside the plain framework's, on one core.

Both rates run from the first execution. Edgewise's time includes its solving and inference.
"""

import argparse
import statistics
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import harness
from contest import peers, setups
from contest.subjects import Project

PYTHON_PROPERTIES = """
from hypothesis import given, strategies as st


def clamp(n, low, high):
    if n < low:
        return low
    if n > high:
        return high
    return n


def longest(words):
    best = ""
    for word in words:
        if len(word) > len(best):
            best = word
    return best


@given(st.integers())
def test_integer(n):
    assert -100 <= clamp(n, -100, 100) <= 100


@given(st.lists(st.text()))
def test_list_of_text(words):
    assert len(longest(words)) <= len("".join(words))
"""

TYPESCRIPT_PROPERTIES = """
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";

function clamp(n: number, low: number, high: number): number {
  if (n < low) return low;
  if (n > high) return high;
  return n;
}

function longest(words: string[]): string {
  let best = "";
  for (const word of words) if (word.length > best.length) best = word;
  return best;
}

function total(lines: { price: number; count: number; note: string | null }[]): number {
  let sum = 0;
  for (const { price, count, note } of lines) sum += note === null ? price * count : price;
  return sum;
}

test("test_integer", () => {
  fc.assert(fc.property(fc.integer(), (n) => assert.ok(Math.abs(clamp(n, -100, 100)) <= 100)));
});

test("test_list_of_text", () => {
  fc.assert(
    fc.property(fc.array(fc.string()), (words) => {
      assert.ok(longest(words).length <= words.join("").length);
    }),
  );
});

test("test_list_of_records", () => {
  const price = fc.double({ min: 0, max: 1e6, noNaN: true });
  const line = fc.record({ price, count: fc.nat(99), note: fc.option(fc.string()) });
  fc.assert(fc.property(fc.array(line), (lines) => assert.ok(total(lines) >= 0)));
});
"""

TESTS = {
    "python": ("test_integer", "test_list_of_text"),
    "typescript": ("test_integer", "test_list_of_text", "test_list_of_records"),
}


def write_project(folder, options):
    packages = folder
    if options.language == "python":
        (folder / "pyproject.toml").touch()
        (folder / "test_speed.py").write_text(PYTHON_PROPERTIES)
    else:
        packages = harness.node_packages([], options.cache)
        harness.make_node_project(folder, packages)
        (folder / "speed.test.ts").write_text(TYPESCRIPT_PROPERTIES)
    return Project(folder, packages, options.language, [], options.cache.resolve())


def rates(project, test, seed, options):
    folder, framework = project.folder, setups.PEERS[options.language][0]
    peer = peers.search(framework, replace(project, test=test), seed, options.seconds)
    if options.language == "python":
        arguments = [f"test_speed.py::{test}", "--python", sys.executable]
    else:
        arguments = [f"speed.test.ts::{test}"]
    arguments += ["--seed", seed, "--budget", options.seconds, "--policy", options.policy]
    (campaign,) = harness.run_edgewise(folder, arguments, options.cache)
    if campaign["verdict"] != "no-counterexample" or not campaign["edges"]:
        sys.exit(f"{test}: {campaign['verdict']} with {len(campaign['edges'])} edges")
    searching = campaign["seconds"] - campaign["startup_seconds"]
    return campaign["executions"] / searching, peer.executions / peer.seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--language", choices=harness.FRAMEWORKS, default="python")
    parser.add_argument("--seconds", type=float, default=10, help="for each run")
    parser.add_argument("--rounds", type=int, default=3, help="the median is shown")
    parser.add_argument("--policy", default="combined")
    harness.add_machine_options(parser)
    options = parser.parse_args()
    harness.pin_to_core(options.cpu)
    framework = harness.FRAMEWORKS[options.language]
    table = harness.Table(property=20, Edgewise=12, **{framework: 12}, ratio=6)
    with tempfile.TemporaryDirectory(prefix="edgewise-throughput-") as scratch:
        project = write_project(Path(scratch), options)
        for test in TESTS[options.language]:
            rounds = [rates(project, test, seed, options) for seed in range(options.rounds)]
            ours, theirs = map(statistics.median, zip(*rounds, strict=True))
            table.row(test, f"{ours:,.0f}/s", f"{theirs:,.0f}/s", f"{ours / theirs:.1f}x")


if __name__ == "__main__":
    main()
