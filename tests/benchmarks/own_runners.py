"""Asks a suite's own runner which properties it runs, without any of Edgewise's discovery."""

import json
import os
import re
import subprocess

PYTEST_PLUGIN = """
import json, os

def pytest_runtest_logreport(report):
    if report.when == "setup" and "hypothesis" in report.keywords:
        with open(os.environ["RECORD"], "a") as record:
            print(json.dumps([report.nodeid, report.passed]), file=record)
"""

FAST_CHECK_HOOK = """
import { appendFileSync } from "node:fs";
import { relative } from "node:path";
import fc from "fast-check";
import { expect } from "vitest";

let last;
function afterEach() {
  const { testPath, currentTestName } = expect.getState();
  const name = `${relative(process.cwd(), testPath)}::${currentTestName}`;
  if (name !== last) appendFileSync(process.env.RECORD, JSON.stringify([name, true]) + "\\n");
  last = name;
}
fc.configureGlobal({ ...fc.readConfigureGlobal(), afterEach, numRuns: 1 });
"""


def under_pytest(folder, python, arguments, scratch, *packages):
    """Each Hypothesis test, and whether it can be set up."""
    (scratch / "recording.py").write_text(PYTEST_PLUGIN)
    command = [python, "-m", "pytest", "-p", "recording", "--setup-only", *arguments]
    path = os.pathsep.join(map(str, [scratch, *packages]))
    return _recorded(command, folder, scratch, PYTHONPATH=path)


def under_vitest(folder, files, node_modules, scratch):
    """Each test that runs a fast-check property. It edits `files`, so give it a spare copy."""
    hook = folder / "recording.mjs"
    hook.write_text(FAST_CHECK_HOOK)
    for file in files:
        file.write_text(f"{file.read_text()}\nimport {json.dumps(str(hook))};\n")
    command = [node_modules / ".bin" / "vitest", "run", *files]
    recorded = _recorded(command, folder, scratch)
    return {test_of(name): runs for name, runs in recorded.items()}


def test_of(name):
    """Without what tells a test's properties apart, or one run of it from the next."""
    return re.sub(r"( \(with seed=-?\d+\))?(#\d+)?$", "", name)


def _recorded(command, folder, scratch, **variables):
    record = scratch / "record.jsonl"
    record.write_text("")
    environment = {**os.environ, "RECORD": str(record), **variables}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    recorded = dict(map(json.loads, record.read_text().splitlines()))
    if not recorded:
        raise SystemExit(f"The suite's own runner ran no property:\n{done.stdout}{done.stderr}")
    return recorded
