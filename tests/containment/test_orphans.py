"""No process outlives the command, however it or its helpers end."""

import contextlib
import json
import subprocess

import psutil
import pytest

from support.bilingual import PROPERTY, write_property
from support.command import COMMAND, environment
from support.processes import living, wait_until
from support.projects import campaign_on

LEAVES_A_DAEMON_AND_SPINS = {
    "python": """
        subprocess.Popen(["sleep", "600"], start_new_session=True)
        sum(itertools.repeat(0))
    """,
    "node": """
        child_process.spawn("sleep", ["600"], { detached: true, stdio: "ignore" });
        for (;;);
    """,
}


def allow_sleep(root, language):
    if language == "python":
        (root / "pyproject.toml").write_text('[tool.edgewise]\nallow.run = ["sleep"]\n')
    else:
        manifest = json.loads((root / "package.json").read_text())
        manifest["edgewise"] = {"allow": {"run": ["sleep"]}}
        (root / "package.json").write_text(json.dumps(manifest))


def family_with_daemon(command):
    with contextlib.suppress(psutil.NoSuchProcess):
        family = psutil.Process(command.pid).children(recursive=True)
        return family if any(each.name() == "sleep" for each in family) else None
    return None


def launchers(family):
    workers = [each for each in living(family) if each.cmdline()[-1].endswith("__main__.py")]
    return [each for each in workers if each.parent() not in workers]


@pytest.mark.parametrize(
    ("language", "with_launcher"), [("python", False), ("python", True), ("node", False)]
)
def test_killing_the_command_ends_a_spinning_worker_and_its_daemon(
    tmp_path, language, with_launcher
):
    write_property(tmp_path, language, LEAVES_A_DAEMON_AND_SPINS[language])
    allow_sleep(tmp_path, language)
    scratch = tmp_path / "temporary"
    scratch.mkdir()
    arguments = [COMMAND, "run", PROPERTY[language], "--budget", "600"]
    variables = environment(TMPDIR=str(scratch))
    with subprocess.Popen(arguments, cwd=tmp_path, env=variables) as command:
        try:
            family = wait_until(lambda: family_with_daemon(command))
            for launcher in launchers(family) if with_launcher else ():
                launcher.kill()
        finally:
            command.kill()
    wait_until(lambda: not living(family), seconds=30)
    assert not list(scratch.iterdir())


def test_a_campaign_goes_on_after_its_launcher_is_killed(tmp_path):
    project = write_property(tmp_path, "python", "assert n != 4")
    before = psutil.Process().children(recursive=True)
    with campaign_on(project, PROPERTY["python"], exit_first=True) as campaign:
        family = [each for each in psutil.Process().children(recursive=True) if each not in before]
        [launcher] = launchers(family)
        launcher.kill()
        assert campaign.run(300).witnesses[0].arguments == "n=4"
    wait_until(lambda: not living(family), seconds=30)
