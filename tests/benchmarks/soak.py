"""Random edits, cursor moves and killed processes in a workspace with both languages.

It fails on a stuck campaign, a misplaced mark, an error of Edgewise's own, memory that grows, or
a process that outlives the server.
"""

import argparse
import contextlib
import os
import random
import re
import signal
import statistics
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.lsp_client import Client
from support.lsp_processes import descendants, megabytes, processes
from support.lsp_samples import LANGUAGES, write_workspace

ACTIONS_BETWEEN_CHECKS = 20
MOST_MEGABYTES = 150
MOST_GROWTH = 1.15
"""From the second quarter of the run to the last."""
OWN_ERROR = re.compile(r"Edgewise (itself )?failed|Error in server")


class CheckingClient(Client):
    """Checks each mark against the version of the text that it was published for."""

    def __init__(self, *arguments):
        self.history = {}
        self.marks_checked = 0
        super().__init__(*arguments)

    def notify(self, method, **params):
        super().notify(method, **params)
        for name, text in self.buffers.items():
            self.history[self.uri(name), self.versions[name]] = text

    def _handle(self, message):
        super()._handle(message)
        params = message.get("params") or {}
        if message.get("method") == "textDocument/publishDiagnostics":
            for mark in params["diagnostics"]:
                check_place(mark, self.history[params["uri"], params["version"]])
                self.marks_checked += 1
        elif message.get("method") in ("window/showMessage", "window/logMessage"):
            assert not OWN_ERROR.search(params["message"]), params["message"]


def check_place(mark, text):
    start, end = mark["range"]["start"], mark["range"]["end"]
    line = text.split("\n")[start["line"]]
    under = line[start["character"] : end["character"]]
    right = {
        "uncovered-edge": mark["message"].startswith(f"`{under}` was never"),
        "counterexample": under == line.strip() and re.match("raise|throw|assert", under),
        "hypothesis": re.search(r"fee|return|assert|=>", line),
        "replay": re.search(r"fee|n [<>]|too much", under),
    }.get(mark["code"], "fee" in under)
    assert right, f"{mark} is on {line!r}"


class Project:
    def __init__(self, language):
        self.language = language
        self.floor, self.padding, self.fails, self.broken = 0, 0, False, False

    def source(self):
        language = self.language
        last = "return n +* 1" if self.broken else "return n"
        large = ("n > 1000", language.raises if self.fails else "return 1000")
        text = language.function((f"n < {self.floor}", "return 1"), large, last)
        return "".join(f"{language.comment} {n}\n" for n in range(self.padding)) + text


class Soak:
    def __init__(self, root, names, seed):
        self.chance = random.Random(seed)
        self.projects = [Project(LANGUAGES[name]) for name in names]
        self.project = self.projects[0]
        self.done = Counter()
        files = {}
        for project in self.projects:
            files |= project.language.workspace(project.source())
        write_workspace(root, files)
        self.editor = CheckingClient(
            root, {"trusted": True, "python": sys.executable, "status": True}
        )
        for name in files:
            self.editor.open(name)

    def act(self):
        weights = {self.edit: 8, self.edit_test: 2, self.move: 3, self.ask: 3}
        weights |= {self.kill: 2, self.save: 1, self.command: 1}
        [action] = self.chance.choices(list(weights), list(weights.values()))
        action()
        self.done[action.__name__] += 1
        self.editor.linger(self.chance.choice([0, 0, 0.05, 0.2, 0.5, 1.5]))

    def edit(self):
        project, chance = self.project, self.chance
        changes = {
            "floor": -chance.randrange(100),
            "padding": chance.randrange(6),
            "fails": not project.fails,
            "broken": not project.broken and chance.random() < 0.5,
        }
        setattr(project, *chance.choice(list(changes.items())))
        self.editor.replace_text(project.language.source, project.source())

    def edit_test(self):
        test = self.project.language.test
        text = self.editor.text(test).lstrip("\n")
        self.editor.replace_text(test, "\n" * self.chance.randrange(4) + text)

    def move(self):
        self.project = self.chance.choice(self.projects)
        language = self.project.language
        places = [(language.test, language.check), (language.source, "n > 1000")]
        self.editor.focus(*self.chance.choice(places))

    def ask(self):
        language = self.project.language
        self.editor.lenses(language.test)
        self.editor.hover(language.source, "n > 1000")
        self.editor.actions(language.source, "n > 1000")

    def kill(self):
        if family := descendants(self.editor.process.pid):
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.chance.choice(family), signal.SIGKILL)

    def save(self):
        self.editor.save(self.project.language.source)

    def command(self):
        verb = self.chance.choice(["replay", "shrink", "run", "report"])
        self.editor.command(f"edgewise.{verb}", self.project.language.property)

    def check_that_it_is_not_stuck(self):
        """An edit alone must bring the right marks, whatever came before."""
        editor, project, language = self.editor, self.project, self.project.language
        editor.focus(language.test, language.check)
        editor.linger(0.3)
        project.broken, project.floor = False, -100 - self.done.total()
        editor.replace_text(language.source, project.source())
        edges, errors = [f"n < {project.floor}"], [language.raises] if project.fails else []
        editor.wait(
            lambda: (
                editor.marked(language.source, "uncovered-edge") == edges
                and editor.marked(language.source, "counterexample") == errors
                and len(editor.diagnostics(language.source, "counterexample")) == len(errors)
            )
        )
        del editor.received[:-50]
        self.done["check"] += 1


def growth(samples):
    quarter = max(1, len(samples) // 4)
    early = samples[quarter : 2 * quarter] or samples
    return statistics.median(early), statistics.median(samples[-quarter:])


def run(root, arguments):
    soak = Soak(root, [arguments.language] if arguments.language else LANGUAGES, arguments.seed)
    server, memory, counts = soak.editor.process, [], []
    try:
        end = time.monotonic() + 60 * arguments.minutes
        while time.monotonic() < end:
            for _ in range(ACTIONS_BETWEEN_CHECKS):
                soak.act()
            soak.check_that_it_is_not_stuck()
            memory.append(megabytes(server.pid))
            counts.append(len(descendants(server.pid)))
        family = descendants(server.pid)
    finally:
        server.kill()
    print(", ".join(f"{name}: {count}" for name, count in soak.done.most_common()))
    print(f"marks checked: {soak.editor.marks_checked}")
    early, late = growth(memory)
    print(f"server memory: {early:.0f} MB early, {late:.0f} MB late, {max(memory):.0f} MB at most")
    print("its processes: {:.0f} early, {:.0f} late".format(*growth(counts)))
    assert late < MOST_GROWTH * early, "The server's memory grows."
    assert max(memory) < MOST_MEGABYTES
    time.sleep(5)
    assert not set(family) & set(processes()), "A process outlived the server."


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--language", choices=LANGUAGES, help="default: both")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["EDGEWISE_HOME"] = f"{scratch}/home"
        run(Path(scratch, "workspace"), arguments)


if __name__ == "__main__":
    main()
