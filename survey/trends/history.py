"""Keeps `history.duckdb` up to date with the snapshots, deriving only the runs that need it."""

import shutil
from pathlib import Path
from typing import get_args

import duckdb

from survey.catalog import Catalog, load_catalog
from survey.errors import SurveyError
from survey.store.building import build_database
from survey.store.database import WRITE_ERRORS, Database, connect, literal, script, writing
from survey.store.folder import DataFolder
from survey.store.rows import rows_query
from survey.store.snapshots import attach_all, database_of, naming_damage, open_runs, union_of
from survey.trends import HISTORY, HISTORY_TABLES
from survey.trends.comparison import Comparer, Kind, pair_names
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

    def fill(draft: Path, scratch: Path, memory: str) -> None:
        if kept:
            shutil.copyfile(folder.history, draft)
        # By default each run's commit would be a checkpoint, which compresses the end of every table again.
        with connect(checkpoint_threshold="256MB", memory_limit=memory, temp_directory=str(scratch)) as db:
            attach_all(db, folder, list(wanted))
            with writing(db, draft, "history"):
                if kept:
                    _forget_after(db, kept[-1])
                else:
                    db.execute(HISTORY.creation_script())
                _add_runs(db, folder, wanted, len(kept), catalog)
        # A client that had the old file open may have left a log, which must not be replayed on the new one.
        Path(f"{folder.history}.wal").unlink(missing_ok=True)

    try:
        with naming_damage(folder):
            build_database(folder.history, fill)
    except WRITE_ERRORS as error:
        raise SurveyError(
            f"{folder.history} was not derived: {error}\nNo run is lost: `nssurvey report` tries again."
        ) from error


def _fingerprints_in(folder: DataFolder) -> dict[str, str] | None:
    """None when the file is absent, damaged, or locked by someone's client: it is then made anew."""
    if not folder.history.exists():
        return None
    try:
        with open_runs(folder, [], folder.history) as db:
            return dict(db.execute("SELECT run, fingerprint FROM history.totals").fetchall())
    except (duckdb.Error, SurveyError):
        return None


def _forget_after(db: Database, run: str) -> None:
    for table in HISTORY_TABLES:
        db.execute(f"DELETE FROM {table} WHERE {'first_run' if table == 'vocabularies' else 'run'} > '{run}'")


def _add_runs(db: Database, folder: DataFolder, keys: dict[str, str], kept: int, catalog: Catalog) -> None:
    if len(keys) == kept:
        return
    runs, comparer = list(keys), Comparer(db)
    listed = f"SELECT run, hash(site) AS s, status = 'measured' AS measured FROM ({union_of('sites', runs)})"
    db.execute(f"CREATE TEMP TABLE listings AS {listed}")
    for run in runs[kept:]:
        db.begin()  # one commit a run spares a score of waits for the disk
        try:
            _count(db, comparer, run, keys[run], catalog)
        except (duckdb.IOException, duckdb.BinderException) as error:
            raise SurveyError(f"{folder.snapshot(run)} could not be counted: {error}") from error
        _compare(db, comparer, run)
        db.commit()


def _count(db: Database, comparer: Comparer, run: str, key: str, catalog: Catalog) -> None:
    _name_namespaces(db, run, catalog)
    comparer.outline(run, *get_args(Kind))
    values = {"run": literal(run), "snapshot": database_of(run), "fingerprint": literal(key)}
    for step in ("measure.sql", "usage.sql", "baselines.sql"):
        db.execute(script(__package__, step, method=literal(comparer.method(run).as_json()), **values))


def _compare(db: Database, comparer: Comparer, run: str) -> None:
    query = f"SELECT previous_run, yearly_run, first_run FROM totals WHERE run = '{run}'"
    [(baseline, yearly, first)] = db.execute(query).fetchall()
    if not baseline:
        return
    for kind in ("term", "feature", "family"):
        _record(db, comparer.compare(baseline, run, kind), f"{kind}_")
    periods = {"": baseline, "yearly_": yearly, "long_": first}
    for earlier in filter(None, dict.fromkeys(periods.values())):
        prefixes = [prefix for prefix in periods if periods[prefix] == earlier]
        _record(db, comparer.compare(earlier, run, "vocabulary"), *prefixes)
        if earlier == baseline:
            db.execute(script(__package__, "left_out.sql", **pair_names(baseline, run)))
    comparer.keep_only({run, yearly, first})


def _record(db: Database, comparison: str, *prefixes: str) -> None:
    db.execute(f"CREATE OR REPLACE TEMP TABLE compared AS {comparison}")
    for prefix in prefixes:
        columns = ", ".join(name for name, _, _ in HISTORY.columns[f"{prefix}movements"])
        db.execute(f"""
            INSERT INTO {prefix}changes BY NAME SELECT * EXCLUDE (movements) FROM compared ORDER BY ALL;
            INSERT INTO {prefix}movements
            SELECT {columns} FROM (SELECT *, unnest(movements, max_depth := 2) FROM compared) ORDER BY ALL
        """)


def _name_namespaces(db: Database, run: str, catalog: Catalog) -> None:
    """Add the run's new namespaces to `vocabularies`."""
    db.execute(f"""
        CREATE OR REPLACE TEMP TABLE unmet AS
        (SELECT DISTINCT namespace FROM {database_of(run)}.observations
         UNION SELECT namespace FROM {database_of(run)}.terms
         UNION SELECT namespace FROM {database_of(run)}.resources)
        EXCEPT SELECT namespace FROM vocabularies
    """)
    known = [
        (namespace, entry.uri, entry.name, entry.topic, entry.family or None)
        for (namespace,) in db.execute("FROM unmet").fetchall()
        if (entry := catalog.find(namespace))
    ]
    entries = rows_query(known, "namespace", "uri", "name", "topic", "family")
    db.execute(f"""
        INSERT INTO vocabularies
        SELECT namespace, coalesce(uri, namespace), coalesce(name, namespace), topic, '{run}', family
        FROM unmet LEFT JOIN ({entries}) USING (namespace) ORDER BY namespace
    """)
