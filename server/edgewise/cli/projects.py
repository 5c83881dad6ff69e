"""A project as the settings and the command line together describe it."""

import os
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

from edgewise.project import Project
from edgewise.settings import load_project


def project_for(root: Path, arguments: Namespace, cover: Iterable[str]) -> Project:
    python = arguments.python
    # A path on the command line starts at the working folder, where the setting starts at the root.
    if python and (os.sep in python or os.path.exists(python)):
        python = os.path.abspath(os.path.expanduser(python))
    return load_project(root, python=python, cover=cover, runner_arguments=arguments.pytest_args)
