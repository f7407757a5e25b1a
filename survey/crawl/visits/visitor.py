"""A visit to one URL: its capture is archived and analysed, whatever source it came from."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from survey.analysis.response import read
from survey.crawl.policy.clock import yield_to_loop
from survey.crawl.visits.source import CaptureSource, Domains, NoResponse
from survey.records import Analysis, Capture, Place
from survey.settings import Settings


class Visit(NamedTuple):
    analysis: Analysis
    fetched_at: datetime | None = None
    place: Place | None = None
    capture: Capture | None = None  # lacking when the visit is replayed


@dataclass(frozen=True)
class Visitor:
    source: CaptureSource
    settings: Settings
    archive: Callable[[Capture], Place | None] = lambda capture: None

    async def visit(self, url: str, domains: Domains, *, exempt: bool = False) -> Visit:
        """Raises OtherDomain rather than ask a host outside `domains`."""
        try:
            capture = await self.source.capture(url, domains, exempt=exempt)
        except NoResponse as failure:
            return Visit(failure.analysis)
        await yield_to_loop(len(capture.body))
        place = self.archive(capture)
        await yield_to_loop(len(capture.body))
        analysis = read(capture, handle_proxy=self.settings.handle_proxy)
        await yield_to_loop(len(capture.body))
        return Visit(analysis, capture.fetched_at, place, capture)
