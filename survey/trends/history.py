"""Keeps `history.duckdb` up to date with the snapshots, deriving only the runs that need it."""

import shutil
from pathlib import Path

import duckdb
import msgspec

from survey.catalog import Catalog, load_catalog
from survey.errors import SurveyError
from survey.settings import COVERAGE_SETTINGS
from survey.store.database import WRITE_ERRORS, Database, bounded, connect, literal, script, writing
from survey.store.folder import DataFolder, replacing
from survey.store.snapshots import attach_all, database_of, open_runs
from survey.trends import HISTORY, HISTORY_TABLES
from survey.trends.comparison import VOCABULARIES, comparison
from survey.trends.fingerprints import run_fingerprints


def is_current(folder: DataFolder) -> bool:
    """Whether the history can be opened, and is what `derive` would make now."""
    return _fingerprints_in(folder) == run_fingerprints(folder, load_catalog(folder))


def derive(folder: DataFolder) -> None:
    """Bring the history up to date. The caller holds `folder.locked()`."""
    catalog = load_catalog(folder)
    wanted = run_fingerprints(folder, catalog)
    held = _fingerprints_in(folder)
    if held == wanted:
        return
    kept = [run for run in wanted if held and held.get(run) == wanted[run]]
    with replacing(folder.history) as draft:
        if kept:
            shutil.copyfile(folder.history, draft)
        with connect(**bounded(folder.root / ".spill", *map(folder.snapshot, wanted))) as db:
            attach_all(db, folder, list(wanted))
            try:
                with writing(db, draft, "history"):
                    db.execute(script(__package__, "macros.sql"))
                    if kept:
                        _forget_after(db, kept[-1])
                    else:
                        db.execute(HISTORY.creation_script())
                    for run in list(wanted)[len(kept) :]:
                        db.begin()  # one commit a run spares a score of waits for the disk
                        _add_run(db, folder, run, wanted[run], catalog)
                        db.commit()
            except WRITE_ERRORS as error:
                raise SurveyError(
                    f"{folder.history} was not derived: {error}\n"
                    "No run is lost: `nssurvey report` tries again."
                ) from error
        # A client that had the old file open may have left a log, which must not be replayed on the new one.
        Path(f"{folder.history}.wal").unlink(missing_ok=True)


def _fingerprints_in(folder: DataFolder) -> dict[str, str] | None:
    """None when the file is absent, damaged, or locked by someone's client: it is then made anew."""
    if not folder.history.exists():
        return None
    try:
        with open_runs(folder, [], folder.history) as db:
            return dict(db.execute("SELECT run, fingerprint FROM history.totals").fetchall())
    except duckdb.Error:
        return None


def _forget_after(db: Database, run: str) -> None:
    for table in HISTORY_TABLES:
        db.execute(f"DELETE FROM {table} WHERE {'first_run' if table == 'vocabularies' else 'run'} > '{run}'")


def _add_run(db: Database, folder: DataFolder, run: str, key: str, catalog: Catalog) -> None:
    values = {"run": literal(run), "fingerprint": literal(key), "coverage_settings": list(COVERAGE_SETTINGS)}
    [(preceding,)] = db.execute(f"SELECT coalesce(max(run), '{run}') FROM totals").fetchall()
    values |= {"snapshot": database_of(run), "preceding": database_of(preceding)}
    try:
        _name_namespaces(db, run, catalog)
        db.execute(script(__package__, "measure.sql", **values))
    except (duckdb.IOException, duckdb.BinderException) as error:
        raise SurveyError(f"{folder.snapshot(run)} could not be counted: {error}") from error
    [(previous, comparable, yearly)] = db.execute(
        f"SELECT previous_run, comparable, yearly_run FROM totals WHERE run = '{run}'"
    ).fetchall()
    if previous:
        _record(db, comparison(previous, run, VOCABULARIES, comparable=comparable), "")
    if yearly:
        _record(db, comparison(yearly, run, VOCABULARIES, comparable=True), "yearly_")


def _record(db: Database, query: str, prefix: str) -> None:
    db.execute(f"""
        CREATE OR REPLACE TEMP TABLE compared AS SELECT * RENAME (subject AS vocabulary) FROM ({query});
        INSERT INTO {prefix}changes BY NAME SELECT * EXCLUDE (movements) FROM compared ORDER BY vocabulary;
        INSERT INTO {prefix}movements BY NAME
        SELECT run, previous_run, vocabulary, unnest(movements, max_depth := 2) FROM compared ORDER BY ALL
    """)


def _name_namespaces(db: Database, run: str, catalog: Catalog) -> None:
    """Add the run's new namespaces to `vocabularies`."""
    db.execute(f"""
        CREATE OR REPLACE TEMP TABLE unmet AS
        (SELECT DISTINCT namespace FROM {database_of(run)}.observations
         UNION SELECT namespace FROM {database_of(run)}.resources)
        EXCEPT SELECT namespace FROM vocabularies
    """)
    known = [
        (namespace, entry.uri, entry.name, entry.topic)
        for (namespace,) in db.execute("FROM unmet").fetchall()
        if (entry := catalog.find(namespace))
    ]
    entries = literal(msgspec.json.encode(known).decode())
    db.execute(f"""
        INSERT INTO vocabularies (namespace, vocabulary, name, topic, first_run)
        SELECT namespace, coalesce(e[2], namespace), coalesce(e[3], namespace), e[4], '{run}'
        FROM unmet LEFT JOIN unnest({entries}::JSON::VARCHAR[][]) entries(e) ON e[1] = namespace
        ORDER BY namespace
    """)
