"""What a launch configuration runs, here without a debugger. tests/editors has one stop in it."""

import os
import re
import subprocess

import pytest

from edgewise.debugging.launch import plan_debugging
from support.node import write_node_project
from support.projects import explore, write_project

PYTHON = """
import pathlib
import pytest
from hypothesis import example, given, strategies as st

print("at import:", globals()["__builtins__"].get("edgewise_checking"))

@pytest.fixture(scope="module")
def limit():
    return 50

@pytest.mark.parametrize("scale", [1, 2])
@example(n=3)
@given(n=st.integers(0, 1000))
def test_small(limit, scale, n):
    checking = globals()["__builtins__"].get("edgewise_checking")
    print("checked", scale, n, checking)
    if checking:
        with pytest.raises(PermissionError):
            pathlib.Path("written").write_text("")
    assert n * scale < limit

def test_other():
    print("checked another")
"""

IMPORTS = {
    "node": 'import { test } from "node:test";',
    "vitest": 'import { test } from "vitest";',
    "jest": 'import { test } from "@jest/globals";',
    "mocha": 'import { it as test } from "mocha";',
}
TYPESCRIPT = """
import fc from "fast-check";
import { writeFileSync } from "node:fs";

declare const __edgewise: { checking?: boolean };
const say = (text: string) => process.stdout.write(`${text}\\n`);

test("small", () => {
  fc.assert(fc.property(fc.nat(), () => void say("checked the first")));
  fc.assert(
    fc.property(fc.nat(1000), (n: number) => {
      say(`checked ${n} ${__edgewise.checking}`);
      if (__edgewise.checking && process.env.WRITE) writeFileSync("written", "");
      if (n >= 50) throw new Error("not small");
    }),
    { examples: [[3]] },
  );
});
test("other", () => void say("checked another"));
"""
JEST = 'module.exports = { transform: { ts$: ["ts-jest", { diagnostics: false }] } };'


def configuration_for(project, property_id):
    report = explore(project, property_id, budget=240, max_executions=200)
    witness = next(each for each in report.witnesses if each.kind == "counterexample")
    return plan_debugging(project, property_id, witness)


def run(command, configuration, **variables):
    environment = os.environ | configuration["env"] | variables
    done = subprocess.run(
        command, cwd=configuration["cwd"], env=environment, capture_output=True, text=True
    )
    checked = re.findall(r"(?<![\"`])checked .*", done.stdout)
    return done.returncode, checked, done.stdout + done.stderr


def test_pytest_runs_one_case_on_one_input_under_the_guard(tmp_path):
    settings = '\ufeff[tool.pytest.ini_options]\naddopts = "-n 2 -p no:asyncio -Werror"'
    files = {"test_a.py": PYTHON, "pyproject.toml": settings}
    project = write_project(tmp_path / "a project", files)
    (project.root / "pytest.ini").unlink()
    plan = configuration_for(project, "test_a.py::test_small[2]")
    before = sorted(project.root.rglob("*"))

    command = [plan["python"], *plan["pythonArgs"], plan["program"], *plan["args"]]
    status, checked, output = run(command, plan)

    assert (status, checked) == (0, ["checked 2 25 True"]), output
    assert "at import: False" in output
    assert "assert (25 * 2) < 50" in output
    assert "allow.write" in output
    assert "given_test.py" not in output
    assert sorted(project.root.rglob("*")) == before


@pytest.mark.parametrize("runner", IMPORTS)
def test_each_node_runner_runs_one_property_on_one_input_under_the_guard(tmp_path, runner):
    files = {"a.test.ts": IMPORTS[runner] + TYPESCRIPT, "jest.config.cjs": JEST}
    project = write_node_project(tmp_path / "a project", files, runner)
    plan = configuration_for(project, "a.test.ts::small#2")
    command = [plan["runtimeExecutable"], *plan["runtimeArgs"]]

    status, checked, output = run(command, plan)
    assert (status, checked) == (1, ["checked 50 true"]), output
    assert "not small" in output

    assert "allow.write" in run(command, plan, WRITE="1")[2]
    assert not (project.root / "written").exists()


def test_earlier_calls_run_where_the_test_needs_them_to_reach_the_property(tmp_path):
    source = """
        import { test } from "node:test";
        import fc from "fast-check";

        test("small", () => {
          let hasRun = false;
          fc.assert(fc.property(fc.nat(), () => void (hasRun = true)));
          if (!hasRun) throw new Error("too soon");
          fc.assert(fc.property(fc.nat(1000), (n) => (console.log(`checked ${n}`), n < 50)));
        });
    """
    project = write_node_project(tmp_path, {"a.test.js": source})
    plan = configuration_for(project, "a.test.js::small#2")
    status, checked, output = run([plan["runtimeExecutable"], *plan["runtimeArgs"]], plan)
    assert (status, checked) == (1, ["checked 50"]), output
