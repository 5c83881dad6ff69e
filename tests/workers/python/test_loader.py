"""A loader takes over its process's imports, so each one here runs in a process of its own."""

import json
import subprocess
import sys
import textwrap

import pytest

SIGN = "def sign(n):\n    return 'é' if n < 0 else '+'\n"

SCRIPT = """
import json, sys
from edgewise.workers.python import probes
from edgewise.workers.python.loader import Loader
sys.path.insert(0, {root!r})
{before}
loader = Loader({root!r}, {cover!r}, {buffers!r}, {cache!r}, {build!r}, globals().get("rewrite"))
loader.install()
result = None
{code}
edges = {{e["id"]: e for site in loader.functions.values() for e in site["edges"]}}
print(json.dumps(dict(
    result=result, sources=loader.sources, unsupported=loader.unsupported,
    taken=[edges[probe] for probe in probes.hits if probe in edges],
)))
"""


class Sandbox:
    def __init__(self, folder):
        self.root = folder / "my project"
        self.cache = folder / "cache"

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def run(self, code, *, before="", cover=(), buffers=None, build="probe", root=None):
        script = SCRIPT.format(
            root=str(root or self.root),
            cache=str(self.cache),
            before=textwrap.dedent(before),
            code=textwrap.dedent(code),
            cover=list(cover),
            buffers=buffers or {},
            build=build,
        )
        done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout.splitlines()[-1])


@pytest.fixture
def box(tmp_path):
    box = Sandbox(tmp_path)
    box.write("m.py", SIGN)
    return box


CALL = "import m; result = m.sign(-1)"


def taken(answer):
    return [(edge["path"], edge["text"], edge["outcome"]) for edge in answer["taken"]]


def test_an_import_is_probed_and_writes_nothing_into_the_project(box):
    answer = box.run(CALL)
    assert (answer["result"], taken(answer)) == ("é", [("m.py", "n < 0", "true")])
    assert [path.name for path in box.root.iterdir()] == ["m.py"]


@pytest.mark.parametrize(
    "content",
    [
        SIGN.replace("\n", "\r\n").encode(),
        SIGN.replace("\n", "\r").encode(),
        SIGN.encode("utf-8-sig"),
    ],
    ids=["CRLF", "CR", "BOM"],
)
def test_line_endings_and_a_bom_change_nothing(box, content):
    clean = box.run(CALL)
    box.write("m.py", content)
    box.cache = box.cache / "empty"
    assert box.run(CALL) == clean
    box.cache = box.cache / "empty"
    assert box.run(CALL, buffers={"m.py": content.decode()}) == clean


def test_a_coding_line_is_honoured_on_disk_and_harmless_in_a_buffer(box):
    text = "# coding: latin-1\n" + SIGN
    box.write("m.py", text.encode("latin-1"))
    answer = box.run(CALL)
    assert (answer["result"], answer["taken"][0]["column"]) == ("é", 19)
    box.cache = box.cache / "empty"
    assert box.run(CALL, buffers={"m.py": text}) == answer


@pytest.mark.parametrize("build", ["probe", "trace", "plain"])
def test_a_buffer_replaces_the_file(box, build):
    box.run(CALL, build=build)
    edited = "\ndef sign(n):\n    return 'edited'\n"
    code = "import inspect, m; result = [m.sign(0), inspect.getsource(m.sign)]"
    answer = box.run(code, buffers={str(box.root / "m.py"): edited}, build=build)
    assert answer["result"] == ["edited", edited[1:]]


COUNT_REWRITES = """
    rewritten = []
    def rewrite(tree, path):
        rewritten.append(path)
        return tree
"""


def test_the_cache_serves_until_the_source_changes_or_it_is_damaged(box):
    def load(build="trace"):
        code = f"{CALL}; result = [len(rewritten), loader.constants(probes.hits[0])]"
        return box.run(code, before=COUNT_REWRITES, build=build)

    first, second = load(), load()
    assert (first["result"][0], second["result"][0]) == (1, 0)
    assert (first["taken"], first["result"][1]) == (second["taken"], second["result"][1])
    assert load("probe") == first
    for file in box.cache.iterdir():
        file.write_bytes(file.read_bytes()[:50])
    assert load() == first
    box.write("m.py", SIGN.replace("<", ">"))
    assert taken(load()) == [("m.py", "n > 0", "false")]


def test_the_plain_build_has_no_probes_and_no_cache(box):
    answer = box.run(f"{CALL}; result = len(rewritten)", before=COUNT_REWRITES, build="plain")
    assert (answer["result"], answer["taken"], list(answer["sources"])) == (1, [], ["m.py"])
    assert not box.cache.exists()


def test_environments_are_left_out_unless_covered(box):
    folders = ["env/lib", "conda/lib", "x/site-packages", "node_modules/x"]
    for number, folder in enumerate(folders):
        box.write(f"{folder}/lib{number}.py", SIGN)
    box.write("env/pyvenv.cfg", "")
    box.write("conda/conda-meta/history", "")
    before = f"sys.path += {[str(box.root / folder) for folder in folders]}"
    code = "import lib0, lib1, lib2, lib3, m; result = loader.under_test(lib0.__file__)"
    answer = box.run(code, before=before)
    assert (list(answer["sources"]), answer["result"]) == (["m.py"], False)
    answer = box.run(code, before=before, cover=["lib0", "lib"])
    assert (list(answer["sources"]), answer["result"]) == (["env/lib/lib0.py", "m.py"], True)


def test_a_covered_module_that_was_imported_earlier_is_loaded_again(box):
    code = "from packaging import version; version.Version('1.0a1')"
    answer = box.run(code, before="import packaging.version", cover=["packaging.version"])
    [path] = answer["sources"]
    assert (box.root / path).resolve().match("packaging/version.py")
    assert answer["taken"]


def test_the_worker_and_the_framework_are_never_probed(box):
    code = "import pytest, hypothesis, edgewise.choices, edgewise.workers.python.adapter"
    cover = ["pytest", "_pytest", "pluggy", "hypothesis", "edgewise"]
    assert box.run(code, cover=cover)["sources"] == {}


def test_links_to_the_root_and_out_of_it(box, tmp_path):
    link = tmp_path / "link"
    link.symlink_to(box.root)
    expected = box.run(CALL)
    assert box.run(CALL, root=link) == expected
    assert box.run(CALL, root=link, before=f"sys.path[0] = {str(box.root)!r}") == expected
    assert box.run(CALL, before=f"sys.path[0] = {str(link)!r}") == expected
    (box.root / "m.py").rename(tmp_path / "outside.py")
    (box.root / "m.py").symlink_to(tmp_path / "outside.py")
    assert box.run(CALL) == expected


@pytest.mark.parametrize("mode", ["prepend", "importlib"])
def test_pytest_imports_through_the_loader(box, mode):
    box.write("conftest.py", "def pytest_configure(config): return None if config else 0")
    box.write("test_m.py", "import m\ndef test(): m.sign(1 if m else 2)")
    options = ["--assert=plain", f"--import-mode={mode}", "-pno:cacheprovider", str(box.root)]
    answer = box.run(f"import pytest; result = pytest.main({options})")
    assert answer["result"] == 0
    assert [edge["path"] for edge in answer["taken"]] == ["conftest.py", "test_m.py", "m.py"]


def test_hypothesis_can_still_read_the_lambdas_in_a_strategy(box):
    box.write(
        "s.py",
        "from hypothesis import strategies\n"
        "digits = strategies.integers().filter(lambda n: n >= 0 and n <= 9)\n"
        "positive = strategies.integers().map(lambda n: n or 1)\n",
    )
    answer = box.run("import s; result = [repr(s.digits.wrapped_strategy), repr(s.positive)]")
    assert answer["result"] == ["integers(0, 9)", "integers().map(lambda n: n or 1)"]


def test_a_long_chain_of_elif_is_probed(box):
    arms = "".join(f"    elif n == {n}: return {n}\n" for n in range(1, 400))
    box.write("m.py", f"def sign(n):\n    if n == 0: return 0\n{arms}")
    answer = box.run(CALL)
    assert (len(answer["taken"]), answer["unsupported"]) == (400, {})


def test_a_file_that_cannot_be_rewritten_is_loaded_plain(box):
    answer = box.run(CALL, before="def rewrite(tree, path): raise RecursionError('too deep')")
    assert (answer["result"], answer["taken"]) == ("é", [])
    assert answer["unsupported"] == {
        "m.py": "it could not be instrumented (RecursionError: too deep)"
    }


def test_an_import_hook_that_compiles_for_itself_keeps_its_effect(box):
    code = f"""
        from importlib.machinery import SourceFileLoader
        class Hook(SourceFileLoader):
            def source_to_code(self, data, path):
                return compile(data.replace(b"<", b">"), path, "exec")
        exec(Hook("m", {str(box.root / "m.py")!r}).get_code("m"))
        result = sign(-1)
    """
    answer = box.run(code)
    assert answer["result"] == "+"
    assert answer["unsupported"] == {"m.py": "the import hook Hook compiles it"}


@pytest.mark.parametrize("content", [b"x = 1\ndef f(:", b"x = 1\nreturn", b"x = 1\ny = '\xff'"])
def test_a_syntax_error_is_the_users_own(box, content):
    box.write("m.py", content)
    answer = box.run("""
        try: import m
        except SyntaxError as error: result = [error.filename, error.lineno, error.__context__]
    """)
    assert answer["result"] == [str(box.root / "m.py"), 2, None]
    assert answer["unsupported"] == {}


def test_warnings_and_future_flags_are_those_of_a_normal_import(box):
    box.write("m.py", "def f(n: int):\n    return n is 1 or '\\d'\n")
    code = """
        import warnings
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            import m
        result = [[(str(w.message), w.lineno) for w in caught], m.f.__annotations__["n"] is int]
    """
    probed = box.run(code)["result"]
    normal = box.run(code, root=box.cache, before=f"sys.path[0] = {str(box.root)!r}")
    assert normal["sources"] == {}
    assert probed == normal["result"]
    assert len(probed[0]) == 2
