"""Measures each kind of target's yield, and prints the `adaptive` policy's weights.

A kind's weight is the square root of its gains for each unit of work, relative to its whole queue.
"""

import json
import subprocess
from collections import Counter

import harness
from contest import campaigns, parts
from contest.options import parse, parser_of
from contest.subjects import Subject


def targets(folder, cache):
    explained = subprocess.run(
        [harness.EDGEWISE, "explain", "--format", "json"],
        cwd=folder,
        env=harness.environment(cache),
        stdout=subprocess.PIPE,
        check=True,
    )
    return json.loads(explained.stdout)["campaigns"][0]["targets"]


def measured_targets(options):
    for language in options.languages:
        for case in parts.bugs(language, options) + parts.libraries(language, options):
            for seed in options.seeds:
                with Subject(case).project(options.cache) as project:
                    campaigns.run(project, "--seed", seed, "--budget", options.budget)
                    yield from targets(project.folder, options.cache)


def main():
    parser = parser_of(__doc__)
    parser.set_defaults(groups=["development"], seeds=[1, 2])
    options = parse(parser)
    harness.pin_to_core(options.cpu)
    gains, costs = Counter(), Counter()
    for target in measured_targets(options):
        if target["kind"] != "unrestricted" and target["cost"]:
            for key in (target["objective"], (target["objective"], target["kind"])):
                gains[key] += target["gains"]
                costs[key] += target["cost"]
    table = harness.Table(queue=10, kind=12, gains=6, work=12, weight=6)
    for key in sorted(key for key in costs if isinstance(key, tuple)):
        queue = key[0]
        relative = (gains[key] + 1) / costs[key] / ((gains[queue] + 1) / costs[queue])
        table.row(*key, gains[key], f"{costs[key]:,}", f"{relative**0.5:.2f}")


if __name__ == "__main__":
    main()
