"""An audit hook is for good, so each snippet runs in a process of its own."""

import json
import os
import re
import socket
import subprocess
import sys
import textwrap
import tomllib

import pytest

DRIVER = """
import json, os, pathlib, shutil, socket, subprocess, sys, tempfile
from edgewise.workers.python.guard import Blocked, Guard

source, allow, checking = json.loads(sys.argv[1])
scratch = os.environ["TMPDIR"]
sys.path.insert(0, os.getcwd())
sys.dont_write_bytecode = False
sys.pycache_prefix = None
guard = Guard(os.getcwd(), [scratch], allow)
guard.install()
guard.checking = checking
try:
    exec(source)
except Blocked:
    pass
print(json.dumps(guard.blocks))
"""


@pytest.fixture
def project(tmp_path):
    root = tmp_path / "a project"
    (root / "data" / "empty").mkdir(parents=True)
    (root / "data" / "kept.txt").write_text("kept")
    (root / "module.py").write_text("")
    return root


@pytest.fixture
def blocks(project, tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    (scratch / "own.txt").write_text("own")
    (scratch / "to_file").symlink_to(project / "data" / "kept.txt")
    (scratch / "to_folder").symlink_to(project / "data")

    def run(source, checking=True, **allow):
        request = json.dumps([textwrap.dedent(source), allow, checking])
        done = subprocess.run(
            [sys.executable, "-c", DRIVER, request],
            cwd=project,
            env={**os.environ, "TMPDIR": str(scratch), "XDG_CACHE_HOME": str(tmp_path / "cache")},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout.splitlines()[-1])

    return run


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server


def snapshot(root):
    stats = {path: path.lstat() for path in [root, *root.rglob("*")]}
    return {path: (s.st_mode, s.st_size, s.st_mtime_ns, s.st_nlink) for path, s in stats.items()}


def advised(message):
    """The allowance that a message asks for, read as TOML."""
    entry, setting = re.search(
        r"add (.*) to allow\.(\w+) under \[tool\.edgewise\]", message
    ).groups()
    return tomllib.loads(f"{setting} = [{entry}]")


def in_memory(statement):
    return (
        "import contextlib, sqlite3\nwith contextlib.suppress(sqlite3.DatabaseError):\n"
        f"    sqlite3.connect(':memory:').execute({statement!r})"
    )


WRITES = [
    ("open", "open('new.txt', 'w')"),
    ("open", "open(b'data/kept.txt', 'r+')"),
    ("open", "pathlib.Path('data/kept.txt').write_text('')"),
    ("open", "open(scratch + '/to_file', 'a')"),
    ("open", "open(scratch + '/to_folder/../new.txt', 'x')"),
    ("open", "open(scratch + '-sibling', 'w')"),
    ("open", "import logging; logging.FileHandler('run.log')"),
    ("open", "shutil.copy(scratch + '/own.txt', 'data')"),
    ("os.open", "os.open('data/kept.txt', os.O_RDONLY | os.O_TRUNC)"),
    ("os.open", "d = os.open('data', 0); os.chdir(scratch); os.open('n', os.O_CREAT, dir_fd=d)"),
    ("os.remove", "os.remove(scratch + '/to_folder/kept.txt')"),
    ("os.remove", "os.unlink('kept.txt', dir_fd=os.open('data', 0))"),
    ("os.rmdir", "os.rmdir('data/empty/')"),
    ("shutil.rmtree", "shutil.rmtree('data', ignore_errors=True)"),
    ("os.rename", "os.rename('data/kept.txt', scratch + '/taken')"),
    ("os.rename", "os.replace(scratch + '/own.txt', 'data/kept.txt')"),
    ("os.link", "os.link('data/kept.txt', scratch + '/hard')"),
    ("os.symlink", "os.symlink(scratch, 'link')"),
    ("os.chmod", "os.chmod(scratch + '/to_file', 0o600)"),
    ("os.chmod", "os.fchmod(os.open('data/kept.txt', 0), 0o600)"),
    ("os.utime", "os.utime('data/kept.txt', (0, 0))"),
    ("os.truncate", "os.truncate('data/kept.txt', 0)"),
    ("os.mkdir", "os.makedirs('made/deep', exist_ok=True)"),
    ("os.mkfifo", "os.mkfifo('pipe')"),
    ("socket.bind", "socket.socket(socket.AF_UNIX).bind('socket')"),
    ("sqlite3.connect", "import sqlite3; sqlite3.connect(pathlib.Path('new.db'))"),
    ("sqlite3.connect", "import sqlite3; sqlite3.connect('file:a%20b.db?mode=rwc', uri=True)"),
    ("ATTACH", in_memory("ATTACH 'new.db' AS other")),
    ("ATTACH", in_memory("VACUUM INTO 'new.db'")),
    ("open", "import mmap; f = open('data/kept.txt', 'r+b'); mmap.mmap(f.fileno(), 0)[0] = 33"),
    ("open", "import gzip; gzip.open('new.gz', 'wb')"),
    ("open", "import io; io.FileIO('new.txt', 'w')"),
    ("open", "import asyncio; asyncio.run(asyncio.to_thread(open, 'new.txt', 'w'))"),
    ("os.open", "pathlib.Path('new.txt').touch()"),
    ("os.mkdir", "shutil.copytree(scratch + '/to_folder', 'copy')"),
]


@pytest.mark.parametrize(("call", "source"), WRITES)
def test_a_change_outside_scratch_is_blocked_until_allowed_as_advised(
    blocks, project, call, source
):
    before = snapshot(project)
    [message] = blocks(source)
    assert message.startswith(f"{call}(")
    assert snapshot(project) == before
    assert blocks(source, **advised(message)) == []


def test_a_caught_block_is_recorded(blocks):
    assert blocks("try: open('é \"x\"', 'w')\nexcept OSError: pass", checking=False) == [
        "open('é \"x\"') would write to a path outside the run's temporary folder. To allow it, "
        'add "é \\"x\\"" to allow.write under [tool.edgewise] in pyproject.toml.'
    ]


def test_harmless_file_work_passes(blocks, project):
    before = snapshot(project)
    source = """
        import module, sqlite3
        assert open('data/kept.txt').read() == 'kept'
        open(os.devnull, 'w').write('x')
        os.makedirs('data/empty', exist_ok=True)
        pathlib.Path('absent').unlink(missing_ok=True)
        memory = sqlite3.connect(':memory:')
        memory.executescript(f"create table t (n); vacuum; attach '{scratch}/other.db' as other")
        sqlite3.connect('file:data/kept.txt?mode=ro', uri=True)
        sqlite3.connect(scratch + '/own.db').execute('create table t (n)')
        with tempfile.TemporaryDirectory() as folder:
            os.makedirs(folder + '/data/empty')
            shutil.copy2('data/kept.txt', folder + '/data')
            os.symlink(os.path.abspath('data'), folder + '/link')
            os.open('new', os.O_CREAT | os.O_WRONLY, dir_fd=os.open(folder, 0))
        assert not os.path.exists(folder)
        with tempfile.NamedTemporaryFile() as named, tempfile.TemporaryFile() as unnamed:
            unnamed.truncate(3)
            os.fchmod(unnamed.fileno(), 0o600)
        os.remove(scratch + '/to_file')
        os.chdir(scratch)
        open('relative', 'w')
    """
    assert blocks(source) == []
    assert snapshot(project) == before


@pytest.mark.parametrize(
    "source",
    [
        "import shelve; shelve.open('shelf')",
        "import zipfile; zipfile.ZipFile('new.zip', 'w')",
        "tempfile.NamedTemporaryFile(dir='.')",
        "shutil.move('data/kept.txt', scratch)",
        "shutil.make_archive('all', 'tar', 'data')",
        "open(os.environ['XDG_CACHE_HOME'] + '/chosen by the check', 'w')",
    ],
)
def test_a_change_that_a_library_makes_in_several_steps_is_blocked(blocks, project, source):
    before = snapshot(project)
    assert blocks(source)
    assert snapshot(project) == before


LIBRARY = """
import os, pathlib, subprocess, tempfile
cache = pathlib.Path(os.environ["XDG_CACHE_HOME"], "library")
cache.mkdir(parents=True)
(cache / "draft").write_text("tables")
(cache / "draft").replace(cache / "tables")
tempfile.NamedTemporaryFile().write(b"probe")
tool = subprocess.check_output(["echo", "1.0"])
"""


def test_an_installed_package_may_fill_its_cache_and_find_its_tools_at_import(blocks, tmp_path):
    packages = tmp_path / "site-packages"
    packages.mkdir()
    (packages / "library.py").write_text(LIBRARY)
    assert blocks(f"sys.path.append({str(packages)!r}); import library") == []
    assert (tmp_path / "cache/library/tables").read_text() == "tables"


def test_the_projects_own_module_may_fill_a_cache_but_not_start_a_program(blocks, project):
    (project / "library.py").write_text(LIBRARY)
    assert [advised(message) for message in blocks("import library")] == [{"run": ["echo"]}]


def test_locks_shared_values_and_thread_pools_are_not_processes(blocks):
    source = """
        import multiprocessing, multiprocessing.pool
        lock = multiprocessing.get_context('spawn').Lock()
        with lock, multiprocessing.pool.ThreadPool(2) as pool:
            assert pool.map(abs, [multiprocessing.Value('i', -3).value]) == [3]
    """
    assert blocks(source) == []


def test_a_server_that_set_up_forks_is_the_tests_own(blocks):
    source = """
        ours, theirs = socket.socketpair()
        if not os.fork():
            server = socket.create_server(('127.0.0.1', 0))
            theirs.send(str(server.getsockname()[1]).encode())
            server.settimeout(20)
            server.accept()[0].send(b'hi')
            os._exit(0)
        guard.checking = True
        assert socket.create_connection(('127.0.0.1', int(ours.recv(9)))).recv(2) == b'hi'
    """
    assert blocks(source, checking=False) == []


def test_lifting_is_for_one_thread_and_one_block(blocks, project):
    source = """
        import threading
        with guard.lifted():
            open('ours', 'w')
            thread = threading.Thread(target=lambda: open('theirs', 'w'))
            thread.start()
            thread.join()
        open('later', 'w')
    """
    assert [advised(message)["write"] for message in blocks(source)] == [["theirs"], ["later"]]
    assert (project / "ours").exists()


def in_process(method):
    return (
        f"import multiprocessing; p = multiprocessing.get_context('{method}')"
        ".Process(target=os.mkdir, args=(scratch + '/ran',)); p.start(); p.join()"
    )


@pytest.mark.parametrize(
    ("source", "checking"),
    [
        ("subprocess.run(['touch', scratch + '/ran'])", True),
        ("subprocess.run(['touch', scratch + '/ran'])", False),
        ("subprocess.run(f'touch {scratch}/ran', shell=True)", True),
        ("os.system(f'echo > {scratch}/ran')", False),
        ("os.waitpid(os.posix_spawnp('touch', ['touch', scratch + '/ran'], os.environ), 0)", True),
        ("os.execv('/bin/sh', ['sh', '-c', f'touch {scratch}/ran; echo []'])", True),
        ("os.popen(f'touch {scratch}/ran').read()", True),
        (
            "import asyncio\nasync def start():\n"
            "    await (await asyncio.create_subprocess_exec('touch', scratch + '/ran')).wait()\n"
            "asyncio.run(start())",
            True,
        ),
        (in_process("fork"), True),
        (in_process("spawn"), True),
    ],
)
def test_a_process_is_blocked_until_allowed_as_advised(blocks, tmp_path, source, checking):
    [message] = blocks(source, checking)
    assert not (tmp_path / "scratch" / "ran").exists()
    assert blocks(source, checking, **advised(message)) == []
    assert (tmp_path / "scratch" / "ran").exists()


def test_allowing_a_program_does_not_allow_a_shell_line_that_starts_with_it(blocks):
    [message] = blocks("os.system('true; touch new')", run=["true"])
    assert advised(message) == {"run": ["sh"]}


def test_set_up_may_fork_and_the_fork_stays_guarded(blocks, project):
    source = """
        import multiprocessing
        child = multiprocessing.get_context('fork').Process(target=open, args=('new', 'w'))
        child.start()
        child.join()
        assert child.exitcode == 1
    """
    assert blocks(source, checking=False) == []
    assert not (project / "new").exists()


def test_the_standard_library_may_describe_the_machine(blocks):
    source = """
        import ctypes.util, platform, uuid
        platform.processor(), platform.architecture(), uuid.getnode()
        assert ctypes.util.find_library('c')
    """
    assert blocks(source) == []


def test_signals_reach_only_the_processes_that_the_test_started(blocks):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        source = f"""
            child = subprocess.Popen(['cat'], stdin=subprocess.PIPE)
            child.terminate()
            assert child.wait() == -15
            os.kill({bystander.pid}, 0)
            os.kill({bystander.pid}, 15)
        """
        [message] = blocks(source, run=["cat"])
        assert message.startswith(f"os.kill({bystander.pid}, 15)")
    assert bystander.returncode == 0


@pytest.mark.parametrize(
    "source",
    [
        "socket.create_connection(('127.0.0.1', PORT))",
        "socket.socket().connect_ex(('localhost', PORT))",
        "import _socket; _socket.socket().connect(('127.0.0.1', PORT))",
        "import asyncio; asyncio.run(asyncio.open_connection('127.0.0.1', PORT))",
    ],
)
def test_a_connection_is_blocked_until_allowed_as_advised(blocks, listener, source):
    source = source.replace("PORT", str(listener.getsockname()[1]))
    [message] = blocks(source)
    with pytest.raises(BlockingIOError):
        listener.accept()
    assert blocks(source, **advised(message)) == []
    listener.accept()[0].close()


def test_datagrams_and_unix_sockets_of_others_are_blocked(blocks, project, monkeypatch):
    monkeypatch.chdir(project)
    with socket.socket(type=socket.SOCK_DGRAM) as udp, socket.socket(socket.AF_UNIX) as unix:
        udp.bind(("127.0.0.1", 0))
        unix.bind("service")
        unix.listen()
        for source in [
            f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})",
            f"socket.socket(type=socket.SOCK_DGRAM).sendmsg([b'x'], [], 0, {udp.getsockname()})",
            "socket.socket(socket.AF_UNIX).connect('service')",
        ]:
            [message] = blocks(source)
            assert blocks(source, **advised(message)) == []


@pytest.mark.parametrize("event", ["getaddrinfo", "gethostbyname", "gethostbyaddr"])
def test_looking_up_another_host_is_blocked(blocks, event):
    # Raising only the event keeps a broken guard from asking a real resolver.
    source = f"sys.audit('socket.{event}', 'db.invalid')"
    [message] = blocks(source)
    assert advised(message) == {"connect": ["db.invalid"]}
    assert blocks(source, connect=["db.invalid:5432"]) == []


def test_the_tests_own_servers_and_asyncio_work(blocks):
    source = """
        import asyncio, http.client, http.server, threading
        server = http.server.HTTPServer(('127.0.0.1', 0), http.server.SimpleHTTPRequestHandler)
        threading.Thread(target=server.handle_request).start()
        client = http.client.HTTPConnection('127.0.0.1', server.server_port)
        client.request('GET', '/data/kept.txt')
        assert client.getresponse().read() == b'kept'

        async def greet():
            server = await asyncio.start_server(lambda _, out: out.write(b'hi'), '127.0.0.1', 0)
            reader, _ = await asyncio.open_connection(*server.sockets[0].getsockname())
            return await reader.readexactly(2)
        assert asyncio.run(greet()) == b'hi'

        echo, caller = (socket.socket(type=socket.SOCK_DGRAM) for _ in range(2))
        echo.bind(('127.0.0.1', 0))
        caller.sendto(b'x', echo.getsockname())
        echo.sendto(*echo.recvfrom(1))
        assert caller.recv(1) == b'x'

        os.chdir(scratch)
        unix = socket.socket(socket.AF_UNIX)
        unix.bind('own')
        unix.listen()
        socket.socket(socket.AF_UNIX).connect('own')
    """
    assert blocks(source) == []
