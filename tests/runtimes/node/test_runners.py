"""Properties run inside the project's own runner, with its hooks, mocks and module system."""

import json

import pytest

from edgewise.errors import UserError
from edgewise.runtimes.launch import launch
from edgewise.runtimes.protocol import Open
from support.node import node_program, write_node_project
from support.projects import explore

SUBJECT = """
    export interface Parcel {
      grams: number;
    }

    export function postage(parcel: Parcel): number {
      if (parcel.grams === 41_977) {
        throw new RangeError("no rate");
      }
      return 1;
    }
"""
CHECK = """
    describe("postage", () => {
      let rate = 0;
      beforeEach(() => {
        rate = 1;
      });
      it("is another test", () => {
        throw new Error("must not matter");
      });
      it("is flat (a > b) #1", async () => {
        await fc.assert(fc.property(fc.nat(), () => true));
        await fc.assert(fc.property(fc.nat(), (grams) => postage({ grams }) === rate));
      });
    });
"""
IMPORTS = {
    "node": 'import { beforeEach, describe, it } from "node:test";',
    "vitest": 'import { beforeEach, describe, it } from "vitest";',
    "jest": 'import { beforeEach, describe, it } from "@jest/globals";',
    "mocha": "",
}
TS_JEST = {
    "jest.config.js": 'module.exports = { preset: "ts-jest" };',
    "tsconfig.json": json.dumps(
        {"compilerOptions": {"strict": True, "esModuleInterop": True, "skipLibCheck": True}}
    ),
}
PROPERTY = "post.test.ts::postage > is flat (a > b) #1#2"


def postage_files(runner, subject="./post"):
    imports = f'{IMPORTS[runner]} import * as fc from "fast-check";'
    test = f'    {imports} import {{ postage }} from "{subject}";{CHECK}'
    return {"post.ts": SUBJECT, "post.test.ts": test, **(TS_JEST if runner == "jest" else {})}


def assert_finds_the_bug(project):
    before = {path: path.read_bytes() for path in project.root.glob("*.*")}
    report = explore(project, PROPERTY, budget=120, exit_first=True)
    assert report.verdict == "counterexample", report.message
    witness = report.witnesses[0]
    assert witness.arguments == "[41977]"
    frame = witness.failure.frames[-1]
    assert (witness.failure.exception, frame.path, frame.line) == ("RangeError", "post.ts", 7)
    assert frame.text == 'throw new RangeError("no rate");'
    covered = {(e.path, e.line, e.outcome) for e in report.edges if e.status == "covered"}
    assert {("post.ts", 6, "true"), ("post.ts", 6, "false")} <= covered
    assert not report.incidents
    assert {path: path.read_bytes() for path in project.root.glob("*.*")} == before


@pytest.mark.parametrize("runner", ["node", "vitest", "jest", "mocha"])
def test_each_runner_finds_confirms_and_locates_a_bug(tmp_path, runner):
    assert_finds_the_bug(write_node_project(tmp_path / "a b é", postage_files(runner), runner))


@pytest.mark.parametrize(("version", "node"), [("3.23.2", 20), ("4.0.0", 24), ("5.0.1", 22)])
def test_each_major_of_fast_check_and_node(tmp_path, version, node):
    files = postage_files("node")
    assert_finds_the_bug(
        write_node_project(tmp_path, files, fast_check=version, executable=node_program(node))
    )


def test_typescript_that_node_runs_by_itself(tmp_path):
    manifest = {"scripts": {"test": "node --test"}}
    files = postage_files("node", "./post.ts")
    assert_finds_the_bug(
        write_node_project(tmp_path, files, manifest=manifest, executable=node_program(24))
    )


def test_commonjs(tmp_path):
    files = {
        "half.cjs": "module.exports = (n) => (n === 7_654_321 ? NaN : n / 2);",
        "half.test.cjs": """
            const test = require("node:test");
            const { assert, nat, property } = require("fast-check");
            const half = require("./half.cjs");
            test("halving", async (t) => {
              await t.test("doubles back", () => assert(property(nat(), (n) => half(n) * 2 === n)));
            });
        """,
    }
    report = explore(write_node_project(tmp_path, files), "half.test.cjs", exit_first=True)
    assert report.property == "half.test.cjs::halving > doubles back"
    assert report.witnesses[0].arguments == "[7654321]"


VITEST_FEATURES = {
    "vitest.config.ts": """
        export default {
          define: { __LIMIT__: 90_210 },
          test: { globals: true, testTimeout: 50, alias: { "@lib": import.meta.dirname + "/lib" } },
        };
    """,
    "lib/rates.ts": "export const rate = (): number => { throw new Error('not mocked'); };",
    "lib/price.ts": """
        import { rate } from "./rates";
        export const price = (n: number) => (n === __LIMIT__ ? -1 : n * rate());
    """,
    "prop.test.ts": """
        import { fc, test } from "@fast-check/vitest";
        test.prop({ n: fc.nat() })("is below a million", ({ n }) => n < 1_000_000);
        test("is an ordinary test", () => fc.assert(fc.property(fc.nat(9), (n) => n < 10)));
    """,
    "price.test.ts": """
        import fc from "fast-check";
        import { price } from "@lib/price";
        vi.mock("./lib/rates", () => ({ rate: () => (globalThis.x ?? 2) }));

        it("is never negative", () => {
          fc.assert(fc.property(fc.nat(), (n) => void expect.soft(price(n)).not.toBe(-1)));
        });
        it("outlasts the runner's time limit", async () => {
          expect(price(1) > 0 ? "yes" : "no").toMatchInlineSnapshot(`"yes"`);
          const pause = () => new Promise((resolve) => setTimeout(resolve, 2));
          await fc.assert(fc.asyncProperty(fc.nat(9), pause));
        }, 20);
        it("has an unwritten snapshot", () => {
          fc.assert(fc.property(fc.nat(9), (n) => n < 10));
          expect(price(1)).toMatchInlineSnapshot();
          expect(price(1)).toMatchSnapshot();
        });
        it("fakes timers", () => {
          vi.useFakeTimers();
          fc.assert(fc.property(fc.nat(9), (n) => void vi.advanceTimersByTime(n)));
        });
        it.each([1, 2])("scales by %i", (k) => fc.assert(fc.property(fc.nat(), () => k > 0)));
    """,
}


def test_vitest_aliases_defines_mocks_and_soft_assertions(tmp_path):
    project = write_node_project(tmp_path, VITEST_FEATURES, "vitest")
    report = explore(project, "price.test.ts::is never negative", exit_first=True)
    assert report.witnesses[0].arguments == "[90210]"


def test_vitest_test_prop_and_its_wrapper_of_ordinary_tests(tmp_path):
    project = write_node_project(tmp_path, VITEST_FEATURES, "vitest")
    name = "prop.test.ts::is an ordinary test"
    with launch(project) as runtime:
        opened = runtime.start("probe", name).open(Open(property=name, seed=0, patience=9), 120)
    assert (opened.status, opened.asynchronous) == ("ready", False)
    report = explore(project, "prop.test.ts::is below a million", budget=120, exit_first=True)
    assert report.witnesses[0].arguments == "[{ n: 1000000 }]"


@pytest.mark.parametrize(
    "name", ["outlasts the runner's time limit", "has an unwritten snapshot", "fakes timers"]
)
def test_vitest_neither_ends_a_campaign_nor_writes(tmp_path, name):
    project = write_node_project(tmp_path, VITEST_FEATURES, "vitest")
    before = {path: path.read_bytes() for path in tmp_path.glob("*.*")}
    report = explore(project, f"price.test.ts::{name}", max_executions=200)
    assert (report.verdict, report.executions) == ("no-counterexample", 200)
    assert {path: path.read_bytes() for path in tmp_path.glob("*.*")} == before
    assert not (tmp_path / "__snapshots__").exists()


def test_computed_titles_come_from_the_runner(tmp_path):
    project = write_node_project(tmp_path, VITEST_FEATURES, "vitest")
    with launch(project) as runtime:
        names = [each.partition("::")[2] for each in runtime.collect(["price.test.ts"]).properties]
    assert names[-3:] == ["fakes timers", "scales by 1", "scales by 2"]
    report = explore(project, "price.test.ts::scales by 2", max_executions=20)
    assert (report.verdict, report.location.line) == ("no-counterexample", 22)


def test_jest_mocks_and_test_prop(tmp_path):
    files = {
        "rates.js": "exports.rate = () => { throw new Error('not mocked'); };",
        "price.js": "exports.price = (n) => (n === 90210 ? -1 : n * require('./rates').rate());",
        "price.test.js": """
            const { fc, test } = require("@fast-check/jest");
            const { price } = require("./price");
            jest.mock("./rates", () => ({ rate: () => globalThis.x ?? 2 }));
            test.prop([fc.nat()])("is never negative", (n) => {
              console.log("pricing", n);
              expect(price(n)).toBeGreaterThanOrEqual(0);
            });
        """,
    }
    report = explore(write_node_project(tmp_path, files, "jest"), "price.test.js", exit_first=True)
    assert report.witnesses[0].arguments == "[90210]"


@pytest.mark.parametrize(("version", "node"), [("4.11.0", 20), ("5.0.1", 22)])
def test_plugins_keep_their_hooks_and_lose_their_time_limits(tmp_path, version, node):
    files = {
        "hooks.test.js": """
            import test from "node:test";
            import * as fc from "fast-check";
            let items;
            fc.installGlobalPlugin(fc.beforeEach(() => void (items = [])));
            test("starts empty", async () => {
              const plugins = [fc.interruptAfterTimeLimit(0), fc.skipEqualValues()];
              await fc.assert(fc.property(fc.nat(3), (n) => items.push(n) === 1), { plugins });
            });
        """
    }
    project = write_node_project(tmp_path, files, fast_check=version, executable=node_program(node))
    report = explore(project, "hooks.test.js", max_executions=50)
    assert (report.verdict, report.executions) == ("no-counterexample", 50)


def test_a_test_that_reads_source_as_data_gets_the_file_itself(tmp_path):
    files = {
        "sample.js": "export const f = (x) => (x ? 1 : 2);",
        "read.test.js": """
            import { readFileSync } from "node:fs";
            import test from "node:test";
            import fc from "fast-check";
            const size = () => readFileSync(new URL("sample.js", import.meta.url)).length;
            test("reads", () => fc.assert(fc.property(fc.nat(), () => size() === 36)));
        """,
    }
    report = explore(write_node_project(tmp_path, files), "read.test.js", max_executions=20)
    assert report.verdict == "no-counterexample"


def test_a_covered_package_has_edges_under_a_path_from_the_root(tmp_path):
    files = {
        "ms.test.js": """
            import test from "node:test";
            import fc from "fast-check";
            import ms from "ms";
            test("formats", () => fc.assert(fc.property(fc.nat(), (n) => ms(n).length > 1)));
        """
    }
    project = write_node_project(tmp_path, files, packages=["ms@2.1.3"], cover=["ms"])
    (path,) = {edge.path for edge in explore(project, "ms.test.js", max_executions=50).edges}
    assert path.startswith("../")
    assert (tmp_path / path).samefile(tmp_path / "node_modules/ms/index.js")


def test_a_file_that_cannot_be_loaded_is_reported_with_the_cause(tmp_path):
    project = write_node_project(tmp_path, postage_files("node", "./absent.js"))
    report = explore(project, PROPERTY)
    assert report.verdict == "definition-error"
    assert "absent.js" in report.message


@pytest.mark.parametrize(("runner", "missing"), [("vitest", "vitest"), ("node", "fast-check")])
def test_what_is_missing_is_named_with_the_command_that_installs_it(tmp_path, runner, missing):
    project = write_node_project(tmp_path, postage_files(runner))
    (tmp_path / "node_modules").unlink()
    with pytest.raises(UserError, match=f"npm install --save-dev {missing}"):
        explore(project, PROPERTY)
