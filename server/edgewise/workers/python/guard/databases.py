"""The standard library's databases, whose C code opens files without an audit event."""

import contextlib
import importlib
import sys
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

from edgewise.workers.python.guard.files import FileRules
from edgewise.workers.python.guard.gate import Blocked, Checks, intercept, plain_text

_SQLITE_OK, _SQLITE_DENY, _SQLITE_ATTACH = 0, 1, 24


class DatabaseRules:
    def __init__(self, files: FileRules) -> None:
        self._files = files

    def install(self) -> Checks:
        for name in ("_sqlite3", "_gdbm", "_dbm"):
            with contextlib.suppress(ImportError):
                importlib.import_module(name)
        for name in ("_sqlite3", "sqlite3.dbapi2", "sqlite3"):
            intercept(sys.modules.get(name), "connect", self._connect)
        for name in ("_gdbm", "_dbm", "dbm.gnu", "dbm.ndbm"):
            intercept(sys.modules.get(name), "open", self._open_dbm)
        return {"sqlite3.connect": partial(self._sqlite, "sqlite3.connect")}

    def _sqlite(self, call: str, database: Any) -> None:
        name = plain_text(database)
        if name.startswith("file:"):
            address = urlsplit(name)
            options = parse_qs(address.query)
            if options.get("mode") in (["ro"], ["memory"]) or options.get("immutable") == ["1"]:
                return
            name = unquote(address.path)
        if name not in ("", ":memory:"):
            self._files.open_database(call, database, name)

    def _connect(self, real: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
        connection = real(*arguments, **keywords)
        connection.set_authorizer(self._authorize)
        return connection

    def _authorize(self, action: int, name: str | None, *_: object) -> int:
        """`VACUUM INTO` attaches its file too. SQLite does not tell a name that is a parameter."""
        try:
            if action == _SQLITE_ATTACH and name is not None:
                self._sqlite("ATTACH", name)
        except Blocked:
            return _SQLITE_DENY
        return _SQLITE_OK

    def _open_dbm(self, real: Callable[..., Any], path: Any, flags: str = "r", *rest: Any) -> Any:
        if not flags.startswith("r"):
            self._files.open_database("dbm.open", path, plain_text(path))
        return real(path, flags, *rest)
