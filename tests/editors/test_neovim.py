import json
import re

import pytest

from support.command import CHECKOUT
from support.editors.samples import OPTIONS, SAMPLES
from support.editors.terminal import terminal
from support.tools import conda_programs

SETTINGS = """
vim.opt.runtimepath:append(vim.env.PLUGIN)
require("edgewise").setup({ init_options = vim.json.decode(vim.env.OPTIONS) })
vim.diagnostic.config({ virtual_text = { source = false, prefix = "#" }, signs = false })
vim.o.laststatus = 3
vim.o.statusline = "%f %m %{%v:lua.require'edgewise'.status()%}"
"""
IDLE = r"^\S+ .*Edgewise: .*idle"


def choose(editor, title):
    number = editor.wait_for(rf"^(\d+): {title}[\s\S]*Type number")[1]
    editor.type(f"{number}\r")


def go_to(editor, text):
    editor.type(f"/\\V{text}\r")


@pytest.mark.parametrize("language", SAMPLES)
def test_from_consent_to_a_pinned_and_fixed_counterexample(tmp_path, language):
    sample, root = SAMPLES[language], tmp_path / "a project"
    sample.write(root)
    (tmp_path / "init.lua").write_text(SETTINGS)
    witness = re.escape(sample.witness)
    program = conda_programs("nvim 0.12.*") / "nvim"
    command = [program, "-n", "-u", tmp_path / "init.lua", "-o", sample.test, sample.source]
    options = json.dumps(OPTIONS | {"automatic": False})
    variables = {"PLUGIN": CHECKOUT / "editor-client/neovim", "OPTIONS": options}

    with terminal(command, root, tmp_path, **variables) as editor:
        editor.wait_for("Explore.*needs your consent")
        go_to(editor, sample.assertion)
        editor.type(":Edgewise mode cursor\r")
        choose(editor, "Allow")
        editor.wait_for(IDLE)
        editor.wait_for(rf"{re.escape(sample.assertion)}.*# .*fails with {witness}")
        editor.wait_for(rf"^◐ .*{sample.unreached}.*# .*never true")

        editor.type("\x17j")
        go_to(editor, "discount")
        editor.type("K")
        editor.wait_for(rf"{sample.hypothesis}[\s\S]*[Ss]upport")

        go_to(editor, sample.throw)
        editor.type("gra")
        choose(editor, "Replay the counterexample")
        editor.wait_for(rf"{sample.failing}.*1001.*true")
        editor.type(":Edgewise clear\r")
        editor.wait_while(rf"{sample.failing}.*1001")

        editor.type(":Edgewise shrink\r")
        editor.wait_for(f"simplest input.*{witness}")
        editor.type(":Edgewise pin\r")
        editor.wait_for(re.escape(sample.pinned))
        editor.wait_for(rf"{sample.unreached}.*never true[\s\S]*{sample.throw}.*fails with")

        editor.type(":Edgewise toggle uncovered-edge\r")
        editor.wait_while("# .*never true")

        editor.type(f"C{sample.fix}\x1b")
        editor.wait_for(rf"{sample.fix}[\s\S]*^\S+ \[\+\] Edgewise: (?!.*counterexample).*idle")
        editor.wait_while("fails with")

    assert sample.is_unchanged(root)
