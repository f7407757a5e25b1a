import json

import pytest

from survey.analysis.limits import MAX_CONTEXT_KEYS, MAX_FACT, MAX_LINKS, MAX_STATEMENTS, MAX_TERMS
from tests.support.analyses import analysed, links, page, terms

MANY = 100_000
LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
REFUSED = {
    "nested XML": ("<svg>" * MANY + "</svg>" * MANY, "nested elements"),
    "nested broken XML": ("<rss>&" + "<a>" * MANY, "nested elements"),
    "nested HTML": ("<html>" + "<div>" * MANY, "nested elements"),
    "HTML nested by misplaced end tags": ("<html>" + "<x><p></x></p>" * 3 * MANY, "tangled"),
    "nested JSON": ('{"@context": "urn:a", "a": ' + "[" * MANY, "nested JSON"),
    "declarations": ("<a " + " ".join(f'xmlns:p{n}="urn:{n}"' for n in range(MANY)) + "/>", "declarations"),
    "attributes": ("<html " + " ".join(f"a{n}=1" for n in range(MANY)) + ">", "attributes"),
    "attributes with >": ("<html><p " + " ".join(f'a{n}=">"' for n in range(45_000)) + ">", "attributes"),
    "attributes with tags": (
        "<html><p " + "".join(f"a{n} = '<a>\"'" for n in range(9000)) + ">",
        "attributes",
    ),
    "repeated roots": ("".join(f"<html a{n}>" for n in range(MANY)), "nested elements"),
    "a long namespace": (f'<a xmlns="urn:{"a" * MANY}"/>', "namespace name"),
    "laughs": (f'<!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]><a>&e10;</a>', "entities"),
    "a large entity used often": (
        f'<!DOCTYPE a [<!ENTITY e "{"a" * MANY}">]><a>{"&e;" * MANY}</a>',
        "entities",
    ),
    "quoted triples": ("@prefix : <urn:a> . :a :b " + "<<( :a :b " * MANY, "quoted triples"),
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
    "left_open",
    [
        "".join(f"<b id={n}>" for n in range(600)) + "<i {}>",
        "<A {} " + " ".join(f"a{n}" for n in range(300)) + ">",
        '<a {} title="' + ">" * 90_000 + '">',
    ],
    ids=["many", "many attributes", "a long attribute"],
)
def test_formatting_that_is_left_open_is_not_copied_into_every_paragraph(left_open):
    data = '<script type="application/ld+json">{"@id": "urn:a", "urn:b": "<b>x</b><a href=y>"}</script>'
    result = page("<p>" + left_open.format('property="og:title"') + "<p>x" * 2000 + f"<a href=/end>{data}")
    assert terms(result)["http://ogp.me/ns#", "title", "property"] == 1
    assert links(result) == {"/end": "page"}
    assert result.statements[0].object == "<b>x</b><a href=y>"


def test_empty_elements_do_not_nest_in_a_large_page():
    scoped = '<div itemscope itemtype="https://schema.org/Book"/>'
    result = page(f"<title>a<br/>b</title>{scoped}" + "<div/>" * 17_000 + "<p itemprop=name>")
    assert (result.title, [term.term for term in result.terms]) == ("a<br/>b", ["Book"])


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


@pytest.mark.parametrize("length", [MAX_CONTEXT_KEYS - 1, 9000])
def test_a_chain_of_json_ld_definitions_does_not_overflow_the_stack(length):
    context = {f"t{n}": f"t{n + 1}:x" for n in range(length)} | {f"t{length}": "http://a.org/"}
    result = analysed(json.dumps({"@context": context, "@id": "urn:a", "t0": 1}))
    assert result.outcome == "analysed"
    assert ("too large" in (result.detail or "")) == (length > MAX_CONTEXT_KEYS)


def test_announced_links_outlast_the_cap():
    result = page("".join(f"<a href=/{n}></a>" for n in range(MAX_LINKS + 5)) + "<link rel=feed href=/feed>")
    assert (len(result.links), result.links[-1].link_kind) == (MAX_LINKS + 1, "feed")
    assert "links are kept" in result.detail


def test_statements_terms_and_facts_are_capped():
    result = analysed("@prefix : <urn:a> . :s :p " + ",".join(map(str, range(MAX_STATEMENTS + 5))) + " .")
    assert (len(result.statements), result.rdf_error) == (MAX_STATEMENTS, None)
    assert "statements are kept" in result.detail
    names = "".join(f"<e{n}/>" for n in range(MAX_TERMS + 5))
    result = analysed(f'<feed xmlns="urn:a"><title>{"a" * MANY}</title>{names}</feed>')
    assert (len(result.terms), len(result.title)) == (MAX_TERMS, MAX_FACT)
