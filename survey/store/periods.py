"""The months, quarters and years that past runs stand for. A period's run is named for its first month."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Literal, Self

Every = Literal["month", "quarter", "year"]

_MONTHS: dict[Every, int] = {"month": 1, "quarter": 3, "year": 12}


@dataclass(frozen=True, order=True)
class Period:
    start: datetime
    end: datetime  # the first moment after it

    @classmethod
    def of(cls, day: date, every: Every) -> Self:
        """The calendar's period that holds this day, or this moment in UTC."""
        months = _MONTHS[every]
        start = datetime(day.year, day.month - (day.month - 1) % months, 1, tzinfo=UTC)
        return cls(start, months_after(start, months))

    @property
    def run(self) -> str:
        return self.start.date().isoformat()[:7]

    def __contains__(self, moment: datetime) -> bool:
        return self.start <= moment < self.end


def periods_between(first: date, last: date, every: Every) -> list[Period]:
    """From the period that holds `first` to the one that holds `last`."""
    periods, period, final = [], Period.of(first, every), Period.of(last, every)
    while period < final:
        periods.append(period)
        period = Period.of(period.end, every)
    return [*periods, final] if period == final else []


def months_after(moment: datetime, months: int) -> datetime:
    """The same day of that month, or its last. Beyond the calendar's years, their first or last moment."""
    year, month = divmod(moment.year * 12 + moment.month - 1 + months, 12)
    if not datetime.min.year <= year <= datetime.max.year:
        return (datetime.max if months > 0 else datetime.min).replace(tzinfo=UTC)
    return moment.replace(year, month + 1, min(moment.day, monthrange(year, month + 1)[1]))
