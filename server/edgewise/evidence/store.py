"""Witnesses, seeds and the last results of one project, in SQLite outside the workspace."""

import contextlib
import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic import BaseModel, RootModel, ValidationError

from edgewise.campaign.report import DecisionTrace, Report, Witness
from edgewise.digests import digest
from edgewise.errors import UserError
from edgewise.home import state_directory
from edgewise.runtimes.protocol import Input

FORMAT = 1
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS witnesses
    (id TEXT PRIMARY KEY, property TEXT NOT NULL, kind TEXT NOT NULL, record TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS witnesses_by_property ON witnesses (property);
CREATE TABLE IF NOT EXISTS campaigns
    (property TEXT PRIMARY KEY, report TEXT NOT NULL, decisions TEXT NOT NULL, seeds TEXT NOT NULL);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_Seeds = RootModel[list[Input]]
Record = TypeVar("Record", bound=BaseModel)


class StoredWitness(BaseModel):
    property: str
    witness: Witness
    cover: list[str] = []
    sources: dict[str, str] = {}
    """The digests of the files whose positions it refers to."""
    watch: Any = None
    """For a refutation: what tells a worker to look for it."""


class Store:
    def __init__(self, root: Path) -> None:
        self.path = state_directory() / f"{digest(str(root.resolve()))}.sqlite"
        with self._errors():
            self._connection = sqlite3.connect(self.path, timeout=30, check_same_thread=False)
            (found,) = self._connection.execute("PRAGMA user_version").fetchone()
            if found > FORMAT:
                raise UserError(f"{self.path} was written by a newer Edgewise. Upgrade to read it.")
            if found < FORMAT:
                self._connection.executescript(_SCHEMA)

    def witness(self, prefix: str) -> StoredWitness:
        query = "SELECT record FROM witnesses WHERE substr(id, 1, length(?1)) = ?1 LIMIT 2"
        records = self._column(query, prefix)
        if len(records) != 1:
            problem = (
                "More than one witness has an ID that starts"
                if records
                else "No witness has the ID"
            )
            raise UserError(f"{problem} {prefix!r} in this project.")
        return self._parse(StoredWitness, records[0])

    def counterexamples(self, property_id: str) -> list[Witness]:
        """Newest first."""
        query = "SELECT record FROM witnesses WHERE property = ? AND kind = ? ORDER BY rowid DESC"
        records = self._column(query, property_id, "counterexample")
        return [self._parse(StoredWitness, record).witness for record in records]

    def properties(self) -> list[str]:
        """Oldest campaign first."""
        return self._column("SELECT property FROM campaigns ORDER BY rowid")

    def report(self, property_id: str) -> Report | None:
        found = self._column("SELECT report FROM campaigns WHERE property = ?", property_id)
        return self._parse(Report, found[0]) if found else None

    def decisions(self, property_id: str) -> DecisionTrace | None:
        found = self._column("SELECT decisions FROM campaigns WHERE property = ?", property_id)
        return self._parse(DecisionTrace, found[0]) if found else None

    def seeds(self, property_id: str) -> list[Input]:
        found = self._column("SELECT seeds FROM campaigns WHERE property = ?", property_id)
        return self._parse(_Seeds, found[0]).root if found else []

    def save_witnesses(self, witnesses: Iterable[StoredWitness]) -> None:
        rows = (
            (each.witness.id, each.property, each.witness.kind, each.model_dump_json())
            for each in witnesses
        )
        with self._errors(), self._connection:
            self._connection.executemany(
                "INSERT OR REPLACE INTO witnesses VALUES (?, ?, ?, ?)", rows
            )

    def save_campaign(self, report: Report, decisions: DecisionTrace, seeds: list[Input]) -> None:
        """Replaces the property's last campaign, and drops its edge witnesses."""
        row = report.property, report.model_dump_json(), decisions.model_dump_json()
        with self._errors(), self._connection:
            self._connection.execute(
                "INSERT OR REPLACE INTO campaigns VALUES (?, ?, ?, ?)",
                (*row, _Seeds(seeds).model_dump_json()),
            )
            if report.executions:
                self._connection.execute(
                    "DELETE FROM witnesses WHERE property = ? AND kind = 'edge'", (report.property,)
                )

    def _parse(self, model: type[Record], text: str) -> Record:
        try:
            return model.model_validate_json(text)
        except ValidationError as error:
            raise UserError(f"Edgewise's results in {self.path} hold a damaged record.") from error

    def _column(self, query: str, *parameters: str) -> list[str]:
        with self._errors():
            return [value for (value,) in self._connection.execute(query, parameters)]

    @contextlib.contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise UserError(
                f"Edgewise's results in {self.path} cannot be used: {error}."
            ) from error

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
