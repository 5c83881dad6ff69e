"""How long the language server keeps an editor waiting, beside a plain run of the same test."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.lsp_client import Client
from support.lsp_samples import UNREACHABLE

ROUNDS = 5
REQUESTS = 100


def timed(action):
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def measure(root):
    for name, text in UNREACHABLE.items():
        (root / name).write_text(text)
    pytest = [sys.executable, "-m", "pytest"]
    plain = timed(lambda: subprocess.run(pytest, cwd=root, capture_output=True, check=True))

    editor = Client(root, {"trusted": True, "python": sys.executable})
    for name in UNREACHABLE:
        editor.open(name)
    editor.linger(3)

    def until_marked():
        editor.lenses("fees.py")  # Its reply follows the clearing of stale marks.
        editor.wait(lambda: editor.marked("fees.py", "uncovered-edge"))

    editor.focus("test_fees.py", "assert")
    first = timed(until_marked)
    editor.edit("fees.py", "def", "\ndef")
    edited = timed(until_marked)
    requests = [
        lambda: editor.lenses("fees.py"),
        lambda: editor.hover("fees.py", "n > 1000"),
        lambda: editor.actions("test_fees.py", "assert"),
    ]
    replies = [timed(request) for request in requests * REQUESTS]
    assert "exploring" in editor.status("test_fees.py")
    editor.close()
    return {
        "plain pytest": plain,
        "cursor to first marks": first,
        "edit to fresh marks": edited,
        "replies during a campaign, p99": statistics.quantiles(replies, n=100)[-1],
    }


def main():
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["EDGEWISE_HOME"] = f"{scratch}/home"
        rounds = [measure(Path(tempfile.mkdtemp(dir=scratch))) for _ in range(ROUNDS)]
    for name in rounds[0]:
        print(f"{name}: {1000 * statistics.median(each[name] for each in rounds):.0f} ms")


if __name__ == "__main__":
    main()
