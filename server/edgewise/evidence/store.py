"""The stored evidence of one project."""

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Self, TypeVar

from pydantic import BaseModel, ValidationError

from edgewise.campaign.report import DecisionTrace, Report, Witness
from edgewise.digests import digest
from edgewise.errors import UserError
from edgewise.evidence.database import Database
from edgewise.evidence.records import Findings, StoredAnswers, StoredSearch, StoredWitness
from edgewise.home import state_directory

MOST_VERSIONS = 4
MOST_EDGE_WITNESSES = 2000
"""Both for each property."""
Record = TypeVar("Record", bound=BaseModel)


class Store:
    def __init__(self, root: Path) -> None:
        self.path = state_directory() / f"{digest(str(root.resolve()))}.sqlite"
        self._database = Database(self.path)

    def witness(self, prefix: str) -> StoredWitness:
        query = "SELECT record FROM witnesses WHERE substr(id, 1, length(?1)) = ?1 LIMIT 2"
        records = self._records(StoredWitness, query, prefix)
        if len(records) != 1:
            problem = (
                "More than one witness has an ID that starts"
                if records
                else "No witness has the ID"
            )
            raise UserError(f"{problem} {prefix!r} in this project.")
        return records[0]

    def witnesses(self, property_id: str, kind: str, most: int = -1) -> list[StoredWitness]:
        """Newest first."""
        query = "SELECT record FROM witnesses WHERE property = ? AND kind = ? ORDER BY rowid DESC"
        return self._records(StoredWitness, f"{query} LIMIT ?", property_id, kind, most)

    def counterexamples(self, property_id: str, most: int = -1) -> list[Witness]:
        return [each.witness for each in self.witnesses(property_id, "counterexample", most)]

    def properties(self) -> list[str]:
        """Oldest campaign first."""
        return self._database.column("SELECT property FROM reports ORDER BY rowid")

    def report(self, property_id: str) -> Report | None:
        return self._one(Report, "report FROM reports", property_id)

    def decisions(self, property_id: str) -> DecisionTrace | None:
        return self._one(DecisionTrace, "decisions FROM reports", property_id)

    def search(self, property_id: str) -> StoredSearch:
        return self._one(StoredSearch, "record FROM searches", property_id) or StoredSearch()

    def answers(self, property_id: str) -> StoredAnswers:
        return self._one(StoredAnswers, "record FROM answers", property_id) or StoredAnswers()

    def findings(self, property_id: str, version: str) -> Findings | None:
        query = "SELECT record FROM findings WHERE property = ? AND version = ?"
        return next(iter(self._records(Findings, query, property_id, version)), None)

    @contextlib.contextmanager
    def saving(self) -> Iterator[None]:
        """All that is saved inside is saved, or none of it, and nobody else writes meanwhile."""
        with self._database.transaction():
            yield
            self._database.trim()

    def save_witnesses(self, records: Iterable[StoredWitness]) -> None:
        with self.saving():
            properties = set()
            for each in records:
                properties.add(each.property)
                self._put("witnesses", each.witness.id, each.property, each.witness.kind, each)
            for name in properties:
                self._keep_newest("witnesses", "kind = 'edge'", name, MOST_EDGE_WITNESSES)

    def drop_witness(self, witness_id: str) -> None:
        self._database.execute("DELETE FROM witnesses WHERE id = ?", witness_id)

    def save_report(self, report: Report, decisions: DecisionTrace) -> None:
        self._put("reports", report.property, report, decisions)

    def save_search(self, property_id: str, search: StoredSearch) -> None:
        self._put("searches", property_id, search)

    def save_answers(self, property_id: str, answers: StoredAnswers) -> None:
        self._put("answers", property_id, answers)

    def save_findings(self, property_id: str, version: str, findings: Findings) -> None:
        self._put("findings", property_id, version, findings)
        self._keep_newest("findings", "1", property_id, MOST_VERSIONS)

    def _put(self, table: str, *row: str | BaseModel) -> None:
        values = [each if isinstance(each, str) else each.model_dump_json() for each in row]
        places = ", ".join("?" * len(values))
        self._database.execute(f"INSERT OR REPLACE INTO {table} VALUES ({places})", *values)

    def _keep_newest(self, table: str, wanted: str, property_id: str, most: int) -> None:
        rows = f"SELECT rowid FROM {table} WHERE property = ? AND {wanted} ORDER BY rowid DESC"
        statement = f"DELETE FROM {table} WHERE rowid IN ({rows} LIMIT -1 OFFSET ?)"
        self._database.execute(statement, property_id, most)

    def _one(self, model: type[Record], source: str, property_id: str) -> Record | None:
        query = f"SELECT {source} WHERE property = ?"
        return next(iter(self._records(model, query, property_id)), None)

    def _records(self, model: type[Record], query: str, *parameters: str | int) -> list[Record]:
        try:
            return list(map(model.model_validate_json, self._database.column(query, *parameters)))
        except ValidationError as error:
            raise self._database.damaged("a record is not as Edgewise wrote it") from error

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
