"""`backfill/`: a data folder inside the data folder, in which periods are made until they are sealed.

No other command looks there for runs, so none can take a period for a crawl, and the data folder's own lock
is needed only to move one in.
"""

import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from survey.records import SAMPLING_VERSION, Site
from survey.settings import Settings
from survey.store.folder import DataFolder, move
from survey.store.lifecycle import owe_report, state_of
from survey.store.work import Work


@dataclass(frozen=True)
class BackfillFolder:
    outer: DataFolder

    @property
    def inner(self) -> DataFolder:
        return DataFolder(self.outer.root / "backfill")

    def cache(self, archive: str) -> Path:
        return self.inner.root / f"replies-{sha256(archive.encode()).hexdigest()[:8]}.sqlite"

    @property
    def agenda(self) -> Work:
        """Its `runs` are those that the backfill is for, in the order that they are made."""
        return Work(self.inner, "agenda")

    def is_taken(self, run: str) -> bool:
        """Whether the data folder has anything of that name, be it only an archive."""
        half_moved = self.inner.snapshot(run).exists() and not self.inner.archive(run).exists()
        return state_of(self.outer, run) != "absent" or (self.outer.archive(run).exists() and not half_moved)

    def start_or_resume(
        self, run: str, settings: Settings, sites: list[Site], backfill: Mapping[str, str]
    ) -> Work:
        """A period that was begun otherwise starts again. That is cheap: the archive's replies are kept."""
        work = Work(self.inner, run)
        if not (
            work.started
            and (work.settings(), work.seeds(), work.run().sampling_version)
            == (settings, sites, SAMPLING_VERSION)
            and backfill.items() <= work.run().settings.items()
        ):
            work.start(settings, sites, backfill=backfill)
        return work

    def move_in(self, run: str) -> bool:
        """Under the data folder's lock. Safe to repeat after a kill, as the snapshot goes last."""
        if self.is_taken(run):
            self.inner.set_aside(self.inner.snapshot(run), self.inner.archive(run))
            return False
        if self.inner.archive(run).exists():
            move(self.inner.archive(run), self.outer.archive(run))
        self.outer.work(run).parent.mkdir(exist_ok=True)
        owe_report(Work(self.outer, run))
        move(self.inner.snapshot(run), self.outer.snapshot(run))
        Work(self.inner, run).remove()
        return True

    def runs_left(self) -> list[str]:
        return [run for run in self.agenda.read("runs", list[str]) if not self.is_taken(run)]

    def remove_if_done(self) -> None:
        """A command that had nothing to do must not cost an interrupted one its replies."""
        if not (self.agenda.has("runs") and self.runs_left()):
            shutil.rmtree(self.inner.root)
