"""How far a run is. Each shard keeps a small file up to date, so that reading it is quick at any size."""

import fcntl
import math
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

import msgspec

from survey.crawl.work import Work
from survey.records import Document
from survey.store.folder import DataFolder, replacing

State = Literal["waiting", "running", "done"]
_ERRORS = ("failed", "refused", "out_of_time", "outside_network")
_ORDER = {"running": 0, "waiting": 1, "done": 2}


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
        site.errors += document.reading.outcome in _ERRORS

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


@dataclass(frozen=True)
class Standing:
    """Where an unfinished run stands."""

    run: str
    stage: str
    sites: dict[str, SiteProgress]
    completed: float  # from 0 to 1
    seconds_left: float | None  # at most; unknown between passes

    @cached_property
    def states(self) -> Counter[State]:
        return Counter(site.state for site in self.sites.values())

    @property
    def pages(self) -> int:
        return sum(site.pages for site in self.sites.values())

    @property
    def errors(self) -> int:
        return sum(site.errors for site in self.sites.values())

    @property
    def time_left(self) -> str | None:
        """Rounded up: `40 s`, `25 min`, `3 h 05 min`."""
        if not self.seconds_left:
            return None
        if self.seconds_left <= 59:
            return f"{math.ceil(self.seconds_left)} s"
        hours, minutes = divmod(math.ceil(self.seconds_left / 60), 60)
        return f"{hours} h {minutes:02} min" if hours else f"{minutes} min"

    def by_interest(self) -> list[tuple[str, SiteProgress]]:
        """The sites that are running, then waiting, then done; in each, those with most errors first."""
        return sorted(self.sites.items(), key=lambda item: (_ORDER[item[1].state], -item[1].errors, item[0]))


def standing_of(work: Work) -> Standing | None:
    """None when the run has no work folder, which sealing may remove at any moment."""
    try:
        tally = read_progress(work.progress)
        budget = work.settings().pages_per_site
        sites = tally.sites or {site.site: SiteProgress("waiting") for site in work.seeds()}
    except FileNotFoundError:
        return None
    spent = sum(budget if site.state == "done" else min(site.pages, budget - 1) for site in sites.values())
    return Standing(
        work.name, tally.stage, sites, spent / (budget * len(sites) or 1), tally.seconds_left or None
    )


def final_standing(folder: DataFolder, run: str) -> Standing:
    """From the snapshot, since the last tallies can be gone before anyone has read them."""
    from survey.store.snapshots import (  # DuckDB is slow to import, and `status` is to be quick
        attach,
        connect,
    )

    with connect() as db:
        snapshot = attach(db, folder, run)
        rows = db.execute(f"""
            SELECT site, count(fetched_at), count(*) FILTER (outcome IN {_ERRORS})
            FROM {snapshot}.sites LEFT JOIN {snapshot}.documents USING (site) GROUP BY site
        """).fetchall()
    return Standing(run, "sealed", {site: SiteProgress("done", *counts) for site, *counts in rows}, 1, None)


@contextmanager
def running(work: Work) -> Iterator[None]:
    """Let `is_running` say yes, until this ends or the process dies.

    The folder's own lock will not do: a run that started while someone was testing it would be refused.
    This one is waited for. The caller holds the folder's, so if this one is held too, it is by the caller.
    """
    if is_running(work):
        yield
        return
    with (work.path / ".running").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def is_running(work: Work) -> bool:
    try:
        with (work.path / ".running").open() as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except FileNotFoundError:
        pass
    return False
