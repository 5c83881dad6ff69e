"""The SQLite file under a store: its formats, its transactions and its bound on size."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from edgewise.errors import UserError

MOST_BYTES = 64 << 20
LOCK_SECONDS = 10.0
_MIGRATIONS = (
    """
    CREATE TABLE witnesses
        (id TEXT PRIMARY KEY, property TEXT NOT NULL, kind TEXT NOT NULL, record TEXT NOT NULL);
    CREATE INDEX witnesses_by_property ON witnesses (property);
    CREATE TABLE campaigns (property TEXT PRIMARY KEY,
        report TEXT NOT NULL, decisions TEXT NOT NULL, seeds TEXT NOT NULL)
    """,
    """
    CREATE TABLE reports (property TEXT PRIMARY KEY, report TEXT NOT NULL, decisions TEXT NOT NULL);
    CREATE TABLE searches (property TEXT PRIMARY KEY, record TEXT NOT NULL);
    CREATE TABLE answers (property TEXT PRIMARY KEY, record TEXT NOT NULL);
    CREATE TABLE findings (property TEXT NOT NULL, version TEXT NOT NULL, record TEXT NOT NULL,
        PRIMARY KEY (property, version));
    INSERT INTO reports SELECT property, report, decisions FROM campaigns ORDER BY rowid;
    INSERT INTO searches SELECT property, '{"campaigns":1,"seeds":' || seeds || '}'
        FROM campaigns ORDER BY rowid;
    DROP TABLE campaigns
    """,
)
"""Each leads from one format to the next. A released one never changes."""
FORMAT = len(_MIGRATIONS)
_CHEAPEST_LOSS_FIRST = (
    ("reports", "1"),
    ("findings", "1"),
    ("answers", "1"),
    ("witnesses", "kind = 'edge'"),
    ("searches", "1"),
    ("witnesses", "kind = 'refutation'"),
    ("witnesses", "kind = 'counterexample'"),
)
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")


class Unusable(UserError):
    """The file is damaged or too new. Writing to it could only make things worse."""


class Database:
    """Several processes may use one file at once. A kill rolls the open transaction back."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._errors():
            self._connection = sqlite3.connect(
                path, timeout=LOCK_SECONDS, check_same_thread=False, isolation_level=None
            )
        try:
            self._migrate()
        except UserError:
            self.close()
            raise

    def _migrate(self) -> None:
        if self._format() < FORMAT:
            with self.transaction():
                # Asked again, since another process may have held the lock to do the same.
                for migration in _MIGRATIONS[self._format() :]:
                    for statement in migration.split(";"):
                        self.execute(statement)
                self.execute(f"PRAGMA user_version = {FORMAT}")

    def _format(self) -> int:
        found = self._number("user_version")
        if found > FORMAT:
            raise Unusable(f"{self.path} was written by a newer Edgewise. Upgrade to read it.")
        return found

    def column(self, query: str, *parameters: str | int) -> list[str]:
        with self._errors():
            return [value for (value,) in self._connection.execute(query, parameters)]

    def execute(self, statement: str, *parameters: str | int) -> int:
        """Returns how many rows it changed."""
        with self._errors():
            return self._connection.execute(statement, parameters).rowcount

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        """One inside another is part of it."""
        if self._connection.in_transaction:
            yield
            return
        with self._errors(), self._connection:
            self.execute("BEGIN IMMEDIATE")
            self._format()
            yield

    def trim(self) -> None:
        """Drop the oldest of what is cheapest to lose. The file reuses the room."""
        for table, wanted in _CHEAPEST_LOSS_FIRST:
            oldest = f"SELECT min(rowid) FROM {table} WHERE {wanted}"
            while self._used() > MOST_BYTES:
                if not self.execute(f"DELETE FROM {table} WHERE rowid = ({oldest})"):
                    break

    def _used(self) -> int:
        pages = self._number("page_count") - self._number("freelist_count")
        return pages * self._number("page_size")

    def _number(self, pragma: str) -> int:
        return int(self.column(f"PRAGMA {pragma}")[0])

    def damaged(self, reason: str) -> Unusable:
        return Unusable(
            f"Edgewise's results in {self.path} cannot be used: {reason}. The file is damaged, "
            "and is left as it is. Move it away to start afresh."
        )

    @contextlib.contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorname", "").startswith(_DAMAGE):
                raise self.damaged(str(error)) from error
            raise UserError(
                f"Edgewise's results in {self.path} cannot be used: {error}."
            ) from error

    def close(self) -> None:
        self._connection.close()
