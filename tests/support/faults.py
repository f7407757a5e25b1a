"""Documents that crash, stall or swell their analyser, whatever the real parsers withstand."""

import os
from pathlib import Path

import pytest

from survey.containment.analyser import stop_idle
from tests.support.web import page

_FAULTY = Path(__file__).with_name("faulty")


def faulty(fault, *hrefs):
    """A page on which the analyser will `crash`, `spin` or `swell`."""
    return page(*hrefs, body=f"<!--fault:{fault}-->")


@pytest.fixture
def faults_met(tmp_path, monkeypatch):
    """Arms the analysers of this process and of commands. Gives the faulty URLs that they met."""
    log = tmp_path / "faults-met"
    log.touch()
    monkeypatch.setenv("FAULTS_MET", str(log))
    monkeypatch.setenv("PYTHONPATH", str(_FAULTY), prepend=os.pathsep)
    monkeypatch.syspath_prepend(_FAULTY)
    stop_idle()
    yield lambda: log.read_text().split()
    stop_idle()
