"""What each shard has done, as it writes that down, and the sum of those files."""

import time
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

import msgspec

from survey.crawl.messages import Candidate
from survey.records import Document
from survey.store.folder import replacing

State = Literal["waiting", "running", "done"]
ERRORS = ("failed", "refused", "out_of_time", "outside_network")


class SiteProgress(msgspec.Struct, array_like=True, gc=False):
    state: State = "running"
    pages: int = 0
    errors: int = 0


class Tally(msgspec.Struct):
    """What one shard has done in one pass; or, from the stages, which sites start or end."""

    stage: str
    sites: dict[str, SiteProgress] = {}
    seconds_left: float = 0
    written_at: float = 0

    def site(self, name: str) -> SiteProgress:
        return self.sites.get(name) or self.sites.setdefault(name, SiteProgress())

    def count(self, document: Document) -> None:
        site = self.site(document.site)
        site.pages += document.fetched_at is not None
        if document.analysis.outcome in ERRORS:
            site.errors += not Candidate(document.url, document.found_by, document.found_on).is_probe

    def save(self, path: Path) -> None:
        self.written_at = time.time()
        with replacing(path) as draft:
            draft.write_bytes(msgspec.json.encode(self))


def marking(stage: str, sites: Iterable[str], state: State) -> Tally:
    return Tally(stage, {site: SiteProgress(state) for site in sites})


def read_progress(folder: Path) -> Tally:
    """A run's tallies, added up. Their names begin with the number of their pass."""
    total = Tally("starting")
    last_pass = ""
    for path in sorted(folder.glob("[!.]*.json")):
        tally = msgspec.json.decode(path.read_bytes(), type=Tally)
        for name, part in tally.sites.items():
            site = total.site(name)
            if part.state == "waiting":  # a new round starts the site afresh
                site.pages = site.errors = 0
            site.state = "done" if site.state == "done" and part.state == "running" else part.state
            site.pages += part.pages
            site.errors += part.errors
        left = max(0, tally.seconds_left)
        number = path.name.partition("-")[0]
        total.seconds_left = max(total.seconds_left, left) if number == last_pass else left
        total.stage, total.written_at, last_pass = (
            tally.stage,
            max(total.written_at, tally.written_at),
            number,
        )
    return total
