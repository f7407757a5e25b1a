"""The first pass: what the files hold and where, found by several processes to a file."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from survey.importing.files import make_seekable
from survey.importing.messages import head_of
from survey.importing.warc import Damaged, Record, opened
from survey.records import Document
from survey.store.archive import DOCUMENT_TYPE
from survey.urls import normalise, resolve

STRETCH = 8 * 2**20  # bytes of a file that one process indexes at a time
_PEEK = 2**17  # enough of a block for its HTTP headers, or for a Document


class Entry(msgspec.Struct, frozen=True, gc=False):
    """A capture of an http(s) URL."""

    url: str
    fetched_at: datetime
    file: str
    offset: int
    status: int
    media_type: str
    redirects_to: str | None
    cut: bool
    revisit: bool  # its body is that of an earlier capture
    record_id: str
    concurrent_to: str | None
    digest: str | None
    refers_to: str | None
    refers_to_capture: tuple[str | None, datetime | None] | None


@dataclass
class Index:
    entries: list[Entry] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)  # only our own archives have them
    # Requests by another method than GET: their record ids, and their URL and time.
    other_methods: set[str | tuple[str, datetime]] = field(default_factory=set)
    faults: list[str] = field(default_factory=list)


def index_files(files: Sequence[Path], scratch: Path, pool: Executor) -> Index:
    index = Index()
    spares = [scratch / f"unpacked-{number}" for number in range(len(files))]
    scans = []
    for name, (path, fault) in zip(files, pool.map(make_seekable, files, spares), strict=True):
        if fault:
            index.faults.append(f"{name}: {fault}")
        size = path.stat().st_size if path else 0
        for start in range(0, size, STRETCH):
            assert path
            stop = min(start + STRETCH, size)
            scans.append((name, path, start, stop, pool.submit(_scan, name, path, start, stop, start == 0)))

    reached = 0
    for name, path, start, stop, scan in scans:
        expected = reached if start else 0
        if expected >= stop:
            continue
        first, reached, found = scan.result()
        if first != expected:  # what looked like a record was inside another, as in an archived WARC file
            _, reached, found = _scan(name, path, expected, stop, True)
        index.entries += found.entries
        index.documents += found.documents
        index.other_methods |= found.other_methods
        index.faults += found.faults
    return index


def _scan(name: Path, path: Path, start: int, stop: int, at_record: bool) -> tuple[int, int, Index]:
    """Index the records that start in this range. Gives where the first starts and where the last ends."""
    index, file = Index(), str(path)
    with opened(path) as archive:
        first = offset = start if at_record else archive.next_record(start, stop)
        while offset < stop:
            try:
                record = archive.record_at(offset, _PEEK)
            except Damaged as error:
                index.faults.append(f"{name}, byte {offset}: {error}")
                offset = archive.next_record(offset + 1, archive.size)
                continue
            try:
                _note(index, record, file, offset)
            except Damaged as error:
                index.faults.append(f"{name}, byte {offset}: {error}")
            offset = record.end
    return first, offset, index


def _note(index: Index, record: Record, file: str, offset: int) -> None:
    fields = record.fields
    kind = fields.get("warc-type")
    if kind == "metadata" and fields.get("content-type") == DOCUMENT_TYPE:
        try:
            index.documents.append(msgspec.json.decode(record.block, type=Document))
        except msgspec.DecodeError as error:
            raise Damaged(f"its description of a document is unreadable ({error})") from error
        return
    other_method = kind == "request" and record.block.strip() and not record.block.startswith(b"GET ")
    if not other_method and kind not in ("response", "revisit", "resource"):
        return
    if (url := _url(fields.get("warc-target-uri", ""))) is None:
        return
    if (fetched_at := _date(fields.get("warc-date", ""))) is None:
        raise Damaged("the record has no valid date")
    record_id, concurrent_to = fields.get("warc-record-id", ""), fields.get("warc-concurrent-to")
    if other_method:
        index.other_methods.update(filter(None, [record_id, concurrent_to or (url, fetched_at)]))
        return
    if (head := head_of(record)) is None and not record.length and kind != "revisit":
        return  # no response came
    status, headers = (head.status, dict(head.headers)) if head else (200, {})
    location = headers.get("location") if 300 <= status < 400 else None
    refers_to_uri = fields.get("warc-refers-to-target-uri")
    index.entries.append(
        Entry(
            url,
            fetched_at,
            file,
            offset,
            status=200 if status == 304 else status,
            media_type=headers.get("content-type", "").partition(";")[0].strip().lower(),
            redirects_to=resolve(url, location) if location else None,
            cut=status == 206 or "warc-truncated" in fields,
            revisit=kind == "revisit" or status == 304,
            record_id=record_id,
            concurrent_to=concurrent_to,
            digest=None if status == 304 else fields.get("warc-payload-digest"),
            refers_to=fields.get("warc-refers-to"),
            refers_to_capture=(_url(refers_to_uri), _date(fields.get("warc-refers-to-date", "")))
            if refers_to_uri
            else None,
        )
    )


def _url(target: str) -> str | None:
    return normalise(target.strip("<>"))  # wget writes the brackets of WARC 1.0's grammar


def _date(text: str) -> datetime | None:
    try:
        date = datetime.fromisoformat(text)
        return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None
