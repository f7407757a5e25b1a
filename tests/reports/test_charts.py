import os
import subprocess
import sys
from itertools import pairwise

import pytest
from lxml import etree

from reports.charts.lines import Line, line_chart


def elements(chart, name):
    return etree.fromstring(str(chart)).findall(f".//{{*}}{name}")


def test_runs_are_placed_by_their_dates_and_an_unmeasured_run_is_a_gap():
    shares = {"2027-01-01": 0.1, "2027-01-11": 0.2, "2027-01-21": None, "2027-01-31": 0.3}
    first, second, last = (
        float(use.get("x")) for use in elements(line_chart([Line("A", "#123456", shares)], "T", {}), "use")
    )
    assert last - first == pytest.approx(3 * (second - first))


def test_the_users_matplotlibrc_changes_nothing(tmp_path):
    (tmp_path / "matplotlibrc").write_text("text.usetex: True\nsavefig.bbox: tight\nlines.marker: x\n")
    lines = [Line("A", "#123456", {"2027-01": 0.1, "2027-02": 0.2})]
    script = f"from reports.charts.lines import *; print(line_chart({lines}, 'T', {{}}), end='')"
    environment = os.environ | {"MATPLOTLIBRC": str(tmp_path)}
    drawn = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert drawn == line_chart(lines, "T", {})


@pytest.mark.parametrize("share", [0, 0.5, 1])
def test_lines_that_end_together_are_labelled_apart_within_the_chart(share):
    chart = line_chart(
        [Line(f"Line {n}", "#123456", {"2027-01": 0.5, "2027-02": share}) for n in range(8)], "T", {}
    )
    heights = sorted(float(text.get("y")) for text in elements(chart, "text") if text.text.startswith("Line"))
    assert len(heights) == 8
    assert all(lower - upper >= 15 for upper, lower in pairwise([0, *heights, 312]))
