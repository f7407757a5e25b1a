"""Which captures belong to a run, by their dates."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, time, timedelta

from survey.importing.choice import Choice
from survey.store.folder import run_date
from survey.store.periods import Every, Period, months_after

_MONTHS_BEFORE, _MONTHS_AFTER = 3, 12  # a crawl may start early, and a year's run is named for its January


def start_of(run: str) -> datetime:
    return datetime.combine(run_date(run), time(), UTC)


def within_window(candidates: Sequence[Choice], run: str) -> tuple[list[Choice], list[Choice]]:
    """The captures of the run's own time, and the others."""
    window = _window(run)
    return (
        [choice for choice in candidates if choice.entry.fetched_at in window],
        [choice for choice in candidates if choice.entry.fetched_at not in window],
    )


def by_period(candidates: Iterable[Choice], every: Every) -> dict[str, list[Choice]]:
    """The captures of each period that has any, under the name of its run, oldest first."""
    runs: dict[str, list[Choice]] = {}
    for choice in candidates:
        runs.setdefault(Period.of(choice.entry.fetched_at, every).run, []).append(choice)
    return dict(sorted(runs.items()))


def untimely(others: Sequence[Choice], run: str) -> str:
    """What to tell the user about the captures that are not of the run's time."""
    window, times = _window(run), [choice.entry.fetched_at for choice in others]
    early = [moment for moment in times if moment < window.start]
    late = [moment for moment in times if moment >= window.end]
    dated = " and ".join(_days(min(side), max(side)) for side in (early, late) if side)
    return (
        f"{len(others):,} {'capture' if len(others) == 1 else 'captures'} dated {dated}, while the run {run} "
        f"takes those of {_days(window.start, window.end - timedelta.resolution)}"
    )


def _window(run: str) -> Period:
    start = start_of(run)
    return Period(months_after(start, -_MONTHS_BEFORE), months_after(start, _MONTHS_AFTER))


def _days(first: datetime, last: datetime) -> str:
    return " to ".join(dict.fromkeys((first.date().isoformat(), last.date().isoformat())))
