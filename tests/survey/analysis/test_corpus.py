from collections import Counter
from xml.parsers import expat

from lxml import etree

from survey.analysis.http.files import capture_of
from survey.analysis.markup.namespaces import OWN_ELEMENTS
from survey.analysis.response import read


def test_verdicts_agree_with_the_w3c_namespace_tests(corpus):
    folder = corpus / "xmlconf/eduni/namespaces/1.0"
    cases = [
        case for case in etree.parse(folder / "rmt-ns10.xml").iter("TEST") if case.get("TYPE") != "error"
    ]
    assert len(cases) > 40
    verdicts = {case.get("ID"): read(capture_of(folder / case.get("URI"))).well_formed for case in cases}
    assert verdicts == {case.get("ID"): case.get("TYPE") != "not-wf" for case in cases}


def test_real_pages_and_feeds_are_all_analysed(corpus):
    paths = [path for name in ("pages", "feeds") for path in (corpus / name).rglob("*") if path.is_file()]
    assert {read(capture_of(path)).outcome for path in paths} == {"analysed"}


def test_real_xml_reads_as_expat_reads_it(corpus):
    paths = [path for path in (corpus / "xml").rglob("*") if path.is_file() and path.suffix != ".gz"]
    assert paths
    for path in paths:
        result = read(capture_of(path))
        counted = Counter()
        for term in result.terms:
            if term.syntax == "xml" and term.namespace not in OWN_ELEMENTS.values():
                counted[f"{term.namespace}|{term.term}"] += term.occurrences
        assert (counted if result.well_formed else None) == names_by_expat(path), path


def names_by_expat(path):
    names = Counter()
    parser = expat.ParserCreate(namespace_separator="|")
    parser.specified_attributes = True
    parser.StartElementHandler = lambda name, attributes: names.update([name, *attributes])
    try:
        parser.Parse(path.read_bytes(), True)
    except expat.ExpatError:
        return None
    return {name: times for name, times in names.items() if "|" in name}
