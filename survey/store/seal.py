"""Sealing: a run's parts become its snapshot."""

import glob
import shutil
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path

import duckdb
import msgspec

from survey.analysis import METHOD_VERSION
from survey.errors import SurveyError
from survey.records import Run, Site
from survey.store.folder import DataFolder, replacing, run_date
from survey.store.snapshots import FORMAT_VERSION, connect, literal
from survey.urls import domain_of, host_in

Statuses = dict[str, tuple[str, str | None]]  # each site's status and detail

_MEMORY_LIMIT = "1GB"  # DuckDB spills the rest to disk
_USUAL_LINE_LIMIT = 16 * 2**20


def seal(
    folder: DataFolder,
    run: Run,
    sites: Sequence[Site],
    parts: Sequence[Path],
    verdict: Callable[[Statuses], None] | None = None,
) -> Path:
    """Write the snapshot, which appears whole or not at all.

    A part is JSON Lines; lines that are not a `Document` of one of `sites` are passed over.
    `verdict` is given each site's status, and raises to keep the run from being sealed.
    """
    scratch = folder.work(run.run) / "sealing"
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(parents=True)
    try:
        with replacing(folder.snapshot(run.run), durable=True) as draft:
            Path(f"{draft}.wal").unlink(missing_ok=True)
            with connect(memory_limit=_MEMORY_LIMIT, temp_directory=str(scratch / "spill")) as db:
                # Only a version given here makes the file open in DuckDB 1.x too.
                db.execute(f"ATTACH {literal(draft)} AS snapshot (STORAGE_VERSION 'v1.0.0'); USE snapshot")
                _fill(db, run, _write_sites(sites, scratch), parts)
                if verdict:
                    verdict(dict(db.execute("SELECT site, (status, detail) FROM sites").fetchall()))
                db.execute("CHECKPOINT snapshot; USE memory; DETACH snapshot")
            draft.chmod(draft.stat().st_mode & 0o444)
    except (duckdb.IOException, duckdb.FatalException, duckdb.TransactionException) as error:
        raise SurveyError(f"Sealing failed: {error}\nNothing is lost: run the same command again.") from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    return folder.snapshot(run.run)


def _write_sites(sites: Sequence[Site], scratch: Path) -> Path:
    rows = [{**msgspec.structs.asdict(site), "domain": domain_of(host_in(site.site))} for site in sites]
    path = scratch / "sites.jsonl"
    path.write_bytes(msgspec.json.Encoder().encode_lines(rows))
    return path


def _fill(db: duckdb.DuckDBPyConnection, run: Run, sites: Path, parts: Sequence[Path]) -> None:
    variables = {
        "run": literal(run.run),
        "sites": _exactly(sites),
        # DuckDB wants at least one file; no line of this one is a document.
        "parts": f"[{', '.join(map(_exactly, parts or [sites]))}]",
        "line_limit": max([_USUAL_LINE_LIMIT, *map(_longest_line, parts)]),
    }
    for name, value in variables.items():
        db.execute(f"SET VARIABLE {name} = {value}")
    for script in ("schema.sql", "seal.sql"):
        db.execute(files(__package__).joinpath(script).read_text("utf-8"))
    row = (
        run.run,
        run_date(run.run),
        f"{run.started_at.astimezone(UTC):%F %T}",
        f"{datetime.now(UTC):%F %T}",
        run.source,
        FORMAT_VERSION,
        METHOD_VERSION,
        msgspec.json.encode(run.settings).decode(),
        run.invented,
    )
    db.execute(f"INSERT INTO runs VALUES ({', '.join(literal(str(value)) for value in row)})")


def _exactly(path: Path) -> str:
    return literal(glob.escape(str(path)))  # DuckDB reads a file name as a pattern


def _longest_line(part: Path) -> int:
    with part.open("rb", buffering=2**20) as lines:
        return max(map(len, lines), default=0)
