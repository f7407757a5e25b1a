from datetime import UTC, date, datetime

import pytest

from survey.store.periods import Period, months_after, periods_between


@pytest.mark.parametrize(
    ("every", "runs"),
    [
        ("month", ["2020-11", "2020-12", "2021-01"]),
        ("quarter", ["2020-10", "2021-01"]),
        ("year", ["2020-01", "2021-01"]),
    ],
)
def test_a_period_is_named_for_its_first_month(every, runs):
    assert [period.run for period in periods_between(date(2020, 11, 30), date(2021, 1, 1), every)] == runs
    assert periods_between(date(2022, 1, 1), date(2021, 1, 1), every) == []


def test_a_period_ends_where_the_next_starts():
    quarter = Period.of(date(2021, 5, 17), "quarter")
    assert datetime(2021, 4, 1, tzinfo=UTC) in quarter
    assert datetime(2021, 6, 30, 23, 59, 59, tzinfo=UTC) in quarter
    assert datetime(2021, 7, 1, tzinfo=UTC) not in quarter


def test_months_are_counted_to_the_ends_of_a_month_and_of_the_calendar():
    assert months_after(datetime(2021, 5, 31, tzinfo=UTC), -3) == datetime(2021, 2, 28, tzinfo=UTC)
    assert datetime(9999, 12, 30, tzinfo=UTC) in Period.of(date(9999, 12, 30), "year")
    assert months_after(datetime(1, 1, 1, tzinfo=UTC), -3).year == 1
