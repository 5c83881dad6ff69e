"""Running the scripts that test JavaScript's rewriting in plain Node, without a runner."""

import json
import os
import subprocess
from pathlib import Path

from edgewise.runtimes.node.parser import parser_module
from support.tools import npm_packages

SCRIPTS = Path(__file__).parents[1] / "workers/node/edges"
COMPILERS = ("typescript@5.9.3", "tsx@4.23.15")


def run_script(name, given, packages=COMPILERS, node="node"):
    """The script reads `given` and prints its answer, both as JSON."""
    done = subprocess.run(
        [node, SCRIPTS / name],
        input=json.dumps({"parser": str(parser_module()), "given": given}),
        env={**os.environ, "NODE_PATH": str(npm_packages(*packages))},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def run_sources(sources, **options):
    """For each source, which ends by setting `exports.result`: what it did when rewritten."""
    cases = [{"source": source, **options} for source in sources]
    return dict(zip(sources, run_script("sources.cjs", cases), strict=True))


def label(edge):
    return f"{edge['text']}: {edge['outcome']}"
