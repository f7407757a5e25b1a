import pytest

from survey.analysis.limits import MAX_FACT, MAX_LINKS, MAX_STATEMENTS, MAX_TERMS
from tests.support.analyses import analysed, links, page

MANY = 100_000
LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
REFUSED = {
    "nested XML": ("<svg>" * MANY + "</svg>" * MANY, "nested elements"),
    "nested broken XML": ("<rss>&" + "<a>" * MANY, "nested elements"),
    "HTML elements": ("<html>" + "<br>" * 11 * MANY, "elements"),
    "nested JSON": ('{"@context": "urn:a", "a": ' + "[" * MANY, "nested JSON"),
    "declarations": ("<a " + " ".join(f'xmlns:p{n}="urn:{n}"' for n in range(MANY)) + "/>", "declarations"),
    "a long namespace": (f'<a xmlns="urn:{"a" * MANY}"/>', "namespace name"),
    "laughs": (f'<!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]><a>&e10;</a>', "entities"),
    "a large entity used often": (
        f'<!DOCTYPE a [<!ENTITY e "{"a" * MANY}">]><a>{"&e;" * MANY}</a>',
        "entities",
    ),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_document_past_a_limit_is_refused_with_the_cause(name):
    document, cause = REFUSED[name]
    result = analysed(document)
    assert (result.outcome, result.observations) == ("over_limit", ())
    assert cause in result.detail


def test_documents_within_the_limits_are_read():
    assert analysed("<svg>" * 2000 + "</svg>" * 2000).well_formed
    assert analysed("<feed>" + '<a xmlns="urn:a"/>' * 20_000 + "</feed>").terms[0].occurrences == 20_000
    assert links(page("<p><font size=1>a</font><td>" * 5000 + '<a href="/end">')) == {"/end": "page"}
    assert links(page("<table>" + "<tr><td><font size=1><a href=/x>a<td><b>c" * 3000)) == {"/x": "page"}


@pytest.mark.parametrize(
    "doctype",
    [
        '[<!ENTITY e SYSTEM "{text}">]',
        'SYSTEM "{dtd}" [<!ENTITY f "g">]',
        '[<!ENTITY % p SYSTEM "{dtd}">%p;]',
    ],
)
def test_nothing_is_read_from_disk(doctype, tmp_path):
    text, dtd = tmp_path / "text", tmp_path / "dtd"
    text.write_text("private")
    dtd.write_text('<!ENTITY e "private">')
    result = analysed(f"<!DOCTYPE rss {doctype.format(text=text, dtd=dtd)}><rss><title>A&e;</title></rss>")
    assert result.well_formed
    assert result.title in ("A", "A&e;")


def test_announced_links_outlast_the_cap():
    result = page("".join(f"<a href=/{n}></a>" for n in range(MAX_LINKS + 5)) + "<link rel=feed href=/feed>")
    assert (len(result.links), links(result)["/feed"]) == (MAX_LINKS, "feed")
    assert "links are kept" in result.detail


def test_statements_terms_and_facts_are_capped():
    result = analysed("@prefix : <urn:a> . :s :p " + ",".join(map(str, range(MAX_STATEMENTS + 5))) + " .")
    assert (len(result.statements), result.rdf_error) == (MAX_STATEMENTS, None)
    assert "statements are kept" in result.detail
    names = "".join(f"<e{n}/>" for n in range(MAX_TERMS + 5))
    result = analysed(f'<feed xmlns="urn:a"><title>{"a" * MANY}</title>{names}</feed>')
    assert (len(result.terms), len(result.title)) == (MAX_TERMS, MAX_FACT)
