"""Executions per second of a whole campaign, edges on, beside plain Hypothesis's, on one core.

Both rates run from the first execution. Edgewise's time includes its solving and inference.
"""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

import harness

PROPERTIES = """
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


def rates(folder, test, seed, options):
    arguments = [f"test_speed.py::{test}", "--python", sys.executable, "--seed", seed]
    arguments += ["--budget", options.seconds, "--policy", options.policy]
    (campaign,) = harness.run_edgewise(folder, arguments, options.cache)
    if campaign["verdict"] != "no-counterexample" or not campaign["edges"]:
        sys.exit(f"{test}: {campaign['verdict']} with {len(campaign['edges'])} edges")
    peer = harness.run_hypothesis(
        folder, "test_speed", test, seconds=options.seconds, seed=seed, cache=options.cache
    )
    searching = campaign["seconds"] - campaign["startup_seconds"]
    return campaign["executions"] / searching, peer["executions"] / peer["seconds"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=10, help="for each run")
    parser.add_argument("--rounds", type=int, default=3, help="the median is shown")
    parser.add_argument("--policy", default="combined")
    harness.add_machine_options(parser)
    options = parser.parse_args()
    harness.pin_to_core(options.cpu)
    table = harness.Table(property=17, Edgewise=10, Hypothesis=10, ratio=6)
    with tempfile.TemporaryDirectory(prefix="edgewise-throughput-") as scratch:
        folder = Path(scratch)
        (folder / "pyproject.toml").touch()
        (folder / "test_speed.py").write_text(PROPERTIES)
        for test in ("test_integer", "test_list_of_text"):
            rounds = [rates(folder, test, seed, options) for seed in range(options.rounds)]
            ours, theirs = map(statistics.median, zip(*rounds, strict=True))
            table.row(test, f"{ours:,.0f}/s", f"{theirs:,.0f}/s", f"{ours / theirs:.1f}x")


if __name__ == "__main__":
    main()
