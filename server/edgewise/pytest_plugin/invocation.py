"""The project as this pytest run has it, so that a campaign's workers see the same tests."""

import itertools
import json
import os
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import pytest

from edgewise.project import Project
from edgewise.pytest_plugin import STARTING_PATH, selection, xdist_identity
from edgewise.settings import load_project

_NOT_PATHS = ("-k", "-m", "-p")
"""Options whose value may well be the name of a folder by chance."""


def project_of(config: pytest.Config, root: Path) -> Project:
    options = [*users_options(config, root), f"--rootdir={config.rootpath}"]
    options += ["-p", selection.__name__]
    if config.inipath:
        options += ["-c", str(config.inipath)]
    # `python -m pytest` and pytest-xdist put folders on the import path that `pytest` does not.
    variables = {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, STARTING_PATH))}
    if identity := getattr(config, "workerinput", None):
        options += ["-p", xdist_identity.__name__]
        variables[xdist_identity.VARIABLE] = json.dumps(identity, default=str)
    project = load_project(root, python=sys.executable, runner_arguments=options)
    return project.model_copy(update={"environment": variables | project.environment})


def users_options(config: pytest.Config, root: Path) -> Iterator[str]:
    """Workers run in the root, so a path that starts from another folder is made absolute."""
    folder, previous = config.invocation_params.dir, ""
    for word in _options(config):
        name, equals, value = word.partition("=") if word.startswith("--") else ("", "", word)
        is_path = value and previous not in _NOT_PATHS and os.path.exists(folder / value)
        yield f"{name}{equals}{folder / value}" if is_path and folder != root else word
        previous = word


def _options(config: pytest.Config) -> list[str]:
    """The command line without the tests that it names, and without our own options."""
    words = [str(word) for word in config.invocation_params.args]
    for named, times in Counter(config.option.file_or_dir).items():
        places = [index for index, word in enumerate(words) if word == named]
        if len(places) > times:  # It is also an option's value, as in `-k tests tests`.
            places = [at for at in places if at == 0 or not _takes_value(config, words[at - 1])]
        words = [word for index, word in enumerate(words) if index not in places]
    return [
        word
        for before, word in itertools.pairwise(["", *words])
        if word not in ("--", "--pyargs")
        and not word.startswith("--edgewise")
        and not (before.startswith("--edgewise") and _takes_value(config, before))
    ]


def _takes_value(config: pytest.Config, word: str) -> bool:
    parser = config._parser
    groups = (*parser._groups, parser._anonymous)
    return any(
        word in option.names()
        and option.attrs().get("action", "store") in ("store", "append")
        and option.attrs().get("nargs") != 0
        for group in groups
        for option in group.options
    )
