"""`--from`, `--to` and `--every`: which periods a backfill is for, and in what order it takes them."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from survey.errors import SurveyError
from survey.store.periods import Every, Period, periods_between

_FIRST_YEAR = 1991  # of the web


def periods_asked(first: str, last: str | None, every: Every, today: date) -> list[Period]:
    """Oldest first. None is named for this month or later: those names are for the monthly survey."""
    start = _day(first, "--from", "01")
    end = _day(last, "--to", "12") if last else Period.of(today, every).start.date() - timedelta(days=1)
    if last and end < start:
        raise SurveyError(f"--from {first} is after --to {last}.")
    end = min(end, today.replace(day=1) - timedelta(days=1))
    if not (periods := periods_between(start, end, every)):
        raise SurveyError(f"--from {first} leaves no past {every}. For the present, use `nssurvey run`.")
    return periods


def most_telling_first(periods: Sequence[Period]) -> list[Period]:
    """The last, the first, and then the middle of each gap: stopped anywhere, they cover the whole span."""
    order, gaps = [len(periods) - 1, 0], [(0, len(periods) - 1)]
    for low, high in gaps:
        if high - low > 1:
            order.append(middle := (low + high) // 2)
            gaps += [(middle, high), (low, middle)]
    return [periods[index] for index in dict.fromkeys(order)]


def _day(text: str, option: str, month_of_a_year: str) -> date:
    if written := re.fullmatch(r"(\d{4})(?:-(\d\d?)(?:-(\d\d?))?)?", text.strip(), re.ASCII):
        year, month, day = written.groups()
        if int(year) < _FIRST_YEAR:
            raise SurveyError(f"{option} {text} is before there was a web to archive.")
        try:
            return date(int(year), int(month or month_of_a_year), int(day or 1))
        except ValueError:
            pass
    raise SurveyError(f"{option} takes a year or a month, such as 2016 or 2016-07, not {text!r}.")
