import pytest
from msgspec.structs import astuple

from survey.analysis.limits import MAX_DETAILED, MAX_DETAILS
from survey.analysis.markup.namespaces import OWN_ELEMENTS
from tests.support.analyses import XHTML, analysed, observed, terms

RSS, OPML = OWN_ELEMENTS["rss"], OWN_ELEMENTS["opml"]


def feed(content):
    return analysed(f'<rss version="2.0" xmlns:p="urn:p"><channel>{content}</channel></rss>')


def uses(result, term):
    return {astuple(row)[2:5]: row.occurrences for row in result.term_details if row.term == term}


@pytest.mark.parametrize("flaw", ["", " & "])
def test_an_element_is_recorded_with_its_parent_attributes_and_short_values(flaw):
    item = '<item><p:transcript url="https://a.org/1" type="text/vtt" xml:lang="en"/></item>'
    result = feed(f"{flaw}<p:locked>\n yes </p:locked><p:transcript/>{item * 2}")
    assert uses(result, "transcript") == {
        ("channel", None, None): 1,
        ("item", None, None): 2,
        ("item", "url", None): 2,
        ("item", "type", "text/vtt"): 2,
        ("item", "xml:lang", "en"): 2,
    }
    assert uses(result, "locked") == {("channel", None, "yes"): 1}
    assert uses(result, "rss") == {(None, None, None): 1, (None, "version", "2.0"): 1}


@pytest.mark.parametrize(
    "value",
    ["me@a.org", "Me (me@a.org)", "http://a.org", "//a.org/b", "a.org/b", "www.a.org", "/b", "a" * 41],
)
def test_an_address_or_a_long_value_is_never_kept(value):
    assert uses(feed(f'<p:a b="{value}">{value}</p:a>'), "a") == {
        ("channel", None, None): 1,
        ("channel", "b", None): 1,
    }


def test_values_that_differ_from_item_to_item_are_not_kept():
    kinds = ["full"] * 30 + ["bonus"] * 5 + ["trailer"]
    result = feed(
        "".join(f"<p:a n='{n}' kind='{kind}'>{'x' * (n + 1)}</p:a>" for n, kind in enumerate(kinds))
    )
    assert {key[1:]: times for key, times in uses(result, "a").items()} == {
        (None, None): 36,
        ("n", None): 36,
        ("kind", "full"): 30,
        ("kind", "bonus"): 5,
        ("kind", "trailer"): 1,
    }


def test_a_title_is_never_a_value_and_spaces_are_tidied():
    result = feed("<title>A</title><category>Arts\xa0and\n crafts</category>")
    assert uses(result, "title") == {("channel", None, None): 1}
    assert uses(result, "category") == {("channel", None, "Arts and crafts"): 1}


def test_a_long_document_gives_its_first_elements_and_those_that_are_new_after_them():
    result = feed("<item/>" * 2 * MAX_DETAILED + "<p:last>yes</p:last>")
    assert uses(result, "item") == {("channel", None, None): MAX_DETAILED - 2}
    assert uses(result, "last") == {("channel", None, "yes"): 1}
    assert len(feed("".join(f"<p:a{n} b='c'/>" for n in range(900))).term_details) == MAX_DETAILS


def test_the_own_elements_of_rss_and_opml_are_terms_and_no_observations():
    result = feed("<item><description><p>Not <b>RSS</b></p></description><i:undeclared/></item>")
    assert terms(result) == {(RSS, term, "element"): 1 for term in ("rss", "channel", "item", "description")}
    assert {row.term for row in result.term_details} == {"rss", "channel", "item", "description"}
    assert observed(result) == {("urn:p", "tag", "quotes")}
    result = analysed('<opml><outline type="rss"/></opml>')
    assert (terms(result)[OPML, "outline", "element"], result.observations) == (1, ())
    assert uses(result, "outline")["opml", "type", "rss"] == 1


@pytest.mark.parametrize(
    "document", [f'<html xmlns="{XHTML}"><p/></html>', '<svg xmlns="urn:s"/>', "<a><b/></a>"]
)
def test_pages_pictures_and_other_elements_without_a_namespace_have_no_details(document):
    assert analysed(document).term_details == ()
