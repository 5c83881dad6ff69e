import sys

import pytest

from support.lsp_client import CAPABILITIES, Client
from support.lsp_samples import LANGUAGES, write_workspace

OPTIONS = {
    "trusted": True,
    "python": sys.executable,
    "budget": 80,
    "maxExecutions": 1000,
    "status": True,
}


@pytest.fixture(params=LANGUAGES)
def language(request):
    return LANGUAGES[request.param]


@pytest.fixture
def connect(tmp_path):
    """Writes a workspace, starts a server in it and opens its test files."""
    clients = []

    def start(files, *, encoding="utf-16", answer=None, root=None, can=CAPABILITIES, **options):
        root = root or tmp_path / "work space"
        write_workspace(root, files)
        clients.append(client := Client(root, OPTIONS | options, encoding, answer, can))
        for name in files:
            if "test_" in name or ".test." in name:
                client.open(name)
        return client

    yield start
    for client in clients:
        client.close()
