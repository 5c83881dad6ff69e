import json
import subprocess
from pathlib import Path

import pytest

import edgewise
from support.node import RUNNERS, node_program
from support.tools import npm_packages

WORKER = Path(edgewise.__file__).parent / "workers/node"


@pytest.mark.parametrize("version", ["3.23.2", "4.0.0", "4.11.0", "5.0.1"])
def test_arbitraries_stay_in_their_domain_replay_and_shrink(tmp_path, version):
    modules = npm_packages(f"fast-check@{version}", *RUNNERS["node"])
    node = node_program() if version.startswith("5") else "node"
    script = Path(__file__).with_name("arbitraries.cjs")
    printed = subprocess.check_output([node, script, WORKER, modules, tmp_path], timeout=600)
    results = json.loads(printed)
    assert len(results) > 50
    assert not "\n".join(f"{name}: {fault}" for name, fault in results.items() if fault)
