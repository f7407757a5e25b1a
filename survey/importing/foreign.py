"""The second pass over another crawler's files: analysing the chosen captures, and archiving them as ours."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from survey.analysis.http.body import WrongEncoding, inflate
from survey.analysis.limits import MAX_BYTES
from survey.containment.reader import Reader
from survey.importing.choice import Choice
from survey.importing.index import Entry
from survey.importing.messages import capture_of, revisited
from survey.importing.warc import Archive, Damaged, Record, opened
from survey.records import Analysis, Capture, Document, Place
from survey.store.archive import document_record, info_record, payload_digest, response_record
from survey.store.captures import reads_back_as
from survey.store.folder import sync

_BLOCK_LIMIT = MAX_BYTES + 2**20  # with room for the headers and chunk sizes
_NEVER_MARKUP = ("image/", "audio/", "video/", "font/", "css", "script", "pdf", "zip", "flash")


class Job(NamedTuple):
    site: str
    position: int
    choices: Sequence[Choice]  # the best first

    @property
    def entry(self) -> Entry:
        return self.choices[0].entry


class _Response(NamedTuple):
    capture: Capture
    record: Callable[[], bytes]  # for our archive, should it need one


def analyse_captures(
    jobs: Sequence[Job], number: int, reader: Reader, *, archive: Path
) -> Iterator[Document | str]:
    """The documents, and the faults that the first pass did not see."""
    path = archive / f"import-{number:05}.warc.gz"
    with path.open("wb") as warc:
        warc.write(info_record())
        for file, neighbours in groupby(jobs, lambda job: job.entry.file):
            with opened(Path(file)) as source:
                for job in neighbours:
                    response, faults = _best_response(job.choices, source)
                    yield from faults
                    place, fetched_at = None, job.entry.fetched_at
                    if response:
                        analysis = reader.read(response.capture, job.site)
                        fetched_at = response.capture.fetched_at
                        if analysis.outcome != "not_markup":
                            place = Place(path.name, warc.tell())
                            warc.write(response.record())
                    else:
                        analysis = _unseen(job.entry, damaged=bool(faults))
                    document = Document(
                        job.site,
                        job.entry.url,
                        job.position,
                        "import",
                        analysis,
                        None,
                        fetched_at,
                        place=place,
                    )
                    warc.write(document_record(document))
                    yield document
    sync(path)


def _best_response(choices: Sequence[Choice], source: Archive) -> tuple[_Response | None, list[str]]:
    """The first that is whole, else the longest; and the damage that was met on the way."""
    best, faults = None, []
    for entry, content in choices:
        if content is None:
            break
        try:
            response = _response(entry, content, source)
        except Damaged as error:
            faults.append(str(error))
            continue
        if len(choices) == 1 or _is_whole(response.capture):
            return response, faults
        if best is None or len(response.capture.body) > len(best.capture.body):
            best = response
    return best, faults


def _is_whole(capture: Capture) -> bool:
    with suppress(WrongEncoding):
        body, ended = inflate(capture)
        return capture.status >= 300 or (capture.cut is None and ended and bool(body.strip()))
    return False


def _response(entry: Entry, content: Entry, source: Archive) -> _Response:
    record, stored = _record(content, source)
    capture = capture_of(record, entry.url, entry.fetched_at)
    if content == entry:
        return _Response(capture, partial(_copied_if_sound, entry, record, stored, capture))
    capture = revisited(capture, _record(entry, source)[0])
    return _Response(capture, partial(response_record, capture))


def _record(entry: Entry, source: Archive) -> tuple[Record, bytes]:
    """The record, and its gzip member if it has one."""
    if entry.file != source.file:
        with opened(Path(entry.file)) as elsewhere:
            return _record(entry, elsewhere)
    try:
        record = source.record_at(entry.offset, _BLOCK_LIMIT)
    except Damaged as error:
        raise Damaged(f"{entry.file}, byte {entry.offset}: {error}") from error
    whole = record.inflated and len(record.block) == record.length
    return record, source.stored(entry.offset, record.end) if whole else b""


def _copied_if_sound(entry: Entry, record: Record, member: bytes, capture: Capture) -> bytes:
    """The other crawler's gzip member as it is, which saves compressing it, or else a record of our own."""
    sound = member and reads_back_as(record.inflated, capture)
    if sound and (not entry.digest or entry.digest == payload_digest(capture.body)):
        return member
    return response_record(capture)


def _unseen(entry: Entry, *, damaged: bool) -> Analysis:
    """An unseen picture is no loss, but an unseen page counts against its site's being measured."""
    media_type = entry.media_type
    harmless = "xml" not in media_type and any(word in media_type for word in _NEVER_MARKUP)
    return Analysis(
        "not_markup" if harmless else "failed",
        "its record is damaged" if damaged else "a revisit of a capture that is not in these files",
        http_status=entry.status,
        media_type=media_type or None,
    )
