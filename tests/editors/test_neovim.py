import json
import os
import subprocess
import sys
from pathlib import Path

from support.lsp_client import SERVER
from support.lsp_samples import workspace
from support.neovim import neovim

HERE = Path(__file__).parent
SOURCE = """\
def fee(n):
    if n > 1000:
        raise ValueError("too much")
    return len("größe 😀") if n < 0 else n
"""


def test_from_consent_to_a_pinned_and_fixed_counterexample(tmp_path):
    root = tmp_path / "project"
    root.mkdir()
    files = workspace(SOURCE) | {"pyproject.toml": ""}
    for name, text in files.items():
        (root / name).write_text(text, "utf-8")
    environment = {
        "PLUGIN": HERE.parents[1] / "editor-client/neovim",
        "SERVER": SERVER[0],
        "PYTHON": sys.executable,
        "SEEN": tmp_path / "seen.json",
    } | {f"XDG_{kind}_HOME": tmp_path / kind for kind in ("CONFIG", "DATA", "STATE", "CACHE")}

    editor = subprocess.run(
        [neovim(), "--clean", "--headless", "-n", "-l", HERE / "neovim_session.lua"],
        cwd=root,
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=300,
    )

    assert editor.returncode == 0, editor.stderr
    seen = json.loads((tmp_path / "seen.json").read_bytes())
    assert seen["lenses"] == ["Explore", "Edgewise: needs your consent to run"]
    assert [line.split(": ")[-1] for line in seen["question"][-2:]] == ["Not now", "Allow"]
    assert seen["counterexample"] == ["assert fee(n) >= 0"]
    assert seen["uncovered"] == ["n < 0"]
    assert "@example(n=1001)" in seen["test"]
    assert "counterexample" not in seen["status_after_fix"]
    assert {name: (root / name).read_text("utf-8") for name in files} == files
