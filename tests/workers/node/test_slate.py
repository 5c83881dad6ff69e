import json
import subprocess

import pytest

from edgewise.choices import encode_choices
from edgewise.runtimes.node.programs import SOURCES

PUBLISH = """
    const { Slate, SlateReader } = require("./slate.js");
    const slate = new Slate();
    slate.publish({ values: ["a".repeat(process.argv[2]), 5n] }, null);
    new SlateReader(slate.memory, process.argv[1]).write(true);
"""


@pytest.mark.parametrize(("length", "fits"), [(60_000, True), (70_000, False)])
def test_the_running_input_is_given_whole_or_not_at_all(tmp_path, length, fits):
    slate = tmp_path / "slate"
    slate.touch()
    subprocess.run(["node", "-e", PUBLISH, slate, str(length)], cwd=SOURCES, check=True)
    whole = {"choices": list(encode_choices(["a" * length, 5])), "example": None}
    assert json.loads(slate.read_bytes())["input"] == (whole if fits else None)
