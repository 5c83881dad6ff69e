"""A project as the settings and the command line together describe it."""

import os
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

from edgewise.project import Language, Project
from edgewise.settings import load_project


def project_for(
    root: Path, arguments: Namespace, cover: Iterable[str], language: Language
) -> Project:
    return load_project(
        root,
        language=language,
        python=_program(arguments.python),
        node=_program(arguments.node),
        cover=cover,
        runner_arguments=arguments.runner_args if language == "node" else arguments.pytest_args,
    )


def runner_options(arguments: Namespace) -> list[str]:
    """The options that a later command needs in order to find the same environment."""
    options = ["--python", arguments.python] if arguments.python else []
    options += ["--node", arguments.node] if arguments.node else []
    options += (f"--pytest-arg={each}" for each in arguments.pytest_args)
    return options + [f"--runner-arg={each}" for each in arguments.runner_args]


def _program(given: str | None) -> str | None:
    """A path on the command line starts at the working folder, not at the root."""
    if given and (os.sep in given or os.path.exists(given)):
        return os.path.abspath(os.path.expanduser(given))
    return given
