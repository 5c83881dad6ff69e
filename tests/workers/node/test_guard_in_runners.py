"""The guard holds in every process of a real runner, and does not get in that runner's way."""

import pytest

from support.node import write_node_project
from support.projects import campaign_on, explore

SNAPSHOTS = """
    test("it", () => {
      expect(1).toMatchInlineSnapshot();
      fc.assert(fc.property(fc.nat(), (n) => n >= 0));
      expect(2).toMatchSnapshot();
    });
"""
HEADERS = {
    "vitest": '    import fc from "fast-check"; import { expect, test } from "vitest";',
    "jest": '    const fc = require("fast-check");',
}


def contents(root):
    return {path: path.is_file() and path.read_bytes() for path in root.rglob("*")}


@pytest.mark.parametrize("runner", HEADERS)
def test_no_snapshot_is_written_even_when_asked_for_and_allowed(tmp_path, runner):
    files = {"it.test.js": HEADERS[runner] + SNAPSHOTS}
    project = write_node_project(
        tmp_path, files, runner, runner_arguments=["-u"], allow={"write": ["."]}
    )
    before = contents(tmp_path)
    report = explore(project, "it.test.js", 120, max_executions=20)
    assert (report.verdict, report.incidents) == ("no-counterexample", []), report.message
    assert contents(tmp_path) == before


TEARDOWN_WRITES = """
    test("it", () => fc.assert(fc.property(fc.nat(), (n) => n >= 0)));
    afterAll(() => fs.writeFileSync("summary.txt", ""));
"""
IMPORTS = 'import fs from "node:fs"; import fc from "fast-check";'
TEARDOWN_HEADERS = {
    "node": f'{IMPORTS} import {{ after as afterAll, test }} from "node:test";',
    "vitest": f'{IMPORTS} import {{ afterAll, test }} from "vitest";',
    "jest": 'const fs = require("node:fs"), fc = require("fast-check");',
    "mocha": f"{IMPORTS} const test = it, afterAll = after;",
}


@pytest.mark.parametrize("runner", TEARDOWN_HEADERS)
def test_a_block_in_teardown_is_reported_and_the_runners_own_work_is_not(tmp_path, runner):
    files = {"it.test.js": TEARDOWN_HEADERS[runner] + TEARDOWN_WRITES}
    project = write_node_project(tmp_path, files, runner)
    with campaign_on(project, "it.test.js", max_executions=5, policy="coverage") as campaign:
        campaign.run(120)
        details = [each.detail.partition(" would")[0] for each in campaign.tear_down()]
    assert details == ['In teardown, fs.writeFileSync("summary.txt")']
    assert not (tmp_path / "summary.txt").exists()


def test_a_server_from_the_runners_global_set_up_is_the_tests_own(tmp_path):
    files = {
        "vitest.config.js": 'export default { test: { globalSetup: "./serve.js" } };',
        "serve.js": """
            import { once } from "node:events";
            import { createServer } from "node:http";
            export default async function ({ provide }) {
              const server = createServer((_, response) => response.end());
              await once(server.listen(0, "127.0.0.1"), "listening");
              provide("port", server.address().port);
              return () => void server.close();
            }
        """,
        "it.test.js": """
            import fc from "fast-check";
            import { inject, test } from "vitest";
            const get = async (n) => (await fetch(`http://127.0.0.1:${inject("port")}/${n}`)).ok;
            test("it", () => fc.assert(fc.asyncProperty(fc.nat(), get)));
        """,
    }
    project = write_node_project(tmp_path, files, "vitest")
    report = explore(project, "it.test.js", 120, max_executions=20)
    assert (report.verdict, report.incidents) == ("no-counterexample", []), report.message
