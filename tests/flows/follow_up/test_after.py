import subprocess
from pathlib import Path

import psutil
import pytest

from flows.follow_up.after import run_after
from survey.errors import SurveyError
from tests.support.questions import examples
from tests.support.waiting import wait_until


def test_a_command_that_hangs_is_stopped_with_all_that_it_started(folder, tmp_path, monkeypatch):
    monkeypatch.setattr("flows.follow_up.after._HOURS", 0.0002)
    with pytest.raises(SurveyError, match="was stopped after"):
        run_after(f"sleep 600 & echo $! > {tmp_path}/pid; wait", folder, "2027-01")
    pid = int((tmp_path / "pid").read_text())
    wait_until(lambda: not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE, 10)


def test_the_manuals_script_publishes_the_site_to_a_branch_again_and_again(folder, tmp_path):
    manual = (Path(__file__).parents[3] / "docs" / "operating.md").read_text("utf-8")
    [script] = [example for example in examples(manual, "sh") if "gh-pages" in example]
    assert script.count("git@github.com:YOU/survey.git") == 1  # so the push below stays on this machine
    git = ["git", "--git-dir", tmp_path / "remote.git"]
    subprocess.run([*git, "init", "--quiet", "--bare"], check=True)
    folder.site.mkdir(parents=True)
    for run in ("2027-01", "2027-02"):
        (folder.site / f"{run}.html").touch()
        run_after(script.replace("git@github.com:YOU/survey.git", str(git[-1])), folder, run)
    files = subprocess.check_output([*git, "ls-tree", "--name-only", "gh-pages"], text=True)
    assert files.split() == [".nojekyll", "2027-01.html", "2027-02.html"]
