"""Which periods a backfill is for, and their order."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from survey.backfill.span import most_telling_first, periods_asked
from survey.errors import SurveyError

TODAY = date(2027, 5, 20)


@pytest.mark.parametrize(
    ("first", "last", "every", "runs"),
    [
        ("2024", "2026", "year", ["2024-01", "2025-01", "2026-01"]),
        ("2025-07", None, "year", ["2025-01", "2026-01"]),
        ("2026", "2030", "year", ["2026-01", "2027-01"]),
        ("2026-5", "2026", "quarter", ["2026-04", "2026-07", "2026-10"]),
        ("2027-03-15", "2027", "month", ["2027-03", "2027-04"]),
    ],
)
def test_the_periods_reach_from_the_first_to_the_last_but_leave_this_month_to_the_survey(
    first, last, every, runs
):
    assert [period.run for period in periods_asked(first, last, every, TODAY)] == runs


@pytest.mark.parametrize(
    ("first", "last", "message"),
    [
        ("2020", "2019", "is after --to"),
        ("2027-05", "2028", "leaves no past month"),
        ("16", None, "takes a year or a month"),
        ("2016", "2020-13", "--to takes a year or a month"),
        ("1066", None, "before there was a web"),
    ],
)
def test_a_span_that_makes_no_sense_is_refused(first, last, message):
    with pytest.raises(SurveyError, match=message):
        periods_asked(first, last, "month", TODAY)


@given(st.integers(1, 400))
def test_the_last_and_the_first_come_first_and_each_comes_once(count):
    order = most_telling_first(range(count))
    assert sorted(order) == list(range(count))
    assert order[:3] == list(dict.fromkeys([count - 1, 0, (count - 1) // 2]))
