"""A runner that was started ahead of an edit runs the text of the moment when it is used."""

import pytest

from edgewise.campaign.campaign import Campaign
from edgewise.campaign.options import Options
from edgewise.runtimes.launch import launch
from support.node import write_node_project

FILES = {
    "limit.ts": "export const limit: number = 5;",
    "limit.test.ts": """
        import { test } from "RUNNER";
        import fc from "fast-check";
        import { limit } from "./limit";
        test("small", () => fc.assert(fc.property(fc.nat(9), (n) => n < limit)));
    """,
}
SET_UP = {"vitest.config.js": 'export default { test: { setupFiles: ["./limit.ts"] } };'}


@pytest.mark.parametrize(
    ("runner", "module", "more"),
    [("node", "node:test", {}), ("vitest", "vitest", {}), ("vitest", "vitest", SET_UP)],
)
def test_it_sees_later_unsaved_text(tmp_path, runner, module, more):
    files = {name: text.replace("RUNNER", module) for name, text in FILES.items()}
    project = write_node_project(tmp_path, {**files, **more}, runner)
    name = "limit.test.ts::small"

    def verdict():
        with Campaign(runtime, name, Options(max_executions=100, exit_first=True)) as campaign:
            return campaign.run(120).verdict

    with launch(project) as runtime:
        assert verdict() == "counterexample"
        runtime.stand_by("probe", name)
        runtime.start("plain", name).collected(120)  # By now the spare waits too.
        runtime.use_buffers({str(tmp_path / "limit.ts"): "export const limit = 10;"})
        assert verdict() == "no-counterexample"
    assert "5" in (tmp_path / "limit.ts").read_text()
