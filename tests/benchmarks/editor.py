"""How long the language server keeps an editor waiting, beside a plain run of the same test."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from harness import Table

from support.lsp_client import Client
from support.lsp_processes import descendants, megabytes
from support.lsp_samples import LANGUAGES, unreachable, write_workspace

PLAIN = {
    "python": [sys.executable, "-m", "pytest"],
    "typescript": ["node", "--import", "tsx", "--test"],
}
OPTIONS = {"trusted": True, "python": sys.executable, "status": True}
READING_SECONDS = 3
"""Between opening a file and putting the cursor in it."""
EDIT_PAUSE = 2
SETTLING_SECONDS = 13
"""V8 shrinks each heap once, some seconds after its process comes to rest."""
IDLE_SECONDS = 5
LONG_FILE_LINES = 10_000


def timed(action):
    started = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - started)


def processor_milliseconds(pids):
    threads = (file for pid in pids for file in Path(f"/proc/{pid}/task").glob("*/schedstat"))
    return sum(int(file.read_text().split()[0]) for file in threads) / 1e6


def live(root, name, edits):
    language = LANGUAGES[name]
    write_workspace(root, unreachable(language))
    command = [*PLAIN[name], language.test]
    runs = [
        timed(lambda: subprocess.run(command, cwd=root, capture_output=True, check=True))
        for _ in range(2)
    ]
    editor = Client(root, OPTIONS)
    editor.open(language.test)
    editor.open(language.source)
    editor.linger(READING_SECONDS)

    def until_marked(condition):
        """Marks that merely followed an edit do not count."""
        editor.wait(lambda: editor.marked(language.source, "uncovered-edge")[:1] == [condition])

    editor.focus(language.test, language.check)
    first = timed(lambda: until_marked("n < 0"))
    requests = [
        lambda: editor.lenses(language.source),
        lambda: editor.hover(language.source, "n > 1000"),
        lambda: editor.actions(language.test, language.check),
    ]
    replies = [timed(request) for request in requests * 100]
    assert "exploring" in editor.status(language.test)

    def edit(number):
        editor.edit(language.source, f"n < {1 - number}", f"n < {-number}")
        until_marked(f"n < {-number}")

    edited = []
    for number in range(1, edits + 1):
        editor.linger(EDIT_PAUSE)
        edited.append(timed(lambda number=number: edit(number)))
    editor.wait(lambda: editor.states()[-1] == "idle")
    editor.linger(SETTLING_SECONDS)
    family = [editor.process.pid, *descendants(editor.process.pid)]
    busy = processor_milliseconds(family)
    editor.linger(IDLE_SECONDS)
    busy = processor_milliseconds(family) - busy
    memory = megabytes(editor.process.pid)
    editor.close()
    plain = runs[-1]
    return {
        "Plain runner, ms": plain,
        "Cursor to first marks, ms": first,
        "  as a multiple of the plain runner (target 1.5)": first / plain,
        "Edit to fresh marks, ms": statistics.median(edited),
        "  as a multiple of the plain runner (target 0.5)": statistics.median(edited) / plain,
        "Replies during a campaign at p99, ms (target 20)": statistics.quantiles(replies, n=100)[
            -1
        ],
        "All processes when idle, % of a core": busy / (10 * IDLE_SECONDS),
        "Server memory, MB (target 150)": memory,
    }


def long_file(root, name):
    """From an edit to the lenses of a file that holds nothing but properties."""
    language = LANGUAGES[name]
    files = unreachable(language)
    head, start, test = files[language.test].partition("@given" if name == "python" else 'test("')
    test = f"{start}{test}\n\n"
    count = LONG_FILE_LINES // test.count("\n")
    renamed = (test.replace("_fee(", f"_{n}(").replace('"fee"', f'"{n}"') for n in range(count))
    write_workspace(root, files | {language.test: head + "".join(renamed)})
    editor = Client(root, OPTIONS | {"automatic": False})
    editor.open(language.test)
    editor.wait(lambda: len(editor.lenses(language.test)) == 2 * count)

    def edit():
        editor.edit(language.test, "fee(n)", "fee(n) ")
        assert len(editor.lenses(language.test)) == 2 * count

    edited = statistics.median(timed(edit) for _ in range(5))
    editor.close()
    return {f"Lenses of {LONG_FILE_LINES:,} lines after an edit, ms (target 200)": edited}


def many_files(root, name, count):
    """List every property, then open each file and ask for its lenses."""
    language = LANGUAGES[name]
    files = unreachable(language)
    tests = [f"part{n // 100}/{language.test.replace('fees', f'f{n}')}" for n in range(count)]
    write_workspace(root, {"pytest.ini": ""} | dict.fromkeys(tests, files[language.test]))
    editor = Client(root, OPTIONS | {"automatic": False})
    editor.wait(lambda: editor.lenses(tests[0]))

    def visit():
        assert len(editor.request("edgewise/properties")) == count
        for test in tests:
            editor.open(test)
            assert editor.lenses(test)

    each, memory = timed(visit) / count, megabytes(editor.process.pid)
    editor.close()
    return {
        f"Listing and opening {count:,} test files, ms each": each,
        f"  server memory then, MB ({count:,} files)": memory,
    }


def measure(scratch, name, quick):
    def folder():
        return Path(tempfile.mkdtemp(dir=scratch))

    figures = long_file(folder(), name)  # First, so that the parser is set up.
    rounds = [live(folder(), name, 3) for _ in range(1 if quick else 3)]
    figures = {key: statistics.median(each[key] for each in rounds) for key in rounds[0]} | figures
    for count in (20, 200) if quick else (200, 2000):
        figures |= many_files(folder(), name, count)
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--language", choices=LANGUAGES, help="default: both")
    parser.add_argument("--quick", action="store_true", help="one round, and fewer files")
    arguments = parser.parse_args()
    names = [arguments.language] if arguments.language else list(LANGUAGES)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["EDGEWISE_HOME"] = f"{scratch}/home"
        results = [measure(scratch, name, arguments.quick) for name in names]
    table = Table(measure=56, **dict.fromkeys(names, 10))
    for key in results[0]:
        table.row(key, *(f"{each[key]:.{2 if each[key] < 10 else 0}f}" for each in results))


if __name__ == "__main__":
    main()
