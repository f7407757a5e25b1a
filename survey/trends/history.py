"""Keeps `history.duckdb` up to date with the snapshots, deriving only the runs that need it."""

import shutil
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

import duckdb
import msgspec

from survey.catalog import Catalog, load_catalog
from survey.errors import SurveyError
from survey.settings import COVERAGE_SETTINGS
from survey.store.folder import DataFolder, replacing
from survey.store.snapshots import attach, attach_history, connect, literal, union_of
from survey.trends.fingerprints import run_fingerprints
from survey.trends.schema import HISTORY_TABLES, creation_script

_MEMORY_LIMIT = "1GB"  # DuckDB spills the rest to disk


def is_current(folder: DataFolder) -> bool:
    """Whether the history can be opened, and is what `derive` would make now."""
    return _fingerprints_in(folder.history) == run_fingerprints(folder, load_catalog(folder))


def derive(folder: DataFolder) -> None:
    """Bring the history up to date. The caller holds `folder.locked()`."""
    catalog = load_catalog(folder)
    wanted = run_fingerprints(folder, catalog)
    held = _fingerprints_in(folder.history)
    if held == wanted:
        return
    kept = [run for run in wanted if held and held.get(run) == wanted[run]]
    with replacing(folder.history) as draft:
        _log_of(draft).unlink(missing_ok=True)
        if kept:
            shutil.copyfile(folder.history, draft)
        with connect(memory_limit=_MEMORY_LIMIT, temp_directory=str(folder.root / ".spill")) as db:
            for run in wanted:
                attach(db, folder, run)
            try:
                # Only a version given here makes the file open in DuckDB 1.x too.
                db.execute(f"ATTACH {literal(draft)} AS history (STORAGE_VERSION 'v1.0.0'); USE history")
                db.execute(_script("macros.sql"))
                if kept:
                    _forget_after(db, kept[-1])
                else:
                    db.execute(creation_script())
                for run in list(wanted)[len(kept) :]:
                    db.begin()  # one commit a run spares a score of waits for the disk
                    _add_run(db, folder, run, wanted[run], catalog)
                    db.commit()
                db.execute("CHECKPOINT history; USE memory; DETACH history")
            except (duckdb.IOException, duckdb.FatalException, duckdb.TransactionException) as error:
                raise SurveyError(
                    f"{folder.history} was not derived: {error}\n"
                    "No run is lost: `nssurvey report` tries again."
                ) from error
        # A client that had the old file open may have left a log, which must not be replayed on the new one.
        _log_of(folder.history).unlink(missing_ok=True)


def _log_of(database: Path) -> Path:
    return Path(f"{database}.wal")


def _script(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _fingerprints_in(history: Path) -> dict[str, str] | None:
    """None when the file is absent, damaged, or locked by someone's client: it is then made anew."""
    if not history.exists():
        return None
    try:
        with connect() as db:
            attach_history(db, history)
            return dict(db.execute("SELECT run, fingerprint FROM history.totals").fetchall())
    except duckdb.Error:
        return None


def _forget_after(db: duckdb.DuckDBPyConnection, run: str) -> None:
    for table in HISTORY_TABLES:
        db.execute(f"DELETE FROM {table} WHERE {'first_run' if table == 'vocabularies' else 'run'} > '{run}'")


def _show(db: duckdb.DuckDBPyConnection, runs: Sequence[str]) -> None:
    """Let the snapshot tables stand for these runs alone."""
    for table in ("runs", "sites", "documents", "observations", "terms", "resources"):
        db.execute(f"CREATE OR REPLACE TEMP VIEW {table} AS {union_of(table, runs)}")


def _add_run(db: duckdb.DuckDBPyConnection, folder: DataFolder, run: str, key: str, catalog: Catalog) -> None:
    _show(db, [run])
    db.execute(f"SET VARIABLE run = '{run}'; SET VARIABLE fingerprint = '{key}'")
    db.execute(f"SET VARIABLE coverage_settings = {list(COVERAGE_SETTINGS)}")
    try:
        _name_namespaces(db, catalog)
        db.execute(_script("measure.sql"))
    except (duckdb.IOException, duckdb.BinderException) as error:
        raise SurveyError(f"{folder.snapshot(run)} could not be counted: {error}") from error
    [(previous, comparable, yearly)] = db.execute(
        f"SELECT previous_run, comparable, yearly_run FROM totals WHERE run = '{run}'"
    ).fetchall()
    if previous:
        _compare(db, previous, run, comparable)
        db.execute("INSERT INTO movements BY NAME FROM moved; INSERT INTO changes BY NAME FROM changed")
        db.execute(_script("sample.sql"))
    if yearly:
        if yearly != previous:
            _compare(db, yearly, run, comparable=True)
        db.execute("INSERT INTO yearly_movements BY NAME FROM moved")
        db.execute("INSERT INTO yearly_changes BY NAME FROM changed")


def _name_namespaces(db: duckdb.DuckDBPyConnection, catalog: Catalog) -> None:
    """Add the run's new namespaces to `vocabularies`."""
    db.execute("""
        CREATE OR REPLACE TEMP TABLE unmet AS
        (SELECT DISTINCT namespace FROM observations UNION SELECT namespace FROM resources)
        EXCEPT SELECT namespace FROM vocabularies
    """)
    known = [
        (namespace, entry.uri, entry.name, entry.topic)
        for (namespace,) in db.execute("FROM unmet").fetchall()
        if (entry := catalog.find(namespace))
    ]
    entries = literal(msgspec.json.encode(known).decode())
    db.execute(f"""
        INSERT INTO vocabularies
        SELECT namespace, coalesce(e[2], namespace), coalesce(e[3], namespace), e[4], getvariable('run')
        FROM unmet LEFT JOIN unnest({entries}::JSON::VARCHAR[][]) entries(e) ON e[1] = namespace
        ORDER BY namespace
    """)


def _compare(db: duckdb.DuckDBPyConnection, previous: str, run: str, comparable: bool) -> None:
    """Fill the temporary tables `moved` and `changed`."""
    _show(db, [previous, run])
    db.execute(f"SET VARIABLE previous_run = '{previous}'; SET VARIABLE comparable = {comparable}")
    db.execute(_script("movements.sql"))
    db.execute(_script("changes.sql"))
