"""Each run as counts and comparisons need it: a schema in memory, which all connections to a database see."""

from collections.abc import Iterable

from survey.analysis.platforms import clean_name
from survey.store.database import Database, script
from survey.store.rows import rows_query
from survey.store.snapshots import database_of
from survey.trends.kinds import Kind


def outline_of(run: str) -> str:
    return f"memory.outline_of_{database_of(run)}"


def outline(db: Database, run: str, *kinds: Kind) -> None:
    """Make what it lacks of `sites`, `documents`, and each kind's occurrences, `_held` and `_names`."""
    schema, snapshot, made = outline_of(run), database_of(run), _tables(db)
    if (schema, "sites") not in made:
        _name_programs(db, snapshot)
        [(version,)] = db.execute(f"SELECT format_version FROM {snapshot}.runs").fetchall()
        db.execute(
            script(__package__, "outline.sql", outline=schema, snapshot=snapshot, format_version=version)
        )
    for kind in (kind for kind in kinds if (schema, kind) not in made):
        found, names = script(__package__, f"subjects/{kind}.sql", snapshot=snapshot).split(";")
        held = f"SELECT s, subject, count(*) AS documents FROM {schema}.{kind} GROUP BY ALL"
        for table, query in {kind: found, f"{kind}_held": held, f"{kind}_names": names}.items():
            db.execute(f"CREATE TABLE {schema}.{table} AS {query}")


def keep_only(db: Database, runs: Iterable[str]) -> None:
    for schema in {schema for schema, _ in _tables(db)}.difference(map(outline_of, runs)):
        db.execute(f"DROP SCHEMA {schema} CASCADE")


def _tables(db: Database) -> list[tuple[str, str]]:
    return db.execute("""
        SELECT 'memory.' || schema_name, table_name FROM duckdb_tables() WHERE schema_name ^@ 'outline_of_'
    """).fetchall()


def _name_programs(db: Database, snapshot: str) -> None:
    generators = db.execute(f"SELECT DISTINCT generator FROM {snapshot}.documents").fetchall()
    programs = rows_query([(text, clean_name(text)) for (text,) in generators], "generator", "software")
    db.execute(f"CREATE OR REPLACE TEMP TABLE programs AS {programs}")
