"""How the cost of a whole-project run grows with the number of test files, all in one folder.

It fails if a file of the larger project costs half as much again as a file of the smaller one.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import harness

TEST = """\
from hypothesis import given, strategies as st

@given(st.integers())
def test_{number}(n):
    assert n + {number} >= n
"""
MOST_GROWTH = 1.5


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, nargs=2, default=[200, 2000], metavar="N")
    parser.add_argument(
        "--sample", type=int, metavar="N", help="give only N files a campaign, to be quick"
    )
    harness.add_machine_options(parser)
    return parser.parse_args()


def seconds_for_a_file(files, options):
    with tempfile.TemporaryDirectory(prefix="edgewise-scaling-") as scratch:
        root = Path(scratch)
        (root / "pytest.ini").write_text("[pytest]\n")
        names = [f"test_{number:05}.py" for number in range(files)]
        for number, name in enumerate(names):
            (root / name).write_text(TEST.format(number=number))
        started = time.monotonic()
        environment = harness.environment(options.cache)
        listed = subprocess.check_output([harness.EDGEWISE, "list"], cwd=root, env=environment)
        listing = time.monotonic() - started
        chosen = names[: options.sample] if options.sample else []
        bounds = ["--total-budget", 100_000, "--max-executions", 10, "--python", sys.executable]
        started = time.monotonic()
        campaigns = harness.run_edgewise(root, [*chosen, *bounds], options.cache)
        running = time.monotonic() - started
    assert len(listed.splitlines()) == files
    assert [each["executions"] for each in campaigns] == [10] * len(chosen or names)
    return listing / files, running / len(campaigns)


def main():
    options = parse_arguments()
    if options.cpu is not None:
        harness.pin_to_core(options.cpu)
    table = harness.Table(files=6, list_ms_a_file=14, run_ms_a_file=13)
    costs = []
    for files in options.files:
        costs.append(seconds_for_a_file(files, options))
        table.row(files, *(f"{1000 * seconds:.1f}" for seconds in costs[-1]))
    return int(any(large > MOST_GROWTH * small for small, large in zip(*costs, strict=True)))


if __name__ == "__main__":
    sys.exit(main())
