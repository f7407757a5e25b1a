"""Analysing recorded documents again, from the responses that the run's archive keeps."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from survey.containment.limits import is_final
from survey.containment.reader import Reader
from survey.records import Document
from survey.store.captures import read_capture
from survey.store.folder import DataFolder
from survey.store.parts import documents_in
from survey.store.work import Work


def analysed_again(document: Document, folder: DataFolder, run: str, reader: Reader) -> Document:
    if not document.place or is_final(document.analysis):
        return document
    capture = read_capture(folder, run, document.place.file, document.place.offset)
    return replace(document, analysis=reader.read(capture, document.site))


def parts_analysed_again(work: Work, parts: Sequence[Path]) -> list[Path]:
    """What to seal in place of parts that an earlier release began. They stay, for the crawl to replay."""
    reader, again = Reader(work.settings().handle_proxy), work.path / "analysed-again.jsonl"
    with again.open("wb") as lines:
        for part in parts:
            for _, document in documents_in(part):
                lines.write(
                    msgspec.json.encode(analysed_again(document, work.folder, work.name, reader)) + b"\n"
                )
    return [again]
