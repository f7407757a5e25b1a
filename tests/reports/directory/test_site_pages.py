import pytest

from reports.pages import addresses
from tests.support.directory import Page


@pytest.fixture
def page_of(site):
    return lambda name: Page(site / addresses.site(name))


def test_a_site_lists_its_rdf_its_parse_failures_and_its_broken_references(page_of):
    page = page_of("lab.example")
    assert "15 URLs: 11 analysed, 3 missing and 1 redirected" in page.text("processed")
    assert page.rows("rdf") == ["http://lab.example/about.rdf 3"]
    assert page.items("faults") == [
        "http://lab.example/bad.rdf RDF an invalid IRI",
        "http://lab.example/bad.xml XML line 3: bare &",
    ]
    assert page.items("broken") == [
        "http://lab.example/gone HTTP 404 on http://lab.example/",
        "http://lab.example/moved HTTP 404, after a redirect on http://lab.example/",
    ]


def test_a_site_shows_the_history_of_each_vocabulary(page_of):
    page = page_of("show0.com")
    histories = dict(
        zip(page.texts("//tbody/tr/th/a"), page.tree.xpath("//*[@class='strip']/@title"), strict=True)
    )
    assert histories == {
        "Dublin Core": "November 2026: used",
        "iTunes podcast tags": "November 2026: used",
        "Podcasting 2.0": "November 2026: absent; December 2026: used",
        "FeedBurner": "November 2026: used; December 2026: absent",
    }
    assert any("found only in earlier runs" in text for text in page.texts("//p"))


def test_a_site_that_was_not_measured_says_why(page_of):
    assert (
        page_of("down.example").text("status").startswith("Unreachable in January 2027: connection refused.")
    )
    assert page_of("old.example").text("status").startswith("Not in the latest survey. In November 2026")


def test_the_index_counts_what_the_pages_may_not_name(site):
    rows = Page(site / addresses.SITES).texts("//tbody/tr")
    assert "lab.example measured 11 5 2 6 3 4" in rows
    assert rows[-1].startswith("old.example until 2026-11")
