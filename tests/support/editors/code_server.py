"""VS Code, as code-server in Chromium, with the packaged extension installed."""

import contextlib
import json
import os
import re
import secrets
import signal
import subprocess
from urllib.parse import quote

from filelock import FileLock
from playwright.sync_api import sync_playwright

from support.command import CHECKOUT
from support.editors.chromium import chromium
from support.editors.samples import PATIENCE
from support.editors.workbench import Workbench
from support.tools import TOOLS, conda_programs

QUIET = {
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.tips.enabled": False,
    "workbench.reduceMotion": "on",
    "chat.disableAIFeatures": True,
    "files.autoSave": "off",
    "editor.minimap.enabled": False,
    "editor.quickSuggestions": {"other": False},
    "editor.stickyScroll.enabled": False,
    "extensions.ignoreRecommendations": True,
    "git.enabled": False,
    "remote.autoForwardPorts": False,
    "js/ts.tsserver.automaticTypeAcquisition.enabled": False,
    "js/ts.validate.enabled": False,
    "js/ts.tsserver.useSyntaxServer": "always",
}


def package_extension(folder):
    TOOLS.mkdir(exist_ok=True)
    with FileLock(TOOLS / "extension.lock"):
        subprocess.run([CHECKOUT / "editor-client/package", folder / "edgewise.vsix"], check=True)
    return folder / "edgewise.vsix"


@contextlib.contextmanager
def vscode(root, home, extensions, settings, *, trusted=True, **variables):
    """The workbench, open on `root`. After a failure, `home` has a screenshot."""
    # A remote VS Code, as this is, takes a machine's settings only from that machine's file.
    on_machine = {name: value for name, value in settings.items() if name == "edgewise.serverPath"}
    for scope, values in (("User", QUIET | settings), ("Machine", on_machine)):
        (home / "data" / scope).mkdir(parents=True)
        (home / "data" / scope / "settings.json").write_text(json.dumps(values))
    password = secrets.token_hex()
    own = {"PASSWORD": password, "EXTENSIONS_GALLERY": "{}", "XDG_DATA_HOME": str(home)}
    options = [] if not trusted else ["--disable-workspace-trust"]
    program, environment = chromium()
    with (
        _serving(home, extensions, options, os.environ | own | variables) as address,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program, env=environment) as browser,
    ):
        page = browser.new_page(viewport={"width": 1400, "height": 800})
        page.set_default_timeout(PATIENCE * 1000)
        page.request.post(f"{address}login", form={"password": password}, max_redirects=0)
        page.goto(f"{address}?folder={quote(str(root))}")
        try:
            yield Workbench(page)
        except BaseException as error:
            page.screenshot(path=home / "failure.png")
            error.add_note(f"The window, also in {home}/failure.png:\n{page.inner_text('body')}")
            raise


@contextlib.contextmanager
def _serving(home, extensions, options, environment):
    programs = conda_programs("code-server 4.114.*")
    command = [
        programs / "node",
        programs.parent / "share/code-server/out/node/entry.js",
        f"--config={home}/config.yaml",
        f"--user-data-dir={home}/data",
        f"--extensions-dir={home}/extensions",
    ]
    installs = [f"--install-extension={each}" for each in extensions]
    subprocess.run([*command, *installs], env=environment, check=True)
    offline = ["--bind-addr=127.0.0.1:0", "--disable-telemetry", "--disable-update-check"]
    with subprocess.Popen(
        [*command, *offline, *options],
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as server:
        try:
            found = (re.search(r"listening on (http\S+)", line) for line in server.stdout)
            yield next(filter(None, found))[1]
        finally:
            os.killpg(server.pid, signal.SIGKILL)
