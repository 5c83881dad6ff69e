import sys

import pytest

from support.lsp_client import CAPABILITIES, Client

OPTIONS = {
    "trusted": True,
    "python": sys.executable,
    "budget": 80,
    "maxExecutions": 1000,
    "status": True,
}


@pytest.fixture
def connect(tmp_path):
    """Writes a workspace, starts a server in it and opens its test files."""
    clients = []

    def start(files, *, encoding="utf-16", answer=None, root=None, can=CAPABILITIES, **options):
        root = root or tmp_path / "work space"
        for name, text in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(text.encode())
        clients.append(client := Client(root, OPTIONS | options, encoding, answer, can))
        for name in files:
            if "test_" in name:
                client.open(name)
        return client

    yield start
    for client in clients:
        client.close()
