"""A shard's record of its pass: what it wrote before a restart, and what it writes now."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import msgspec

from survey.crawl.notes import Lead, Note, Pointer
from survey.crawl.progress.tallies import Tally
from survey.crawl.visit.visitor import Visit
from survey.records import Document
from survey.store.parts import Part, document_at, documents_in, notes_in

_decode_note = msgspec.json.Decoder(Note).decode


def notes_of(part: Path) -> Iterator[Note]:
    return map(_decode_note, notes_in(part))


class Journal:
    def __init__(self, part: Part, round: int, tally: Tally) -> None:
        self.note = part.append
        self._part = part
        self._round = round
        self._tally = tally
        self._earlier: defaultdict[str, dict[str, int]] = defaultdict(dict)  # offsets by site and URL
        for offset, document in documents_in(part.path):
            if self._earlier[document.site].setdefault(document.url, offset) == offset:
                tally.count(document)

    def earlier(self, site: str, url: str) -> Document | None:
        offset = self._earlier.get(site, {}).get(url)
        return None if offset is None else document_at(self._part.path, offset)

    def documents_by_url(self) -> dict[str, Pointer]:
        name = self._part.path.name
        return {url: Pointer(name, at) for offsets in self._earlier.values() for url, at in offsets.items()}

    def load(self, pointer: Pointer) -> Document:
        return document_at(self._part.path.with_name(pointer.part), pointer.offset)

    def document(
        self, site: str, lead: Lead, position: int, visit: Visit, *, off_site: bool = False
    ) -> Document:
        fetched_at = visit.capture.fetched_at if visit.capture else None
        return Document(
            site,
            lead.url,
            position,
            lead.found_by,
            visit.reading,
            lead.found_on,
            fetched_at,
            off_site,
            self._round,
            visit.place,
        )

    def write(self, document: Document) -> Pointer:
        """Record a document, unless it is being replayed."""
        offset = self._earlier.get(document.site, {}).get(document.url)
        if offset is None:
            offset = self._part.append(document)
            self._tally.count(document)
        return Pointer(self._part.path.name, offset)
