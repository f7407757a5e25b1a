"""A shard's record of its pass: what it wrote before a restart, and what it writes now."""

from collections import defaultdict

from survey.crawl.messages import Candidate, Pointer
from survey.crawl.progress.tallies import Tally
from survey.crawl.visits.visitor import Visit
from survey.records import Document, Stage
from survey.store.parts import Part, document_at, documents_in


class Journal:
    def __init__(self, part: Part, round: int, stage: Stage, tally: Tally) -> None:
        self.note = part.append
        self._part = part
        self.stage = stage
        self._round = round
        self._tally = tally
        self._earlier: defaultdict[str, dict[str, int]] = defaultdict(dict)  # offsets by site and URL
        for offset, document in documents_in(part.path):
            if self._earlier[document.site].setdefault(document.url, offset) == offset:
                tally.count(document)

    def earlier(self, site: str, url: str) -> Visit | None:
        offset = self._earlier.get(site, {}).get(url)
        return None if offset is None else self.replay(Pointer(self._part.path.name, offset))

    def documents_by_url(self) -> dict[str, Pointer]:
        name = self._part.path.name
        return {url: Pointer(name, at) for offsets in self._earlier.values() for url, at in offsets.items()}

    def load(self, pointer: Pointer) -> Document:
        return document_at(self._part.path.with_name(pointer.part), pointer.offset)

    def replay(self, pointer: Pointer) -> Visit:
        document = self.load(pointer)
        return Visit(document.analysis, document.fetched_at, document.place)

    def write(self, site: str, candidate: Candidate, visit: Visit, position: int, hop: int = 0) -> Pointer:
        """Record a document, unless it is being replayed."""
        offset = self._earlier.get(site, {}).get(candidate.url)
        if offset is None:
            document = Document(
                site,
                candidate.url,
                position,
                candidate.found_by,
                visit.analysis,
                candidate.found_on,
                visit.fetched_at,
                self.stage,
                hop,
                self._round,
                visit.place,
            )
            offset = self._part.append(document)
            self._tally.count(document)
        return Pointer(self._part.path.name, offset)
