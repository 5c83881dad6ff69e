"""Import the code under test with probes in it, from unsaved buffers where there are any."""

from __future__ import annotations

import ast
import contextlib
import io
import linecache
import os
import sys
from collections.abc import Callable, Iterator
from importlib.machinery import SourceFileLoader
from importlib.util import decode_source
from pathlib import Path
from types import CodeType

from edgewise.digests import digest, source_digest
from edgewise.source_text import normalised
from edgewise.workers.python import probes
from edgewise.workers.python.code_cache import CodeCache
from edgewise.workers.python.code_under_test import CodeUnderTest
from edgewise.workers.python.edges import Tables, add_probes
from edgewise.workers.python.edges.sites import FunctionSite, Scalar

Rewrite = Callable[[ast.Module, str], ast.Module]
"""What a build does to the tree of the file at a path, after any probes."""

_EXTRA_FRAMES = 3000
_LONGEST_PROBED_SOURCE = 1_000_000


class Loader:
    def __init__(
        self,
        root: str,
        cover: list[str],
        buffers: dict[str, str],
        cache: str,
        build: str,
        rewrite: Rewrite | None = None,
    ) -> None:
        """The paths of `buffers` are absolute or relative to `root`."""
        self.cover = cover
        self.sources: dict[str, str] = {}
        """The digest of each loaded file of the code under test, by relative path."""
        self.unsupported: dict[str, str] = {}
        """The files that run without probes, by relative path, each with the reason."""
        self.functions: dict[int, FunctionSite] = {}
        """By entry probe."""
        self.owner: dict[int, int] = {}
        """For each probe, its function's entry probe."""
        self._texts: dict[str, str] = {}
        """As imported. The file may change, or a fixture may hide it."""
        self._tables: dict[int, Tables] = {}
        self._code = CodeUnderTest(root, cover)
        self._buffers = {
            os.path.realpath(os.path.join(root, path)): normalised(text)
            for path, text in buffers.items()
        }
        self._cache = CodeCache(cache, build)
        self._probed = build != "plain"
        self._rewrite = rewrite

    def install(self) -> None:
        """Serve every later import. All finders, pytest's too, end at the one patched method."""
        probes.install()
        original = SourceFileLoader.get_code

        def get_code(loader: SourceFileLoader, fullname: str) -> CodeType | None:
            path = loader.get_filename(fullname)
            if self._code.claims(fullname or loader.name, path):
                return self._load(loader, path)
            if self._buffer(path) is not None:
                return loader.source_to_code(self._read(path), path)
            return original(loader, fullname)

        SourceFileLoader.get_code = get_code  # type: ignore[method-assign,assignment]
        self._evict()

    def under_test(self, path: str) -> bool:
        return self._code.holds(path)

    def relative(self, path: str) -> str:
        return self._code.relative(path)

    def source(self, path: str) -> str:
        """The buffer or else the file, without a BOM and with `\\n` for each line ending."""
        if path in self._texts:
            return self._texts[path]
        buffer = self._buffer(path)
        return _decode(Path(path).read_bytes()) if buffer is None else buffer

    def has_loaded(self, path: str) -> bool:
        return path in self._texts

    def constants(self, entry: int) -> tuple[list[Scalar], list[Scalar]]:
        """The literals of a function, and those of its module."""
        tables = self._tables[entry]
        return tables["constants"][entry], tables["module_constants"]

    def _buffer(self, path: str) -> str | None:
        return self._buffers.get(os.path.realpath(path)) if self._buffers else None

    def _read(self, path: str) -> str | bytes:
        """What to compile. Tracebacks and `inspect` are shown the same text from now on."""
        buffer = self._buffer(path)
        if buffer is None:
            return Path(path).read_bytes()
        lines = io.StringIO(buffer.removesuffix("\n") + "\n").readlines()
        # Without a modification time, `linecache` never checks an entry against the disk.
        linecache.cache[path] = (len(buffer), None, lines, path)
        return buffer

    def _load(self, loader: SourceFileLoader, path: str) -> CodeType:
        relative = self.relative(path)
        data = self._read(path)
        try:
            text = self._texts[path] = data if isinstance(data, str) else _decode(data)
            self.sources[relative] = source_digest(text)
            if type(loader).source_to_code is not SourceFileLoader.source_to_code:
                reason = f"the import hook {type(loader).__name__} compiles it"
            elif self._probed and len(text) > _LONGEST_PROBED_SOURCE:
                reason = "it is over a million characters long"
            else:
                return self._rewritten(text, path, relative)
            data = data.encode() if isinstance(data, str) else data
        except Exception as error:
            reason = f"it could not be instrumented ({type(error).__name__}: {error})"
        # Outside the handler, so that a fault in the file is raised as any import raises it.
        code = loader.source_to_code(data, path)
        self.unsupported[relative] = reason
        return code

    def _rewritten(self, text: str, path: str, relative: str) -> CodeType:
        if not self._probed:
            with _room_to_recurse():
                return self._compile(ast.parse(text, path), path)
        name = digest(path, relative)
        built: tuple[CodeType, Tables] | None = self._cache.get(name, self.sources[relative])
        if built is None:
            with _room_to_recurse():
                tree = ast.parse(text, path)
                tables = add_probes(tree, text, relative)
                built = self._compile(tree, path), tables
            self._cache.put(name, self.sources[relative], built)
        code, tables = built
        self.functions.update(tables["functions"])
        self.owner.update(tables["owner"])
        self._tables.update(dict.fromkeys(tables["functions"], tables))
        return code

    def _compile(self, tree: ast.Module, path: str) -> CodeType:
        if self._rewrite:
            tree = self._rewrite(tree, path)
        return compile(tree, path, "exec", dont_inherit=True)

    def _evict(self) -> None:
        """Forget the code under test that is loaded already, as pytest loads `packaging`.

        Whole packages go, since a package that stayed would hand out its old submodules.
        """
        packages = set()
        for name, module in list(sys.modules.items()):
            file = getattr(module, "__dict__", {}).get("__file__")
            if (
                isinstance(file, str)
                and self._code.may_claim(name, file)
                and self._code.claims(name, file)
            ):
                packages.add(name.partition(".")[0])
        packages -= {"__main__", "edgewise"}
        for name in list(sys.modules):
            if name.partition(".")[0] in packages:
                del sys.modules[name]


def _decode(data: bytes) -> str:
    # Left to `decode_source`, a lone CR does not end a coding line, and a final one is lost.
    return decode_source(data.replace(b"\r\n", b"\n").replace(b"\r", b"\n"))


@contextlib.contextmanager
def _room_to_recurse() -> Iterator[None]:
    """A long `elif` chain is a deep tree, and an import may start deep in the stack."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + _EXTRA_FRAMES)
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
