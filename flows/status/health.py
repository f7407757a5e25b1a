"""`status --check`: whether a survey needs its operator. It reads the data folder, and asks no process."""

from datetime import datetime, timedelta

from flows.schedule.cadence import MONTHLY, Cadence
from flows.status.records import Attempt, Schedule
from flows.status.runs import attempt_summary, open_attempt, unfinished_run
from survey.store.folder import DataFolder

_GRACE = timedelta(minutes=1)  # for a run to start


def health(folder: DataFolder, cron: str | None, now: datetime) -> tuple[bool, str]:
    """Whether all is well, and a sentence that says why."""
    attempt, unfinished = open_attempt(folder), unfinished_run(folder)
    if attempt and attempt.outcome == "begun" and Attempt.is_alive(folder):
        if attempt.cause:
            return False, f"Run {attempt.run} failed, and is being tried again: {attempt.cause}"
        return True, f"Run {attempt.run} is under way."
    if attempt:
        return False, attempt_summary(folder, attempt)
    if unfinished and unfinished.running:
        return True, f"Run {unfinished.progress.run} is under way."
    if unfinished and not Attempt.of(folder):  # from before attempts were recorded
        return False, unfinished.summary()
    return _punctuality(folder, cron, now)


def _punctuality(folder: DataFolder, cron: str | None, now: datetime) -> tuple[bool, str]:
    schedule, sealed = Schedule.of(folder), folder.sealed_runs()
    told = cron or (schedule and schedule.cron)
    cadence = Cadence(told or MONTHLY, now)
    dead = " The scheduler is not running." if schedule and not Schedule.is_alive(folder) else ""
    owed = cadence.owed(folder, now - _GRACE) and cadence.owed(folder, now)
    if owed and not told:  # any day of the month will do
        owed = None if any(run.startswith(f"{owed}-") for run in sealed) else owed
    if owed and schedule and not dead and now - schedule.since < _GRACE:
        return True, f"Run {owed} is about to start."
    if owed:
        return False, f"Run {owed} is due, and is missing from {folder.root}.{dead}"
    if sealed:
        return True, f"Run {sealed[-1]} is sealed, and no other is due.{dead}"
    if schedule and now - _GRACE < (first := cadence.next_firing(schedule.since)):
        return True, f"The first run is due at {first:%F %R} UTC.{dead}"
    return False, f"{folder.root} holds no run.{dead}"
