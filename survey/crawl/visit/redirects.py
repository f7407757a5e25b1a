"""When a chain of redirects is given up."""

from collections.abc import Sequence

from msgspec.structs import replace

from survey.records import Document, Reading

MAX_REDIRECTS = 10


def dead_end(reading: Reading, chain: Sequence[str]) -> Reading | None:
    """The failure that stands for a redirect not to be followed. `chain` ends with the URL that was read."""
    if reading.redirects_to in chain:
        return replace(reading, outcome="failed", detail="a redirect loop")
    if reading.redirects_to and len(chain) > MAX_REDIRECTS:
        return replace(reading, outcome="failed", detail=f"more than {MAX_REDIRECTS} redirects")
    return None


def judged(document: Document, trail: Sequence[str]) -> Document:
    failure = dead_end(document.reading, [*trail, document.url])
    # Without a place, a rebuild from the archive keeps this verdict, which the response alone can't give.
    return replace(document, reading=failure, place=None) if failure else document
