import json

import pytest

from survey.records import Statement
from tests.support.analyses import RDF, URL, analysed, links, observed, page

NAMES = f'xmlns:rdf="{RDF}" xmlns:a="http://a.org/"'
ISLAND = f'<rdf:RDF {NAMES}><rdf:Description rdf:about=""><a:p>é</a:p></rdf:Description></rdf:RDF>'
SAID = (Statement(URL, "http://a.org/p", "é", "literal"),)


@pytest.mark.parametrize(
    ("document", "kind"),
    [
        (ISLAND, "rdf"),
        (f'<?xml version="1.0" encoding="latin1"?>{ISLAND}'.encode("latin-1"), "rdf"),
        (ISLAND.replace("rdf:about", 'xml:base="" xml:lang="" about'), "rdf"),
        ('<!DOCTYPE r [<!ENTITY e "é">]>' + ISLAND.replace("é", "&e;<!-- -->"), "rdf"),
        ('# A comment\n@prefix a: <http://a.org/> . <> a:p "é" .', "turtle"),
        (f'<{URL}> <http://a.org/p> "é" .', "n-triples"),
        (json.dumps({"@context": {"a": "http://a.org/"}, "@id": "", "a:p": "é"}), "json-ld"),
        (f"<svg><metadata>{ISLAND}</metadata></svg>", "svg"),
        (f"<rss><!-- {ISLAND} --></rss>", "rss"),
        (f"<html><br>{ISLAND}", "html"),
        (f"<html {NAMES}><br>{ISLAND.replace(NAMES, '')}", "html"),
        (f"<html><!-- {ISLAND} --></html>", "html"),
    ],
)
def test_every_syntax_gives_the_same_statement(document, kind):
    result = analysed(document)
    assert (result.kind, result.statements, result.rdf_error) == (kind, SAID, None)


def test_an_island_in_a_comment_is_only_text():
    assert {syntax for _, syntax, _ in observed(page(f"<!-- {ISLAND} -->"))} == {"text"}


@pytest.mark.parametrize(
    "document",
    [
        ISLAND.replace("</a:p>", ""),
        ISLAND.replace("<a:p>", "<a:q/><a:p rdf:ID='1 2'>"),
        '@prefix a: <http://a.org/> . <> a:p "é" . <> b:p 1 .',
        f"<html><!-- {ISLAND.replace('é', '&')} -->",
    ],
)
def test_rdf_that_fails_to_parse_is_told_apart_from_none(document):
    result = analysed(document)
    assert result.rdf_error
    assert (result.outcome, result.statements) == ("analysed", ())


def test_literals_keep_their_datatype_and_language():
    result = analysed('@prefix a: <http://a.org/> . a:s a:p 1, "x"@en .')
    assert [(row.datatype, row.language) for row in result.statements] == [
        ("http://www.w3.org/2001/XMLSchema#integer", None),
        (None, "en"),
    ]


def test_a_daml_collection_keeps_its_members():
    members = '<a:p rdf:parseType="daml:collection"><a:T rdf:about="#x"/><a:T rdf:about="#y"/></a:p>'
    result = analysed(ISLAND.replace("<a:p>é</a:p>", members))
    assert {row.object for row in result.statements if row.predicate == f"{RDF}first"} == {
        f"{URL}#x",
        f"{URL}#y",
    }


def test_blank_nodes_are_repeatable_and_never_shared():
    anonymous = "<html>" + ISLAND.replace('rdf:about=""', 'rdf:nodeID="n"') * 2
    first, again, other = analysed(anonymous), analysed(anonymous), analysed(anonymous, url=f"{URL}|[2]")
    assert first.statements == again.statements
    assert len({row.subject for row in first.statements + other.statements}) == 4


def test_see_also_is_metadata_unless_it_is_about_an_acquaintance():
    result = analysed(
        "@prefix s: <http://www.w3.org/2000/01/rdf-schema#> . <#me> s:seeAlso </more> ;"
        "<http://xmlns.com/foaf/0.1/knows> [ s:seeAlso </friend> ] ."
    )
    assert links(result) == {"/more": "metadata", "/friend": "page"}
