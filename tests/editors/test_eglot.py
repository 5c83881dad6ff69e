import json
import re

import pytest

from support.command import CHECKOUT
from support.editors.samples import ENDLESS, OPTIONS, SAMPLES
from support.editors.terminal import terminal
from support.projects import write_project
from support.tools import conda_programs

SETTINGS = """
(setq native-comp-jit-compilation nil inhibit-startup-screen t create-lockfiles nil)
(setq flymake-show-diagnostics-at-end-of-line t completions-format 'one-column)
(setq eglot-confirm-server-edits nil eglot-connect-timeout nil eglot-sync-connect t)
(setq project-vc-extra-root-markers '("pytest.ini" "package.json"))
(require 'eglot)
(setq-default eglot-workspace-configuration
              (list :edgewise (json-parse-string (getenv "OPTIONS") :object-type 'plist)))
;; Emacs's own mode needs a grammar that it does not ship.
(define-derived-mode typescript-mode prog-mode "TypeScript")
(add-to-list 'auto-mode-alist '("\\\\.ts\\\\'" . typescript-mode))
(add-hook 'prog-mode-hook #'eglot-ensure)
(keymap-global-set "C-c a" #'eglot-code-actions)
"""


def emacs(root, home, line, file):
    (home / "init.el").write_text(SETTINGS)
    loads = ["-l", CHECKOUT / "editor-client/eglot/edgewise.el", "-l", home / "init.el"]
    command = [conda_programs("emacs 30.*") / "emacs", "-nw", "-Q", *loads, f"+{line}:8", file]
    return terminal(command, root, home, OPTIONS=json.dumps(OPTIONS), HOME=home)


def consent(editor):
    editor.wait_for(r"\[eglot:")
    editor.type("\x06")
    editor.wait_for("Allow Edgewise to run")
    editor.type("\x01\x0bAllow\r")


def choose(editor, title):
    editor.type("\x03a")
    editor.wait_for("Pick an action")
    editor.type(f"{title.replace(' ', chr(17) + ' ')}\t\r")


@pytest.mark.parametrize("language", SAMPLES)
def test_from_consent_to_a_pin(tmp_path, language):
    sample, root = SAMPLES[language], tmp_path / "project"
    sample.write(root)

    with emacs(root, tmp_path, sample.line(sample.test, sample.assertion), sample.test) as editor:
        consent(editor)
        editor.wait_for(f"fails with {re.escape(sample.witness)}")
        choose(editor, "Pin the counterexample")
        editor.wait_for(re.escape(sample.pinned))

    assert sample.is_unchanged(root)


def test_stopping(tmp_path):
    write_project(tmp_path / "project", ENDLESS)
    with emacs(tmp_path / "project", tmp_path, 7, "test_slow.py") as editor:
        consent(editor)
        editor.wait_for(r"\[eglot:.*%")
        choose(editor, "Stop exploring")
        editor.ask_until("\x03a?", "Edgewise: stopped", cancel="\x07")
