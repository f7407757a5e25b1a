"""A shard's record of its pass: what it wrote before a restart, and what it writes now."""

from collections import defaultdict
from collections.abc import Callable

from survey.crawl.messages import Candidate, Hop, Pointer
from survey.crawl.progress.tallies import Tally
from survey.crawl.visits.visitor import Visit
from survey.records import Capture, Document, Place, Stage
from survey.store.parts import Part, document_at, documents_in

# The `hop` of a URL that is asked for again with cookies. Sealing keeps the document that sorts first.
AGAIN = -1


def key_of(url: str, again: bool) -> str:
    return f"{url} again" if again else url


class Journal:
    def __init__(
        self, part: Part, round: int, stage: Stage, tally: Tally, archived: Callable[[Place], Capture]
    ) -> None:
        self.note = part.append
        self._part = part
        self._name = part.path.name
        self.stage = stage
        self._round = round
        self._tally = tally
        self._archived = archived
        self._earlier: defaultdict[str, dict[str, int]] = defaultdict(dict)  # offsets by site and key
        for offset, document in documents_in(part.path):
            key = key_of(document.url, document.hop == AGAIN)
            if self._earlier[document.site].setdefault(key, offset) == offset:
                tally.count(document)

    def earlier(self, site: str, hop: Hop) -> Visit | None:
        offset = self._earlier.get(site, {}).get(key_of(hop.url, hop.again))
        return None if offset is None else self.replay(Pointer(self._name, offset))

    def documents_by_key(self) -> dict[str, Pointer]:
        return {
            key: Pointer(self._name, at) for offsets in self._earlier.values() for key, at in offsets.items()
        }

    def load(self, pointer: Pointer) -> Document:
        return document_at(self._part.path.with_name(pointer.part), pointer.offset)

    def replay(self, pointer: Pointer) -> Visit:
        document = self.load(pointer)
        place = document.place
        capture = (
            self._archived(place) if place and document.analysis.redirects_to else None
        )  # for its cookies
        return Visit(document.analysis, document.fetched_at, place, capture)

    def write(self, site: str, candidate: Candidate, visit: Visit, position: int, hop: int = 0) -> Pointer:
        """Record a document, unless it is being replayed."""
        offset = self._earlier.get(site, {}).get(key_of(candidate.url, hop == AGAIN))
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
        return Pointer(self._name, offset)
