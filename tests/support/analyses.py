"""Reading a made-up response, and the parts of an analysis in forms that are easy to compare."""

from survey.analysis.response import read
from survey.records import Capture
from tests.support.runs import WHEN

URL = "http://example.org/a/doc"
XHTML = "http://www.w3.org/1999/xhtml"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"


def capture(body=b"", content_type=None, *, url=URL, status=200, cut=None, **headers):
    """Header names are written with underscores."""
    headers = {"content_type": content_type, **headers}
    pairs = tuple((name.replace("_", "-"), value) for name, value in headers.items() if value is not None)
    return Capture(url, WHEN, status, pairs, body.encode() if isinstance(body, str) else body, cut)


def analysed(*arguments, **options):
    result = read(capture(*arguments, **options))
    assert "could not analyse" not in (result.detail or "")
    return result


def page(markup, **options):
    return analysed(f"<!DOCTYPE html>{markup}", "text/html", **options)


def observed(result):
    return {(row.namespace, row.syntax, row.relation) for row in result.observations}


def terms(result):
    return {(row.namespace, row.term, row.term_kind): row.occurrences for row in result.terms}


def links(result):
    """Each target, less the test's own origin, with its kind."""
    return {link.target.removeprefix("http://example.org"): link.link_kind for link in result.links}
