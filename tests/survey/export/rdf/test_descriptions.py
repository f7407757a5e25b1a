from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdflib import RDF, RDFS, Graph, Literal, Namespace, URIRef

from survey.export.rdf.descriptions import export_rdf
from survey.export.rdf.iris import STAND_IN, name_iri
from survey.records import Analysis, Document, Observation, Resource
from survey.store.folder import DataFolder
from tests.support.runs import WHEN, having, seal_documents

DESC = Namespace("http://xmlns.info/descriptions/")
VALID = [
    "http://a.test/ns#",
    "http://a.test/ns?",
    "uuid:BDC6",
    "file:///C:/ns",
    "HTTP://A.test/é/../x",
    "urn:a&b'",
]
INVALID = [
    "relative",
    "my ns",
    "#x",
    'a:<b>"\\\r\n',
    "a:%zz",
    "a:b\u3000c",
    "a:\x01",
    "file:x",
    STAND_IN + "x",
]


@pytest.fixture(scope="module")
def graphs(tmp_path_factory):
    folder = DataFolder(tmp_path_factory.mktemp("rdf"))
    schema = Analysis(
        "analysed",
        well_formed=True,
        observations=(
            Observation("urn:root", "xml", "usesAsRoot"),
            Observation("urn:prose", "text", "quotes"),
            Observation("urn:embedded", "rdfa", "uses"),
        ),
        resources=(Resource("urn:target", "isSchemaFor"),),
    )
    analyses = [
        ("a.test", "http://a.test/a.xsd", schema),
        ("b.test", "http://a.test/a.xsd", schema),
        ("a.test", "http://[::1]/a|b?c[]=%", having(*VALID, *INVALID, well_formed=False)),
        ("a.test", "http://a.test/cut", having("urn:root")),
        ("a.test", "http://a.test/plain", having("urn:embedded", syntax="json-ld")),
        ("a.test", "http://a.test/private", having("urn:private", indexable=False)),
        ("b.test", "http://a.test/private", having("urn:private")),
    ]
    documents = [
        Document(site, url, 0, "page", analysis, fetched_at=WHEN) for site, url, analysis in analyses
    ]
    seal_documents(folder, "2027-01", documents)
    paths = [folder.root / f"out.{extension}" for extension in ("rdf", "ttl", "nt")]
    for path in paths:
        export_rdf(folder, "2027-01", path)
    return [Graph().parse(path) for path in paths]


def test_rdflib_reads_each_syntax_to_the_same_graph(graphs):
    assert set(graphs[0]) == set(graphs[1]) == set(graphs[2])


def test_a_document_points_straight_at_its_namespaces(graphs):
    assert set(graphs[0].predicate_objects(URIRef("http://a.test/a.xsd"))) == {
        (RDF.type, DESC.document),
        (DESC.lastVisit, Literal(WHEN)),
        (DESC.wellFormedXml, Literal("yes")),
        (DESC.usesAsRoot, URIRef("urn:root")),
        (DESC.quotes, URIRef("urn:prose")),
        (DESC.isSchemaFor, URIRef("urn:target")),
    }


def test_only_namespace_aware_indexable_documents_are_described(graphs):
    graph = graphs[0]
    assert {str(d): graph.value(d, DESC.wellFormedXml) for d in graph.subjects(RDF.type, DESC.document)} == {
        "http://a.test/a.xsd": Literal("yes"),
        "http://[::1]/a%7Cb?c%5B%5D=%25": Literal("no"),
        "http://a.test/cut": None,
    }


def test_no_namespace_name_vanishes(graphs):
    graph = graphs[0]
    names = [str(graph.value(n, RDFS.label) or n) for n in graph.subjects(RDF.type, DESC.namespace)]
    shown = [name.replace("\x01", "\ufffd") for name in INVALID]
    assert sorted(names) == sorted([*VALID, *shown, "urn:root", "urn:prose", "urn:target"])


def test_the_relations_are_subproperties_of_mentions(graphs):
    relations = ["usesAsRoot", "uses", "declares", "quotes", "isSchemaFor", "isTransformationFor"]
    assert set(graphs[0].subjects(RDFS.subPropertyOf, DESC.mentions)) == {DESC[name] for name in relations}


@given(st.sampled_from(["", "http://", "urn:", STAND_IN]), st.text())
def test_a_name_can_be_told_from_its_iri(start, rest):
    iri = name_iri(start + rest).value
    assert (unquote(iri.removeprefix(STAND_IN)) if iri.startswith(STAND_IN) else iri) == start + rest
