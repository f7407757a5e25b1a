"""The first pass: what the files hold and where, found by several processes to a file."""

import re
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import NamedTuple

import msgspec

from survey.importing.files import obstacle_in, unpack
from survey.importing.messages import head_of
from survey.importing.warc import Damaged, NotOneRecord, Record, opened
from survey.records import Document
from survey.store.archive import DOCUMENT_TYPE
from survey.urls import normalise, resolve

STRETCH = 8 * 2**20  # bytes of a file that one process indexes at a time
_MOST_LAYERS = 3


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


class _Stretch(NamedTuple):
    first: int  # where its first record starts
    end: int  # and where its last one ends
    found: Index
    irregular: list[int]  # the gzip members that are not one record each


def index_files(files: Sequence[Path], scratch: Path, pool: Executor) -> Index:
    """What can't be read from any offset, such as a file gzipped as a whole, is unpacked into `scratch`."""
    index = Index()
    names = {}
    for path in files:
        if obstacle := obstacle_in(path):
            index.faults.append(f"{path}: {obstacle}")
        else:
            names[path] = str(path)
    for layer in range(_MOST_LAYERS):
        irregular = _index_all(index, names, pool)
        spares = [scratch / f"unpacked-{layer}-{number}" for number in range(len(irregular))]
        results = pool.map(unpack, irregular, irregular.values(), spares)
        unpacked: dict[Path, str] = {}
        for (path, members), spare, (filled, fault) in zip(irregular.items(), spares, results, strict=True):
            name = f"{names[path]}, unpacked from byte {members[0]}" if members[0] else names[path]
            if fault:
                index.faults.append(f"{name}: {fault}")
            if filled:
                unpacked[spare] = name
        names = unpacked
    index.faults += [f"{name}: it is gzipped {_MOST_LAYERS} times over" for name in names.values()]
    return index


def _index_all(index: Index, names: Mapping[Path, str], pool: Executor) -> dict[Path, list[int]]:
    """Add these files to the index, and give their irregular gzip members."""
    scans = []
    for path, name in names.items():
        size = path.stat().st_size
        for start in range(0, size, STRETCH):
            stop = min(start + STRETCH, size)
            scans.append((path, start, stop, pool.submit(_scan, name, path, start, stop, start == 0)))

    irregular: dict[Path, list[int]] = {}
    reached = 0
    for path, start, stop, scan in scans:
        expected = reached if start else 0
        if expected >= stop:
            continue
        stretch = scan.result()
        if stretch.first != expected:  # what looked like a record was inside another, as in an archived WARC
            stretch = _scan(names[path], path, expected, stop, True)
        reached = stretch.end
        index.entries += stretch.found.entries
        index.documents += stretch.found.documents
        index.other_methods |= stretch.found.other_methods
        index.faults += stretch.found.faults
        if stretch.irregular:
            irregular.setdefault(path, []).extend(stretch.irregular)
    return irregular


def _scan(name: str, path: Path, start: int, stop: int, at_record: bool) -> _Stretch:
    """Index the records that start in this range."""
    index, file, irregular = Index(), str(path), []
    with opened(path) as archive:
        first = offset = start if at_record else archive.next_record(start, stop)
        while offset < stop:
            try:
                record = archive.glance_at(offset)
            except NotOneRecord as member:
                irregular.append(offset)
                end = member.end
            except Damaged as error:
                end = archive.next_record(offset + 1, archive.size)
                if (offset, end) != (0, archive.size):
                    index.faults.append(f"{name}, byte {offset}: {error}")
                elif archive.compressed:  # perhaps gzipped as a whole, and then cut short
                    irregular.append(offset)
                else:
                    index.faults.append(f"{name}: it is not a WARC or ARC file, or has no whole record")
            else:
                if fault := _note(index, record, file, offset):
                    index.faults.append(f"{name}, byte {offset}: {fault}")
                end = record.end
            offset = end
    return _Stretch(first, offset, index, irregular)


def _note(index: Index, record: Record, file: str, offset: int) -> str | None:
    """Add the record to the index if it matters, or say what is wrong with it."""
    fields = record.fields
    kind = fields.get("warc-type", "response" if record.block.startswith(b"HTTP/") else "").lower()
    if kind == "metadata" and fields.get("content-type") == DOCUMENT_TYPE:
        try:
            index.documents.append(msgspec.json.decode(record.block, type=Document))
        except msgspec.DecodeError as error:
            return f"its description of a document is unreadable ({error})"
        return None
    other_method = kind == "request" and record.block.strip() and not record.block.startswith(b"GET ")
    if not other_method and kind not in ("response", "revisit", "resource"):
        return None
    if (url := _url(fields.get("warc-target-uri", ""))) is None:
        return None
    head = None if other_method else head_of(record)
    status, headers = (head.status, dict(head.headers)) if head else (200, {})
    if (fetched_at := _date(fields.get("warc-date", "")) or _date(headers.get("date", ""))) is None:
        return "the record has no valid date"
    record_id, concurrent_to = fields.get("warc-record-id", ""), fields.get("warc-concurrent-to")
    if other_method:
        index.other_methods.update(filter(None, [record_id, concurrent_to or (url, fetched_at)]))
        return None
    if head is None and not record.length and kind != "revisit":
        return None  # no response came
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
    return None


def _url(target: str) -> str | None:
    return normalise(target.strip("<>"))  # wget writes the brackets of WARC 1.0's grammar


def _date(text: str) -> datetime | None:
    """WARC's form of a date, or one that writers use by mistake: a web archive's 14 digits, or HTTP's."""
    if re.fullmatch("[0-9]{14}", text):
        text = f"{text[:8]}T{text[8:]}"
    for parse in (datetime.fromisoformat, parsedate_to_datetime):
        with suppress(ValueError, OverflowError):
            date = parse(text)
            return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
    return None
