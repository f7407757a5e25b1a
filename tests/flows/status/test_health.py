from datetime import UTC, datetime

import pytest

from flows.status.health import health
from flows.status.records import Attempt, Schedule
from tests.support.command import nssurvey


def at(time):
    return datetime.fromisoformat(time).replace(tzinfo=UTC)


@pytest.mark.parametrize(
    ("sealed", "cron", "now", "verdict"),
    [
        (["2027-01"], None, "2027-02-01 02:59", "2027-01 is sealed"),
        (["2027-01"], None, "2027-02-01 03:00:30", "2027-01 is sealed"),
        (["2027-01"], None, "2027-02-01 03:02", "2027-02 is due"),
        (["2027-02-03"], None, "2027-02-10", "2027-02-03 is sealed"),
        (["2027-01"], "0 3 15 * *", "2027-02-10", "2027-01 is sealed"),
        (["2027-01"], "0 3 15 * *", "2027-02-16", "2027-02 is due"),
        (["2027-02-03"], "0 0 * * *", "2027-02-04 01:00", "2027-02-04 is due"),
        ([], "0 3 15 * *", "2027-01-10", "first run is due at 2027-01-15"),
        ([], "0 3 15 * *", "2027-02-10", "holds no run"),
    ],
)
def test_a_due_run_is_missed_although_the_scheduler_has_died(folder, sealed, cron, now, verdict):
    folder.snapshot("").parent.mkdir(parents=True)
    for run in sealed:
        folder.snapshot(run).touch()
    if cron:
        Schedule(cron, at("2027-01-05")).save(folder)
    healthy, said = health(folder, None, at(now))
    assert verdict in said and healthy == ("sealed" in verdict or "first" in verdict)
    assert ("scheduler is not running" in said) == bool(cron)


def test_a_run_under_way_is_well_until_it_is_killed_or_if_it_has_failed_before(folder):
    folder.root.mkdir()
    Attempt("2027-01").save(folder)
    with Attempt.living(folder):
        assert health(folder, None, at("2027-01-05")) == (True, "Run 2027-01 is under way.")
        Attempt("2027-01", cause="No network.").save(folder)
        assert not health(folder, None, at("2027-01-05"))[0]
    healthy, verdict = health(folder, None, at("2027-01-05"))
    assert not healthy and "was interrupted" in verdict


def test_check_prints_one_line_and_promises_a_retry_only_while_the_scheduler_lives(folder):
    folder.root.mkdir()
    Attempt("2027-01", "failed", cause="No network.\n  a is \x1bdown").save(folder)
    Schedule("0 3 1 * *", at("2027-01-01"), retry_at=at("2027-01-05 12:00")).save(folder)
    with Schedule.living(folder):
        result = nssurvey("status", "--check", "--data", folder.root, check=False)
    assert result.returncode == 1
    assert result.stdout.endswith("tried again at 2027-01-05 12:00:00 UTC: No network. a is \\x1bdown\n")
    assert "tried again" not in health(folder, None, at("2027-01-05"))[1]
