"""Parts: append-only JSON Lines files that stay readable after a kill, each with its WARC file."""

import fcntl
import os
import time
from collections.abc import Iterator
from pathlib import Path
from types import TracebackType
from typing import Self

import msgspec

from survey.errors import SurveyError
from survey.records import Capture, Document, Place
from survey.store.archive import document_record, info_record, response_record

_SYNC_SECONDS = 30  # what a power cut can cost
_DOCUMENT = b'{"type":"Document"'
_encode = msgspec.json.Encoder().encode
_decode_document = msgspec.json.Decoder(Document).decode


class _Line(msgspec.Struct):
    archive_size: int


class Part:
    """One shard's record. Opening it takes its lock, and cuts off what a kill left half-written.

    Each line says how long the WARC file was when it was written, so the two are cut back together.
    """

    def __init__(self, path: Path, archive: Path) -> None:
        for folder in (path.parent, archive.parent):
            folder.mkdir(parents=True, exist_ok=True)
        self.path = path
        self.resumed = path.exists()
        self._archive_name = archive.name
        self._lines = path.open("ab")
        fcntl.flock(self._lines, fcntl.LOCK_EX)  # a worker that was given up for dead may still hold it
        self._archive = archive.open("ab")
        self._size, self._archive_size = _whole_sizes(path, archive.stat().st_size)
        self._lines.truncate(self._size)
        self._archive.truncate(self._archive_size)
        self._synced_at = time.monotonic()
        if not self._archive_size:
            self._store(info_record())

    def archive(self, capture: Capture) -> Place:
        place = Place(self._archive_name, self._archive_size)
        self._store(response_record(capture))
        return place

    def append(self, record: msgspec.Struct) -> int:
        """Add a document or a note, and return the offset of its line."""
        if isinstance(record, Document):
            self._store(document_record(record))
        self._archive.flush()
        offset = self._size
        self._size += self._lines.write(
            b'%b,"archive_size":%d}\n' % (_encode(record)[:-1], self._archive_size)
        )
        self._lines.flush()
        if time.monotonic() - self._synced_at > _SYNC_SECONDS:
            self._sync()
        return offset

    def _store(self, record: bytes) -> None:
        self._archive_size += self._archive.write(record)

    def _sync(self) -> None:
        for file in (self._archive, self._lines):
            file.flush()
            os.fsync(file.fileno())
        self._synced_at = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        with self._lines, self._archive:
            if error is None:
                self._sync()


def _whole_sizes(path: Path, archive_size: int) -> tuple[int, int]:
    """How much of a part and of its WARC file was written whole."""
    sizes = 0, 0
    decode = msgspec.json.Decoder(_Line).decode
    for offset, line in _lines(path):
        try:
            needed = decode(line).archive_size
        except msgspec.DecodeError:
            break
        if needed > archive_size or not line.endswith(b"\n"):
            break
        sizes = offset + len(line), needed
    return sizes


def _lines(path: Path) -> Iterator[tuple[int, bytes]]:
    offset = 0
    with path.open("rb", buffering=2**20) as lines:
        for line in lines:
            yield offset, line
            offset += len(line)


def documents_in(path: Path) -> Iterator[tuple[int, Document]]:
    """A part's documents, each with its offset."""
    try:
        for offset, line in _lines(path):
            if line.startswith(_DOCUMENT):
                yield offset, _decode_document(line)
    except ValueError as error:
        raise SurveyError(f"{path} is damaged ({error}): start the run again with --replace.") from error


def notes_in(path: Path) -> Iterator[bytes]:
    """A part's other lines, still as JSON."""
    return (line for _, line in _lines(path) if not line.startswith(_DOCUMENT))


def document_at(path: Path, offset: int) -> Document:
    with path.open("rb") as lines:
        lines.seek(offset)
        return _decode_document(lines.readline())
