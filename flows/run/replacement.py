"""`--replace` on a sealed run: the new one is made beside it, and takes its place only once sealed."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from flows.terminal.output import notify
from survey.store.folder import DataFolder, move


@dataclass(frozen=True)
class Replacing(DataFolder):
    """A data folder as the replacement sees it: the snapshot and archive of `run` are under `replacing/`."""

    run: str

    @property
    def stage(self) -> Path:
        return self.root / "replacing" / self.run

    def snapshot(self, run: str) -> Path:
        return self.stage / "snapshot.duckdb" if run == self.run else super().snapshot(run)

    def archive(self, run: str) -> Path:
        return self.stage / "archive" if run == self.run else super().archive(run)

    def move_in(self) -> None:
        """Safe to repeat after a kill. A snapshot is never beside another crawl's archive."""
        folder, run = DataFolder(self.root), self.run
        if self.archive(run).exists():
            aside = folder.set_aside(folder.snapshot(run), folder.archive(run))
            notify(f"What {run} held before is now in {aside}")
            move(self.archive(run), folder.archive(run))
        move(self.snapshot(run), folder.snapshot(run))
        shutil.rmtree(self.stage)
