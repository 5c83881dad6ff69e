"""Rewritten code goes on through each runner's own transform, mocks and module cycles included."""

import pytest

from support.node import write_node_project
from support.projects import explore

SHARED = {
    "first.ts": """
        import { doubled } from "./second";
        export function twice(n: number, factor = 2): number {
          return n > 0 ? n * factor : 0;
        }
        export const limit = () => doubled;
    """,
    "second.ts": """
        import * as first from "./first";
        export const doubled = 6;
        export const early = first.twice(3);
    """,
    "rates.ts": "export const rate = (): number => 1;",
    "remote.ts": """
        import vm from "node:vm";
        export function sign(n: number, zero = 0): number {
          return n < zero ? -1 : 1;
        }
        export const remotely = (n: number): number => vm.runInNewContext(`(${sign})(${n})`);
    """,
}
TEST = """
    import { limit, twice } from "./first";
    import { early } from "./second";
    import { rate } from "./rates";
    import { remotely, sign } from "./remote";
    import * as fc from "fast-check";
    %s
    it("holds", () => {
      fc.assert(
        fc.property(fc.integer(), (n) => {
          expect(rate()).toMatchInlineSnapshot(`7`);
          expect(remotely(n)).toBe(sign(n));
          return twice(n) >= 0 && early === limit();
        }),
      );
    });
"""
MOCKS = {
    "vitest": """import { expect, it, vi } from "vitest";
    const { mocked } = vi.hoisted(() => ({ mocked: process.pid > 0 ? 7 : 0 }));
    vi.mock("./rates", () => ({ rate: () => mocked || 0 }));""",
    "jest": 'jest.mock("./rates", () => ({ rate: () => (process.pid > 0 ? 7 : 0) }));',
}
# Jest's default transform, with the types taken out first.
BABEL = {
    "babel.config.js": """module.exports = {
        presets: ["@babel/preset-typescript"],
        plugins: ["@babel/plugin-transform-modules-commonjs"],
    };"""
}
BABEL_PACKAGES = (
    "@babel/preset-typescript@7.27.1",
    "@babel/plugin-transform-modules-commonjs@7.27.1",
)


def uncovered(report):
    return {f"{e.path} {e.text}: {e.outcome}" for e in report.edges if e.status != "covered"}


@pytest.mark.parametrize("runner", MOCKS)
def test_mocks_cycles_snapshots_and_stringified_functions_work(tmp_path, runner):
    files = {**SHARED, "a.test.ts": TEST % MOCKS[runner]}
    packages = BABEL_PACKAGES if runner == "jest" else ()
    if runner == "jest":
        files |= BABEL
    else:
        # Vitest defines a module's exports only as it runs, so a cycle cannot call into it.
        files["second.ts"] = files["second.ts"].replace("first.twice(3)", "first && 6")
    project = write_node_project(tmp_path, files, runner, packages=packages)
    before = (tmp_path / "a.test.ts").read_text()
    report = explore(project, "a.test.ts::holds", 120, max_executions=100, policy="coverage")
    assert report.verdict == "no-counterexample", report.message
    assert len(report.edges) == 8
    assert uncovered(report) == {"first.ts factor = 2: given", "remote.ts zero = 0: given"}
    assert (tmp_path / "a.test.ts").read_text() == before


def test_native_modules_run_in_cycles_and_a_file_past_the_limit_is_named(tmp_path):
    files = {
        "first.mjs": 'import "./second.mjs"; export function f(n) { return n > 0 ? 1 : 0; }',
        "second.mjs": 'import { f } from "./first.mjs"; f(1);',
        "compiled.cjs": """
            const inner = { g: (n) => n || 1 };
            Object.defineProperty(exports, "g", {
              enumerable: true, get: function () { return inner.g; }
            });
        """,
        "huge.mjs": "export const h = (n) => n ?? 0;" + " " * 1_000_000,
        "a.test.mjs": """
            import { it } from "node:test";
            import fc from "fast-check";
            import { f } from "./first.mjs";
            import { g } from "./compiled.cjs";
            import { h } from "./huge.mjs";
            it("holds", () => fc.assert(fc.property(fc.integer(), (n) => f(g(h(n))) < 2)));
        """,
    }
    project = write_node_project(tmp_path, files, manifest={"scripts": {"test": "node --test"}})
    report = explore(project, "a.test.mjs::holds", 120, max_executions=2000, policy="coverage")
    assert report.verdict == "no-counterexample", report.message
    assert (len(report.edges), uncovered(report)) == (4, set())
    assert "huge.mjs, because it is over a million characters long" in report.scope
