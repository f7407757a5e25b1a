"""Sealing: a run's parts become its snapshot."""

import glob
import shutil
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from msgspec import inspect

from survey.analysis import METHOD_VERSION
from survey.errors import SurveyError
from survey.records import Document, Run, Site
from survey.store.database import WRITE_ERRORS, Database, bounded, connect, literal, script, writing
from survey.store.folder import DataFolder, replacing, run_date
from survey.store.schema import SNAPSHOT
from survey.store.snapshots import FORMAT_VERSION
from survey.urls import domain_of, host_in

Statuses = dict[str, tuple[str, str | None]]  # each site's status and detail

_USUAL_LINE_LIMIT = 16 * 2**20
_SCALARS = {inspect.IntType: "BIGINT", inspect.BoolType: "BOOLEAN", inspect.DateTimeType: "TIMESTAMP"}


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
    scratch = folder.scratch(run.run)
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(parents=True)
    try:
        with replacing(folder.snapshot(run.run), durable=True) as draft:
            with connect(**bounded(scratch / "spill")) as db, writing(db, draft, "snapshot"):
                _fill(db, run, _write_sites(sites, scratch), parts)
                if verdict:
                    verdict(dict(db.execute("SELECT site, (status, detail) FROM sites").fetchall()))
            draft.chmod(draft.stat().st_mode & 0o444)
    except WRITE_ERRORS as error:
        raise SurveyError(f"Sealing failed: {error}\nNothing is lost: run the same command again.") from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    return folder.snapshot(run.run)


def _write_sites(sites: Sequence[Site], scratch: Path) -> Path:
    rows = [{**msgspec.structs.asdict(site), "domain": domain_of(host_in(site.site))} for site in sites]
    path = scratch / "sites.jsonl"
    path.write_bytes(msgspec.json.Encoder().encode_lines(rows))
    return path


def _fill(db: Database, run: Run, sites: Path, parts: Sequence[Path]) -> None:
    db.execute(SNAPSHOT.creation_script())
    values = {
        "run": literal(run.run),
        "sites": _exactly(sites),
        # DuckDB wants at least one file; no line of this one is a document.
        "parts": f"[{', '.join(map(_exactly, parts or [sites]))}]",
        "line_limit": max([_USUAL_LINE_LIMIT, *map(_longest_line, parts)]),
        "document": ", ".join(
            f'"{name}": {literal(kind)}' for name, kind in _fields(inspect.type_info(Document))
        ),
        "columns": [name for name, _, _ in SNAPSHOT.columns["documents"]],
    }
    for step in ("load.sql", "judge.sql", "fill.sql"):
        db.execute(script(__package__, step, **values))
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
        run.sampling_version,
    )
    cells = ("NULL" if value is None else literal(str(value)) for value in row)
    db.execute(f"INSERT INTO runs VALUES ({', '.join(cells)})")


def _fields(record: inspect.Type) -> list[tuple[str, str]]:
    """A record's fields as JSON names them, with their types in DuckDB."""
    assert isinstance(record, inspect.StructType)
    return [(field.encode_name, _type_of(field.type)) for field in record.fields]


def _type_of(kind: inspect.Type) -> str:
    match kind:
        case inspect.UnionType():
            return _type_of(kind.types[0])
        case inspect.VarTupleType():
            return f"{_type_of(kind.item_type)}[]"
        case inspect.StructType():
            return "STRUCT({})".format(", ".join(f'"{name}" {each}' for name, each in _fields(kind)))
    return _SCALARS.get(type(kind), "VARCHAR")


def _exactly(path: Path) -> str:
    return literal(glob.escape(str(path)))  # DuckDB reads a file name as a pattern


def _longest_line(part: Path) -> int:
    with part.open("rb", buffering=2**20) as lines:
        return max(map(len, lines), default=0)
