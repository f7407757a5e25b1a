"""A schedule's cron expression: when it fires, what its runs are called, and which of them is owed."""

from datetime import datetime
from itertools import islice

from cronsim import CronSim, CronSimError

from flows.status.records import lacks_ending
from survey.errors import SurveyError
from survey.store.folder import DataFolder
from survey.store.lifecycle import runs_that_are

MONTHLY = "0 3 1 * *"
_ALIASES = {"@yearly": "0 0 1 1 *", "@monthly": "0 0 1 * *", "@weekly": "0 0 * * 0", "@daily": "0 0 * * *"}


class Cadence:
    """Times are in UTC."""

    def __init__(self, cron: str, now: datetime) -> None:
        self.cron = _ALIASES.get(cron.strip(), " ".join(cron.split()))
        try:
            if len(self.cron.split()) != 5:
                raise CronSimError("it needs five fields: minute, hour, day, month, weekday")
            months = [(time.year, time.month) for time in islice(CronSim(self.cron, now), 24)]
            if not months:
                raise CronSimError("it never fires")
        except CronSimError as error:
            raise SurveyError(
                f"--cron {cron!r} cannot be used ({error}). For 03:00 UTC on the first, give '0 3 1 * *'."
            ) from None
        self._naming = "%Y-%m" if len(set(months)) == len(months) else "%Y-%m-%d"

    def run_at(self, time: datetime) -> str:
        return time.strftime(self._naming)

    def next_firing(self, now: datetime) -> datetime:
        return next(CronSim(self.cron, now))

    def owed(self, folder: DataFolder, now: datetime) -> str | None:
        """The run to do now, if the latest firing has no sealed and reported run to show for it."""
        just_after = now.replace(second=59, microsecond=0)
        fired, current = self.run_at(next(CronSim(self.cron, just_after, reverse=True))), self.run_at(now)
        sealed, unfinished = folder.sealed_runs(), runs_that_are(folder, "unfinished")
        if done := [run for run in sealed if fired <= run <= current]:
            return done[-1] if lacks_ending(folder, done[-1]) else None
        if begun := [run for run in unfinished if fired <= run <= current]:
            return begun[-1]
        # A late survey is named for when it is made. A new data folder has missed nothing before today's run.
        return current if fired == current or sealed or unfinished else None
