"""Small projects on disk, and real campaigns on them."""

import contextlib
import subprocess
import sys
import textwrap
from pathlib import Path

from edgewise.campaign.campaign import Campaign
from edgewise.campaign.options import Options
from edgewise.project import Project
from edgewise.runtimes.launch import launch


def write_project(root, files, **settings):
    for name, source in {"pytest.ini": "[pytest]\n", **files}.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(source).lstrip("\n"), encoding="utf-8")
    return Project(root=root, executable=Path(sys.executable), **settings)


@contextlib.contextmanager
def campaign_on(project, selector, **options):
    """`selector` is a property's ID, or a file or test that holds exactly one property."""
    with launch(project) as runtime:
        properties = runtime.collect([selector]).properties
        assert len(properties) <= 1, properties
        with Campaign(runtime, (properties or [selector])[0], Options(**options)) as campaign:
            yield campaign


def explore(project, selector, budget=60, **options):
    with campaign_on(project, selector, **options) as campaign:
        report = campaign.run(budget)
    assert not report.faults, report.faults[0]
    return report


def install(folder, *requirements):
    """Installs into `folder`, and returns the environment in which a project finds them."""
    command = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", folder]
    subprocess.run([*command, *requirements], check=True)
    return {"PYTHONPATH": str(folder)}
