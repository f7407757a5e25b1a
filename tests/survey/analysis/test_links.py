import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from survey.analysis.links.targets import Links
from survey.analysis.response import read
from survey.urls import resolve
from tests.support.analyses import URL, XHTML, analysed, capture, links, page

OAI = '<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">{}</OAI-PMH>'


@pytest.mark.parametrize(
    ("markup", "kind"),
    [
        ('<a href="/x">', "page"),
        ('<a href="/x" rel=alternate type="application/rss+xml">', "feed"),
        ('<a href="/x" rel="ugc NoFollow">', None),
        ('<a href="/x" type="application/pdf">', None),
        ('<map><area href="/x">', "page"),
        ('<iframe src="/x"></iframe>', "frame"),
        ('<frameset><frame src="/x">', "frame"),
        ('<object data="/x" type="image/svg+xml"></object>', "embed"),
        ('<img src="/x">', None),
        ('<link href="/x" rel=Alternate type="application/atom+xml; charset=utf-8">', "feed"),
        ('<link href="/x" rel=meta type="application/rdf+xml">', "metadata"),
        ('<link href="/x" rel=search type="application/opensearchdescription+xml">', "metadata"),
        ('<link href="/x" rel=describedby type="text/turtle">', "metadata"),
        ('<link href="/x" rel=ieeelommetadata>', "metadata"),
        (
            '<head><noscript><img></noscript><link href="/x" type="application/ieeelom+xml"></head>',
            "metadata",
        ),
        ('<head></head><body><link href="/x" rel=ieeelommetadata type="application/ieeelom+xml">', None),
        ('<link href="/x" rel=sitemap>', "sitemap"),
        ('<link href="/x" rel=next>', "page"),
        ('<link href="/x" rel=EditURI type="application/rsd+xml">', "page"),
        ('<link href="/x" rel=alternate type="application/json+oembed">', None),
        ('<link href="/x" rel=alternate type="application/json">', None),
        ('<link href="/x" rel="https://api.w.org/">', None),
        ('<link href="/x" rel=pingback>', None),
        ('<link href="/x" rel=preload>', None),
        ('<link href="/x" rel="shortcut icon">', None),
        ('<link href="/x" rel=stylesheet>', None),
        ('<a href="/x#a"></a><link href="/x" rel=feed><a href="/x">', "feed"),
    ],
)
def test_a_link_is_classified_by_what_the_page_says_of_it(markup, kind):
    assert links(page(markup)) == ({"/x": kind} if kind else {})


def test_links_are_resolved_as_a_browser_does_and_keep_their_order():
    hrefs = ["c d", " //other.org/é ", "javascript:x", "mailto:a@b", "#top", "../up?q=é", "http://files.zip"]
    markup = '<base href="/b/">' + "".join(f'<a href="{href}">a</a>' for href in hrefs)
    result = analysed(markup.encode("cp1252"), "text/html; charset=windows-1252")
    assert list(links(result)) == ["/b/c%20d", "http://other.org/%C3%A9", "/up?q=%E9", "http://files.zip/"]
    assert result.links[0].href == "c d"


PIECES = [
    "http://",
    "https://",
    "//",
    "/",
    "/",
    "a",
    "b.org",
    "A",
    "1",
    ".",
    "..",
    "%2e",
    "%",
    "?",
    "#",
    "xn--",
]


@settings(max_examples=400)
@given(
    st.sampled_from(["/", "http://a.org/", "https://", ""]),
    st.lists(st.sampled_from([*PIECES, *"-:@'~;=&\\ é"]), min_size=1, max_size=7),
)
def test_the_short_way_to_a_target_agrees_with_resolve(start, pieces):
    href = start + "".join(pieces)
    collected = Links(URL, "", media=True)
    collected.add(href, "schema")
    expected = None if href.startswith("#") else resolve(URL, href)
    assert [link.target for link in collected.found()] == ([expected] if expected else [])


def test_media_is_listed_only_on_request():
    markup = (
        '<html><img src=a.svg><img src=b.svg.png><a href="c.PDF?v=1"></a><a href=d.xml.gz></a><script src=e>'
    )
    wanted = {"/a/a.svg": "embed", "/a/d.xml.gz": "page"}
    assert links(analysed(markup)) == wanted
    media = dict.fromkeys(["/a/b.svg.png", "/a/c.PDF?v=1", "/a/e"], "media")
    assert links(read(capture(markup), media=True)) == wanted | media


def test_the_link_header_announces_too():
    header = '</f,1>; title="a, b"; rel="alternate"; type="application/rss+xml", </m>;rel=describedby, '
    header += '</s.css>; rel=preload, </other>; rel=meta; anchor="/elsewhere"'
    assert links(page("<p>", link=header)) == {"/f,1": "feed", "/m": "metadata"}


@pytest.mark.parametrize("href", ["hdl:10.1/a#b", "info:hdl/10.1/a#b", "HDL://10.1/a#b"])
def test_a_handle_is_resolved_through_the_proxy(href):
    result = read(
        capture(f'<html><link rel=ieeelommetadata href="{href}">'), handle_proxy="http://example.org/h"
    )
    assert links(result) == {"/h/10.1/a%23b": "metadata"}


@pytest.mark.parametrize(
    "markup",
    [
        '<a href="/viewer?manifest=http%3A%2F%2Fexample.org%2Fm.json&cv=1">',
        '<a href="https://viewer.org/?iiif-content=http://example.org/m.json">',
        '<iframe src="/uv.html#?c=0&manifest=/m.json">',
    ],
)
def test_a_viewer_names_its_manifest(markup):
    assert links(page(markup))["/m.json"] == "manifest"


def test_an_empty_script_element_does_not_swallow_an_xhtml_page():
    for prefix in ("", "h:"):
        declaration = f'xmlns{":h" if prefix else ""}="{XHTML}"'
        markup = f'<{prefix}html {declaration}><{prefix}script src="s"/><{prefix}a href="/x"/></{prefix}html>'
        assert links(analysed(markup)) == {"/x": "page"}


@pytest.mark.parametrize(
    ("href", "kind"),
    [
        ("/oai/request", "oai"),
        ("/cgi/oai2", "oai"),
        ("/repository?verb=Identify", "oai"),
        ("/oai?verb=GetRecord&identifier=1", "page"),
        ("/about/oai-explained", "page"),
        ("/oai?verb=ListRecords&resumptionToken=1", None),
    ],
)
def test_an_oai_endpoint_is_known_by_its_url(href, kind):
    assert links(page(f'<a href="{href}">')).get(href) == kind


def test_an_oai_endpoint_leads_to_one_page_of_each_format():
    def following(content, query, **options):
        return links(analysed(OAI.format(content), url=f"http://example.org/o?page=oai{query}", **options))

    formats = {"/o?page=oai&verb=ListMetadataFormats": "oai"}
    listed = "".join(f"<metadataFormat><metadataPrefix>{p}</metadataPrefix></metadataFormat>" for p in "ab")
    assert following('<error code="badVerb"/>', "", status=400) == formats
    assert following(f"<ListMetadataFormats>{listed}</ListMetadataFormats>", "&verb=ListMetadataFormats") == {
        f"/o?page=oai&verb=ListRecords&metadataPrefix={prefix}": "oai" for prefix in "ab"
    }
    assert following("<resumptionToken>2</resumptionToken>", "&verb=ListRecords&metadataPrefix=a") == formats


@pytest.mark.parametrize(
    "markup",
    [
        '<a rel="alternate" type="application/atom+xml" href="/latest/">',
        '<a type="application/rss+xml" href="/latest/">',
        '<a rel="noopener" type="Application/RSS+XML; charset=utf-8" href="/latest/">',
        '<area rel="feed" href="/latest/">',
        '<a href="feed://example.org/latest/">',
        '<a rel="noopener" href=" FEED:http://example.org/latest/">',
        '<a href="feed://http//example.org/latest/">',
        '<a href="feed:/latest/">',
        '<a href="itpc://example.org/latest/">',
        '<a href="pcast:example.org/latest/">',
        '<link rel="alternate" type="application/rss+xml" href="feed://example.org/latest/">',
        '<link rel="rss" href="/latest/">',
        '<a href="https://feedly.com/i/subscription/feed/http%3A%2F%2Fexample.org%2Flatest%2F">',
        '<a href="https://subscribeonandroid.com/example.org/latest/">',
    ],
)
def test_a_feed_is_announced_however_its_address_is_written(markup):
    assert links(page(markup))["/latest/"] == "feed"


def test_the_feed_scheme_is_as_secure_as_the_page_of_the_same_host():
    result = page('<a href="feed://example.org/a"></a><a href="feed://b.org/b">', url="https://example.org/")
    assert links(result) == {"https://example.org/a": "feed", "http://b.org/b": "feed"}


def test_a_list_of_other_peoples_feeds_announces_none_of_them():
    result = page(
        '<a href="feed://a.org/rss"></a><a type="application/rss+xml" href="http://b.org/rss"></a>'
        '<a href="feed://example.org/rss"></a><a rel="alternate" hreflang="fr" href="/fr/"></a>'
    )
    assert links(result) == {
        "http://a.org/rss": "page",
        "http://b.org/rss": "page",
        "/rss": "feed",
        "/fr/": "page",
    }


def test_a_subscription_list_may_use_the_feed_scheme_and_any_letter_case():
    result = analysed('<opml><body><outline xmlurl="feed://example.org/rss"/></body></opml>')
    assert links(result) == {"/rss": "page"}


def test_an_announced_link_keeps_its_type():
    result = page(
        '<a href="/id"></a><link rel="alternate" type="Application/RDF+XML; q=1" href="/id">'
        '<link rel="next" type="text/html" href="/2"><link rel="alternate" type="a\nb+xml" href="/odd">',
        link='</t>; rel=describedby; type="text/turtle"',
    )
    assert {link.target[18:]: link.media_type for link in result.links} == {
        "/id": "application/rdf+xml",
        "/t": "text/turtle",
        "/2": None,
        "/odd": None,
    }
