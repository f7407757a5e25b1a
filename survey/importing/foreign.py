"""The second pass over another crawler's files: analysing the chosen captures, and archiving them as ours."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from survey.analysis.limits import MAX_BYTES
from survey.analysis.response import read
from survey.importing.choice import Choice
from survey.importing.index import Entry
from survey.importing.messages import capture_of, revisited
from survey.importing.warc import Archive, Record, opened
from survey.records import Analysis, Capture, Document, Place
from survey.store.archive import document_record, info_record, payload_digest, response_record
from survey.store.captures import reads_back_as
from survey.store.folder import sync

_Archiver = Callable[[Capture], bytes]

_BLOCK_LIMIT = MAX_BYTES + 2**20  # with room for the headers and chunk sizes
_NEVER_MARKUP = ("image/", "audio/", "video/", "font/", "css", "script", "pdf", "zip", "flash")


class Job(NamedTuple):
    site: str
    position: int
    choice: Choice


def analyse_captures(
    jobs: Sequence[Job], number: int, *, archive: Path, handle_proxy: str
) -> Iterator[Document]:
    path = archive / f"import-{number:05}.warc.gz"
    with path.open("wb") as warc:
        warc.write(info_record())
        for (site, position, (entry, _)), capture, archived in _captures(jobs):
            analysis = read(capture, handle_proxy=handle_proxy) if capture else _without_original(entry)
            place = None
            if capture and analysis.outcome != "not_markup":
                place = Place(path.name, warc.tell())
                warc.write(archived(capture))
            document = Document(
                site, entry.url, position, "import", analysis, fetched_at=entry.fetched_at, place=place
            )
            warc.write(document_record(document))
            yield document
    sync(path)


def _captures(jobs: Sequence[Job]) -> Iterator[tuple[Job, Capture | None, _Archiver]]:
    """Each job's response, and the way to its record in our archive, should it need one."""
    for file, neighbours in groupby(jobs, lambda job: job.choice.entry.file):
        with opened(Path(file)) as archive:
            for job in neighbours:
                entry, content = job.choice
                record = archive.record_at(entry.offset, _BLOCK_LIMIT)
                if content == entry:
                    capture = capture_of(record, entry.url, entry.fetched_at)
                    yield job, capture, partial(_copied_if_sound, archive, entry, record)
                else:
                    revisit = revisited(_original(content, entry), record) if content else None
                    yield job, revisit, response_record


def _copied_if_sound(archive: Archive, entry: Entry, record: Record, capture: Capture) -> bytes:
    """The other crawler's gzip member as it is, which saves compressing it, or else a record of our own."""
    if (
        entry.digest
        and reads_back_as(record.inflated, capture)
        and entry.digest == payload_digest(capture.body)
    ):
        return archive.stored(entry.offset, record)
    return response_record(capture)


def _original(content: Entry, revisit: Entry) -> Capture:
    with opened(Path(content.file)) as archive:
        return capture_of(archive.record_at(content.offset, _BLOCK_LIMIT), revisit.url, revisit.fetched_at)


def _without_original(revisit: Entry) -> Analysis:
    """An unseen picture is no loss, but an unseen page counts against its site's being measured."""
    media_type = revisit.media_type
    harmless = "xml" not in media_type and any(word in media_type for word in _NEVER_MARKUP)
    return Analysis(
        "not_markup" if harmless else "failed",
        "a revisit of a capture that is not in these files",
        http_status=revisit.status,
        media_type=media_type or None,
    )
