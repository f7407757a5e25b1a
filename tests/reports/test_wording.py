from reports.environment import link
from reports.wording import listed, percent, points, run_title


def test_rounding_never_turns_a_few_into_none_or_most_into_all():
    assert [*map(percent, [0, 0.0001, 0.9999, 1, None])] == ["0.0%", "<0.1%", ">99.9%", "100.0%", "–"]
    assert [*map(points, [0, -0.0002, 0.1])] == ["0.0", "−0.02", "+10.0"]


def test_runs_and_lists_are_written_as_in_prose():
    assert (
        listed([run_title("2027-01"), run_title("2027-01-05"), "later"])
        == "January 2027, 5 January 2027 and later"
    )


def test_only_a_web_address_becomes_a_link():
    assert link("javascript:alert('<b>')") == "javascript:alert(&#39;&lt;b&gt;&#39;)"
    assert link('https://a.org/"x', "A").startswith('<a href="https://a.org/&#34;x"')
