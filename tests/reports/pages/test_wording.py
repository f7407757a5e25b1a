import pytest

from reports.pages.environment import link
from reports.pages.wording import listed, percent, points, reason, run_title


def test_rounding_never_turns_a_few_into_none_or_most_into_all():
    assert [*map(percent, [0, 0.0001, 0.9999, 1, None])] == ["0.0%", "<0.1%", ">99.9%", "100.0%", "–"]
    assert [*map(points, [0, -0.000002, -0.0002, 0.1])] == ["0.0", "0.0", "−0.02", "+10.0"]


def test_runs_and_lists_are_written_as_in_prose():
    assert (
        listed([run_title("2027-01"), run_title("2027-01-05"), "later"])
        == "January 2027, 5 January 2027 and later"
    )


def test_only_a_web_address_becomes_a_link():
    assert link("javascript:alert('<b>')") == "javascript:alert(&#39;&lt;b&gt;&#39;)"
    assert link('https://a.org/"x', "A").startswith('<a href="https://a.org/&#34;x"')


@pytest.mark.parametrize(
    ("detail", "clause"),
    [
        (
            "failed: robots.txt could not be read: it answered 503",
            "robots.txt could not be read (it answered 503)",
        ),
        (
            "3 of 8 requests went wrong; the first was failed: HTTP 503",
            "3 of 8 requests went wrong (first, HTTP 503)",
        ),
        ("its roots arrive at my_site.org:8080", "its roots arrive at my_site.org:8080"),
        ("out_of_time", "out of time"),
    ],
)
def test_a_reason_reads_as_a_clause(detail, clause):
    assert reason(detail) == clause
