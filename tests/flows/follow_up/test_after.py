import psutil
import pytest

from flows.follow_up.after import run_after
from survey.errors import SurveyError
from tests.support.waiting import wait_until


def test_a_command_that_hangs_is_stopped_with_all_that_it_started(folder, tmp_path, monkeypatch):
    monkeypatch.setattr("flows.follow_up.after._HOURS", 0.0002)
    with pytest.raises(SurveyError, match="was stopped after"):
        run_after(f"sleep 600 & echo $! > {tmp_path}/pid; wait", folder, "2027-01")
    pid = int((tmp_path / "pid").read_text())
    wait_until(lambda: not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE, 10)
