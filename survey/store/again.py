"""Analysing recorded documents again, from the responses that the run's archive keeps."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import msgspec
from msgspec.structs import replace

from survey.containment.limits import is_final
from survey.containment.reader import Reader
from survey.errors import SurveyError
from survey.records import Analysis, Document
from survey.store.captures import read_capture
from survey.store.folder import DataFolder
from survey.store.parts import documents_in
from survey.store.work import Work

_LOST = Analysis("failed", "its response is missing from the archive")


def analysed_again(
    document: Document, folder: DataFolder, run: str, reader: Reader, *, forgiving: bool = False
) -> Document:
    """A response that cannot be read back is an error, or if `forgiving` costs only its document."""
    if not document.place or is_final(document.analysis):
        return document
    try:
        capture = read_capture(folder, run, document.place.file, document.place.offset)
    except SurveyError:
        if not forgiving:
            raise
        return replace(document, analysis=_LOST, place=None)
    return replace(document, analysis=reader.read(capture, document.site))


def parts_analysed_again(work: Work, parts: Sequence[Path]) -> list[Path]:
    """What to seal in place of parts that an earlier release began. They stay, for the crawl to replay."""
    reader, again = Reader(work.settings().handle_proxy), work.path / "analysed-again.jsonl"
    with again.open("wb") as lines:
        for _, recorded in chain.from_iterable(map(documents_in, parts)):
            # This run has no snapshot to fall back on, so damage must not keep it from being sealed.
            document = analysed_again(recorded, work.folder, work.name, reader, forgiving=True)
            lines.write(msgspec.json.encode(document) + b"\n")
    return [again]
