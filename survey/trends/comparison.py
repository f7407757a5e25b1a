"""One comparison, of any two runs, for any kind of subject that a document can carry."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from typing import Literal

import msgspec

from survey.analysis.platforms import clean_name
from survey.settings import COVERAGE_SETTINGS
from survey.store.database import Database, literal, script
from survey.store.rows import rows_query
from survey.store.snapshots import database_of

Kind = Literal["vocabulary", "term", "feature", "family"]  # each has its queries in `subjects/`


@dataclass(frozen=True)
class Method:
    """How a run was made."""

    source: str
    analysis: int
    sampling: int | None
    coverage: dict[str, object]
    format: int

    def as_json(self) -> str:
        versions = {"method_version": self.analysis, "sampling_version": self.sampling}
        known = {name: value for name, value in (versions | self.coverage).items() if value is not None}
        return msgspec.json.encode({"source": self.source} | known).decode()

    def samples_like(self, other: "Method") -> bool:
        """Another crawler's way of choosing documents is never known."""
        return self.source != "import" and self.sampling is not None and self.as_json() == other.as_json()


class Comparer:
    """Keeps each run's outline between comparisons. `db` has the snapshots, `vocabularies` and `unlisted`."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._tables: dict[str, str] = {}  # the temporary ones, and the run of each
        self._pair: tuple[str, str] | None = None  # that `fates` is about
        self.method = cache(self._read_method)
        db.execute(script(__package__, "macros.sql"))

    def _read_method(self, run: str) -> Method:
        [(source, analysis, sampling, settings, format)] = self._db.execute(f"""
            SELECT source, method_version, sampling_version, settings, format_version
            FROM {database_of(run)}.runs
        """).fetchall()
        coverage = {name: msgspec.json.decode(settings).get(name) for name in COVERAGE_SETTINGS}
        return Method(source, analysis, sampling, coverage, format)

    def outline(self, run: str, *kinds: Kind) -> None:
        """Make the run's `_sites` and `_documents`, and each kind's occurrences, `_held` and `_names`."""
        snapshot = database_of(run)
        if f"{snapshot}_sites" not in self._tables:
            self._name_programs(snapshot)
            version = self.method(run).format
            self._db.execute(script(__package__, "outline.sql", snapshot=snapshot, format_version=version))
            self._tables |= {f"{snapshot}_sites": run, f"{snapshot}_documents": run}
        for kind in kinds:
            found, names = script(__package__, f"subjects/{kind}.sql", snapshot=snapshot).split(";")
            stem = f"{snapshot}_{kind}"
            held = f"SELECT s, subject, count(*) AS documents FROM {stem} GROUP BY ALL"
            for table, query in {stem: found, f"{stem}_held": held, f"{stem}_names": names}.items():
                if table not in self._tables:
                    self._db.execute(f"CREATE TEMP TABLE {table} AS {query}")
                    self._tables[table] = run

    def keep_only(self, runs: Collection[str | None]) -> None:
        for table in [table for table, run in self._tables.items() if run not in runs]:
            self._db.execute(f"DROP TABLE {table}")
            del self._tables[table]

    def compare(self, before: str, after: str, kind: Kind) -> str:
        """The query for the columns of `changes`, with `movements`. Run it before comparing others."""
        earlier, later = self.method(before), self.method(after)
        names = pair_names(before, after)
        for run in (before, after):
            self.outline(run, kind)
        if self._pair != (before, after):
            alike, archived = later.samples_like(earlier), later.source == "backfill"
            self._db.execute(script(__package__, "evidence.sql", alike=alike, archived=archived, **names))
            self._pair = before, after
        comparable = earlier.analysis == later.analysis
        return script(__package__, "comparison.sql", kind=kind, comparable=comparable, **names)

    def _name_programs(self, snapshot: str) -> None:
        generators = self._db.execute(f"SELECT DISTINCT generator FROM {snapshot}.documents").fetchall()
        programs = rows_query([(text, clean_name(text)) for (text,) in generators], "generator", "software")
        self._db.execute(f"CREATE OR REPLACE TEMP TABLE programs AS {programs}")


def pair_names(before: str, after: str) -> dict[str, str]:
    """What the scripts call two runs and their snapshots."""
    snapshots = {"before": database_of(before), "after": database_of(after)}
    return snapshots | {"previous_run": literal(before), "run": literal(after)}
