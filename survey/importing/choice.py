"""Which captures of another crawler's archive are documents: one for each URL."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from survey.importing.index import Entry, Index
from survey.urls import origin_of


class Choice(NamedTuple):
    entry: Entry
    content: Entry | None  # holds the body: the entry itself, or a revisit's original if that is at hand


def candidates_in(index: Index) -> list[Choice]:
    """The captures that may be documents, whatever their dates."""
    originals = _Originals(index.entries) if any(entry.revisit for entry in index.entries) else None
    candidates = []
    for entry in index.entries:
        if entry.url == f"{origin_of(entry.url)}/robots.txt" or not _answers_get(entry, index):
            continue
        content: Entry | None = entry
        if originals and entry.revisit:
            # A redirect or an error says all that matters in its own headers.
            content = originals.of(entry) or (entry if entry.status >= 300 else None)
        candidates.append(Choice(entry, content))
    return candidates


def choose(candidates: Iterable[Choice], start: datetime) -> dict[str, list[Choice]]:
    """Each URL's best capture, and after it those that may stand in should it prove not to be whole.

    Of equally good ones, the first since `start` is best, else the last before it.
    """

    def kind(choice: Choice) -> tuple[bool, ...]:
        return choice.entry.status // 100 != 2, choice.entry.status >= 400, choice.content is None

    def rank(choice: Choice) -> tuple[object, ...]:
        entry, content = choice
        return (
            kind(choice),
            entry.cut or (content is not None and content.cut),
            entry.fetched_at < start,
            abs(entry.fetched_at - start),
            _order(entry),
        )

    chosen: dict[str, list[Choice]] = {}
    for choice in candidates:
        chosen.setdefault(choice.entry.url, []).append(choice)
    for rivals in chosen.values():
        if len(rivals) > 1:
            rivals.sort(key=rank)
            rivals[:] = [choice for choice in rivals if kind(choice) == kind(rivals[0])]
    return chosen


def _answers_get(entry: Entry, index: Index) -> bool:
    """Either record of an exchange may name the other. If neither does, they share a URL and a time."""
    return index.other_methods.isdisjoint(
        (entry.record_id, entry.concurrent_to or (entry.url, entry.fetched_at))
    )


def _order(entry: Entry) -> tuple[object, ...]:
    return entry.fetched_at, entry.record_id, entry.digest or "", entry.file, entry.offset


class _Originals:
    """The captures that have a body, under each name that a revisit record may use (WARC 1.1 §6.7)."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._named: dict[object, Entry] = {}
        self._successes: defaultdict[str, list[Entry]] = defaultdict(list)
        for entry in sorted((entry for entry in entries if not entry.revisit), key=_order):
            for name in filter(None, (entry.record_id, entry.digest, (entry.url, entry.fetched_at))):
                self._named.setdefault(name, entry)
            if entry.status == 200:
                self._successes[entry.url].append(entry)

    def of(self, revisit: Entry) -> Entry | None:
        for name in (revisit.refers_to, revisit.digest, revisit.refers_to_capture):
            if name in self._named:
                return self._named[name]
        if revisit.refers_to or revisit.digest or revisit.refers_to_capture:
            return None
        # "Not modified", and no more: since the last time that the URL was captured.
        earlier = (e for e in reversed(self._successes[revisit.url]) if e.fetched_at <= revisit.fetched_at)
        return next(earlier, None)
