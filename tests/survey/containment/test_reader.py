import asyncio
import subprocess
import sys
from datetime import UTC, datetime

import psutil
import pytest

from survey.analysis.response import read
from survey.containment.reader import Reader
from survey.errors import SurveyError
from survey.records import Capture
from tests.support.faults import faulty
from tests.support.waiting import wait_until
from tests.support.web import page


def capture(body, url="http://a.example/"):
    return Capture(url, datetime.now(UTC), 200, (("content-type", "text/html"),), body.encode())


def analysers(parent=None):
    return [child for child in psutil.Process(parent).children() if "survey.containment" in child.cmdline()]


@pytest.mark.parametrize("links", [1, 9000])
def test_the_analysis_is_that_of_a_plain_call(links):
    sound = capture(page(*(f"/{'long/' * 40}{n}" for n in range(links)), body='<svg xmlns:a="urn:a"/>'))
    assert Reader().read(sound) == read(sound)


@pytest.mark.parametrize(
    ("fault", "cause"), [("crash", "it crashed the parser"), ("swell", "it took over 500 MB of memory")]
)
def test_a_costly_document_is_over_limit_and_the_next_is_read(faults_met, fault, cause):
    stopped = Reader().read(capture(faulty(fault)))
    assert (stopped.outcome, stopped.detail) == ("over_limit", f"its analysis was stopped: {cause}")
    assert (stopped.http_status, stopped.media_type) == (200, "text/html")
    assert Reader().read(capture(page())).outcome == "analysed"
    assert len(analysers()) == 1


def test_an_analyser_that_is_killed_from_outside_costs_no_document():
    Reader().read(capture(page()))
    for analyser in analysers():
        analyser.kill()
    assert Reader().read(capture(page())).outcome == "analysed"


def test_an_analyser_that_cannot_start_is_no_fault_of_the_document(faults_met, monkeypatch):
    monkeypatch.setattr(sys, "executable", "/usr/bin/false")
    with pytest.raises(SurveyError, match="did not start"):
        Reader().read(capture(page()))


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere it ends only at its own limit of CPU time")
def test_an_analyser_that_spins_dies_with_its_parent(faults_met, tmp_path):
    (file := tmp_path / "spin.html").write_text(faulty("spin"))
    with subprocess.Popen([sys.executable, "-m", "flows", "inspect", file]) as parent:
        wait_until(faults_met)
        [analyser] = analysers(parent.pid)
        parent.kill()
    wait_until(lambda: not analyser.is_running() or analyser.status() == psutil.STATUS_ZOMBIE, timeout=4)


def test_the_time_that_a_loop_waits_for_its_analyser_is_counted():
    reader = Reader()
    asyncio.run(reader.read_in_loop(capture(page("/a"))))
    assert reader.held_up > 0
