from itertools import pairwise
from types import SimpleNamespace

import pytest
from lxml import etree

from reports.charts.sparkline import sparkline
from reports.charts.timeline import Line, Timeline
from reports.charts.trend import MOST_LINES, trend_chart


def timeline(*runs, **unusual):
    """Each run is a crawl that is comparable with the one before, unless `unusual[column][run]` differs."""
    usual = {"measured_sites": 76, "comparable": True, "source": "crawl", "archived_share": None}
    totals = [
        SimpleNamespace(
            run=run,
            previous_run=before,
            **{column: unusual.get(column, {}).get(run, value) for column, value in usual.items()},
        )
        for before, run in pairwise([None, *runs])
    ]
    return Timeline(totals, "Source: a test")


def found(chart, xpath):
    return etree.fromstring(chart.alone()).xpath(xpath, namespaces={"s": "http://www.w3.org/2000/svg"})


def test_runs_are_placed_by_their_dates_and_an_unmeasured_run_has_no_point():
    runs = ["2027-01-01", "2027-01-11", "2027-01-21", "2027-01-31"]
    axis = timeline(*runs, measured_sites={"2027-01-21": 0})
    line = Line("A", "#123456", dict.fromkeys(runs, 0.5))
    assert found(trend_chart([line], "T", axis), "//s:circle/@cx") == ["0.00%", "33.33%", "100.00%"]
    assert 'd="M3 3.0 29 3.0 81 3.0"' in sparkline(line, axis)


def test_a_line_breaks_at_the_one_dashed_rule_and_archived_runs_are_hollow():
    runs = ["2020-01", "2021-01", "2027-01", "2027-02"]
    axis = timeline(
        *runs, comparable={"2021-01": False}, source={"2020-01": "backfill", "2021-01": "backfill"}
    )
    chart = trend_chart([Line(name, "#123456", dict.fromkeys(runs, 0.5)) for name in "AB"], "T", axis)
    assert [path.count("M") for path in found(chart, "//s:path[@class='curve']/@d")] == [2, 2]
    assert [element.tag.endswith("line") for element in found(chart, "/*/*/*[@stroke-dasharray]")] == [True]
    assert found(chart, "/*/*/s:g/s:circle[@class='hollow']/@cx") == ["0.00%", "14.14%"] * 2


def test_each_line_has_a_colour_of_its_own_and_its_key_has_the_same():
    lines = [Line(f"Line {n}", "#2a78be", {"2027-01": 0.1, "2027-02": 1 - n / 20}) for n in range(20)]
    chart = trend_chart(lines, "T", timeline("2027-01", "2027-02"))
    drawn = found(chart, "//s:path[@class='curve']/@stroke")
    assert len(set(drawn)) == MOST_LINES
    assert found(chart, "//*[@class='ends']/s:text/preceding-sibling::*[1]/@stroke") == drawn
    assert [etree.fromstring(key.sample).get("stroke") for key in chart.names] == drawn


@pytest.mark.parametrize("share", [0, 0.5, 1])
def test_lines_that_end_together_are_labelled_apart_within_the_chart(share):
    lines = [Line(f"Line {n}", "#123456", {"2027-01": 0.5, "2027-02": share}) for n in range(MOST_LINES)]
    chart = trend_chart(lines, "T", timeline("2027-01", "2027-02"))
    heights = sorted(map(float, found(chart, "//*[@class='ends']/s:text/@y")))
    assert len(heights) == MOST_LINES
    assert all(lower - upper >= 14 for upper, lower in pairwise([0, *heights, 296]))


def test_a_saved_chart_has_its_title_period_sites_and_source():
    line = Line("A", "#123456", {"2027-01": 0.1, "2027-02": 0.2})
    chart = trend_chart([line], "Share of sites with A", timeline("2027-01", "2027-02"))
    assert found(chart, "//*[@class='sheet']//s:text/text()") == [
        "Share of sites with A",
        "January 2027 to February 2027; 76 sites measured in February 2027",
        "Source: a test",
    ]
