from datetime import UTC, datetime

import pytest

from flows.schedule.cadence import Cadence
from survey.errors import SurveyError

MONTHLY = "0 3 1 * *"


def owed(folder, cron, now, sealed=(), unfinished=()):
    for path in [*map(folder.snapshot, sealed), *(folder.work(run) / "run.json" for run in unfinished)]:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    now = datetime.fromisoformat(now).replace(tzinfo=UTC)
    return Cadence(cron, now).owed(folder, now)


@pytest.mark.parametrize(
    ("cron", "now", "sealed", "unfinished", "run"),
    [
        (MONTHLY, "2027-02-01 02:59:59.9", ["2027-01"], [], None),
        (MONTHLY, "2027-02-01 03:00:00", ["2027-01"], [], "2027-02"),
        (MONTHLY, "2027-02-17", ["2027-01"], [], "2027-02"),
        (MONTHLY, "2027-02-17", ["2027-01", "2027-02"], [], None),
        (MONTHLY, "2027-02-17", [], [], "2027-02"),
        (MONTHLY, "2027-05-17", ["2027-01"], [], "2027-05"),
        (MONTHLY, "2027-02-01 01:00", [], ["2027-01"], "2027-01"),
        (MONTHLY, "2027-02-01 04:00", [], ["2027-01"], "2027-02"),
        ("0 3 15 * *", "2027-02-04", [], [], None),
        ("0 3 1 */3 *", "2027-02-04", ["2026-10"], [], "2027-02"),
        ("0 3 1 */3 *", "2027-03-04", ["2027-02"], [], None),
        ("@weekly", "2027-01-06", ["2026-12-27"], [], "2027-01-06"),
        ("@weekly", "2027-01-07", ["2027-01-06"], [], None),
        ("0 3 1,15 * *", "2027-01-15 03:00", ["2027-01-01"], [], "2027-01-15"),
        ("* * * * *", "2027-01-06 10:00", ["2027-01-06"], [], None),
    ],
)
def test_the_latest_firing_is_owed_one_run(folder, cron, now, sealed, unfinished, run):
    assert owed(folder, cron, now, sealed, unfinished) == run


def test_a_sealed_run_is_owed_until_it_has_its_report(folder):
    folder.work("2027-02.unreported").parent.mkdir(parents=True)
    folder.work("2027-02.unreported").touch()
    assert owed(folder, MONTHLY, "2027-02-17", ["2027-02"]) == "2027-02"


@pytest.mark.parametrize("cron", ["", "0 3 1 *", "0 0 3 1 * *", "61 * * * *", "0 0 30 2 *"])
def test_an_expression_that_cannot_fire_is_refused(cron):
    with pytest.raises(SurveyError, match="--cron"):
        Cadence(cron, datetime.now(UTC))
