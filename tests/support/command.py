"""The installed `edgewise` command, run as a user would run it."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

COMMAND = Path(sys.executable).with_name("edgewise")
CHECKOUT = Path(__file__).resolve().parents[2]
QUICK = ("--budget", "120", "--max-executions", "300")

HEADER = "from hypothesis import assume, given, note, strategies as st\n"
HOLDS = HEADER + "@given(st.integers())\ndef test_holds(n):\n    assert n + 1 > n\n"
FAILS = HEADER + "@given(st.integers())\ndef test_fails(n):\n    assert n < 50\n"


@dataclass(frozen=True)
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def verdicts(self):
        return {each["property"]: each["verdict"] for each in self.json["campaigns"]}


def environment(**variables):
    return {**os.environ, "VIRTUAL_ENV": sys.prefix, **variables}


def edgewise(folder, *arguments, command=COMMAND, **variables):
    done = subprocess.run(
        [command, *map(str, arguments)],
        cwd=folder,
        env=environment(**variables),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=600,
    )
    return Outcome(done.returncode, done.stdout.decode(), done.stderr.decode())


def run_json(folder, *arguments, **options):
    return edgewise(folder, "run", *QUICK, "--format", "json", *arguments, **options)


def counterexamples(campaign):
    return [each for each in campaign["witnesses"] if each["kind"] == "counterexample"]
