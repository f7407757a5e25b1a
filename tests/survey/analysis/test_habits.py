"""Documents as real sites write them."""

import pytest

from tests.support.analyses import RDF, analysed, links, page, terms

ATOM = '<feed xmlns="http://www.w3.org/2005/Atom">{}</feed>'


@pytest.mark.parametrize(
    ("document", "title"),
    [
        (ATOM.format('<title type="html"><![CDATA[A &amp; <b>B</b>]]></title>'), "A & B"),
        (ATOM.format('<title type="text">A &lt;b&gt;</title>'), "A <b>"),
        (b'<?xml version="1.0" encoding="ISO-8859-1"?><rss><title>It\x92s \xe9</title></rss>', "It’s é"),
        (
            f'<r:RDF xmlns:r="{RDF}" xmlns="http://xmlns.com/foaf/0.1/"><Person><title>Dr</title></Person></r:RDF>',
            None,
        ),
    ],
)
def test_a_title_is_the_documents_own_as_a_person_reads_it(document, title):
    assert analysed(document).title == title


def test_a_false_declaration_of_utf_16_is_named_as_the_error():
    result = analysed('<?xml version="1.0" encoding="utf-16"?><rss><title>é</title></rss>')
    assert (result.title, result.well_formed) == ("é", False)
    assert "declared to be utf-16" in result.xml_error


def test_a_guid_is_the_link_of_an_item_that_has_no_other():
    items = [
        "<guid>http://example.org/1</guid>",
        "<guid>http://example.org/?p=2</guid><link>http://example.org/2</link>",
        '<guid isPermaLink="false">http://example.org/3</guid>',
    ]
    feed = f"<rss><channel>{''.join(f'<item>{item}</item>' for item in items)}</channel></rss>"
    assert links(analysed(feed)) == {"/1": "page", "/2": "page"}


def test_svg_2_uses_another_file_without_xlink():
    assert links(analysed('<svg><use href="/icons.svg#a"/><use href="#b"/></svg>')) == {"/icons.svg": "embed"}


def test_a_value_template_selects_a_namespace_and_is_no_link():
    result = analysed(
        """<x:transform xmlns:x="http://www.w3.org/1999/XSL/Transform" xmlns:s="urn:s" xmlns:t="urn:t">
        <x:import href="/b.xsl"/>
        <x:template match="/"><a href="{s:loc}" style="{{t:u}}"/></x:template></x:transform>"""
    )
    assert [resource.namespace for resource in result.resources] == ["urn:s"]
    assert links(result) == {"/b.xsl": "stylesheet"}


@pytest.mark.parametrize("quote", ['"', "'", "&quot;", "&#34;"])
def test_json_ld_gives_its_terms_however_it_is_quoted(quote):
    data = '{"@context": "https://schema.org", "@type": "Book", "name": "A", "schema:name": "B"}'
    result = page(f'<script type="application/ld+json">{data.replace(chr(34), quote)}</script>')
    assert terms(result) == {
        ("https://schema.org", "Book", "type"): 1,
        ("https://schema.org", "name", "property"): 2,
    }
    assert (result.rdf_error is None) == (quote == '"')


@pytest.mark.parametrize("end", ["}", ",}"])
def test_a_manifest_is_known_also_when_its_json_is_broken(end):
    context = "http://iiif.io/api/presentation/3/context.json"
    result = analysed(f'{{"@context": "{context}", "type": "Manifest "{end}')
    assert (result.kind, terms(result)) == ("iiif", {(context, "Manifest", "type"): 1})
