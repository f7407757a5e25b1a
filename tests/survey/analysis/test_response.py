import gc
import gzip
import hashlib
import random
import zlib
from concurrent.futures import ThreadPoolExecutor

import brotli
import pytest

from survey.analysis import response
from survey.analysis.http import body
from survey.analysis.http.body import WrongEncoding, decode, inflate, worth_reading
from tests.support.analyses import URL, analysed, capture, links, observed, page, terms

FEED = (
    b'<rss xmlns:i="urn:i"><channel><title>T</title><i:a/><link>http://example.org/1</link></channel></rss>'
)
NOISE = random.Random(1).randbytes(40_000)


@pytest.mark.parametrize(
    ("status", "outcome"),
    [
        (404, "missing"),
        (410, "missing"),
        (401, "refused"),
        (403, "refused"),
        (429, "failed"),
        (500, "failed"),
    ],
)
def test_an_error_status_is_an_outcome_and_its_page_is_not_analysed(status, outcome):
    result = analysed(FEED, status=status, server="nginx")
    assert (result.outcome, result.http_status, result.server) == (outcome, status, "nginx")
    assert result.detail.startswith(f"HTTP {status} ")
    assert not (result.observations or result.links or result.challenged)


@pytest.mark.parametrize(
    ("location", "target"),
    [("../b#c", "/b"), ("/café".encode().decode("latin-1"), "/caf%C3%A9"), ("/caf\xe9", "/caf%E9")],
)
def test_a_redirect_is_resolved_whatever_its_bytes(location, target):
    result = analysed(status=301, location=location)
    assert (result.outcome, result.redirects_to) == ("redirected", f"http://example.org{target}")


@pytest.mark.parametrize("location", [None, "", "http://[", "ftp://example.org/", "javascript:x"])
def test_a_bad_location_is_a_failure(location):
    result = analysed(status=302, location=location)
    assert result.outcome == "failed"
    assert "Location" in result.detail


@pytest.mark.parametrize("content", ["0;url=/new", "0; URL='/new'", " 3 , /new", "0.5;Url = /new"])
def test_a_prompt_refresh_is_a_redirect(content):
    for result in page(f'<meta http-equiv=Refresh content="{content}">'), page("<p>", refresh=content):
        assert (result.outcome, result.redirects_to) == ("redirected", "http://example.org/new")


@pytest.mark.parametrize(
    "markup",
    [
        '<meta http-equiv=refresh content="300;url=/new">',
        '<meta http-equiv=refresh content="0">',
        f'<meta http-equiv=refresh content="0;url={URL}#top">',
        '<noscript><meta http-equiv=refresh content="0;url=/enable-scripts"></noscript>',
    ],
)
def test_other_refreshes_leave_the_page_to_be_read(markup):
    assert page(markup).outcome == "analysed"


@pytest.mark.parametrize("status", [200, 403, 503])
def test_a_bot_challenge_is_a_refusal_whatever_its_status(status):
    by_page = page("<title>Just a moment...</title><script>window._cf_chl_opt={}</script>", status=status)
    for result in by_page, page("<p>", status=status, cf_mitigated="challenge"):
        assert (result.outcome, result.challenged) == ("refused", True)


def test_a_page_that_only_speaks_of_challenges_is_none():
    assert page("<pre>window._cf_chl_opt</pre>").outcome == "analysed"
    assert (
        page('<script src="/cdn-cgi/challenge-platform/scripts/jsd/main.js"></script>').outcome == "analysed"
    )


@pytest.mark.parametrize(
    ("directives", "indexable", "followed"),
    [
        ("noindex", False, True),
        ("INDEX, NOFOLLOW", True, False),
        ("none", False, False),
        ("noindex nofollow", False, False),
        ("max-image-preview:none, max-snippet: 0", True, True),
        ("unavailable_after: 25 Jun 2010 15:00:00 PST, noindex", False, True),
        ("otherbot: noindex, nofollow", True, True),
        ("otherbot: noindex, nssurvey: nofollow", True, False),
    ],
)
def test_robots_directives_are_obeyed(directives, indexable, followed):
    linking = '<link rel=meta href="/m.rdf"><a href="/b">'
    for result in (
        page(linking, x_robots_tag=directives),
        page(f'<meta name=ROBOTS content="{directives}">{linking}'),
        page(f'<meta name=nssurvey content="{directives}">{linking}'),
    ):
        assert (result.indexable, bool(result.links)) == (indexable, followed)


@pytest.mark.parametrize(
    ("coding", "compress"),
    [
        ("gzip", gzip.compress),
        ("gzip", lambda data: gzip.compress(data[:20]) + gzip.compress(data[20:])),
        ("gzip", lambda data: gzip.compress(data[: len(data) // 2]) + gzip.compress(data[len(data) // 2 :])),
        ("gzip", lambda data: gzip.compress(data) + bytes(8)),
        ("gzip", lambda data: gzip.compress(data) + b"\n"),
        ("GZIP", lambda data: gzip.compress(gzip.compress(data))),
        ("deflate", zlib.compress),
        ("deflate", lambda data: zlib.compress(data, wbits=-15)),
        ("br", brotli.compress),
        ("zstd", body.zstd.compress),
        ("zstd", lambda data: body.zstd.compress(data[:20]) + body.zstd.compress(data[20:])),
        ("gzip, br", lambda data: brotli.compress(gzip.compress(data))),
        (None, gzip.compress),
        ("utf-8", bytes),
    ],
)
def test_compression_changes_nothing(coding, compress):
    result = analysed(compress(FEED), content_encoding=coding)
    assert result == analysed(FEED)
    assert (result.bytes, result.digest) == (len(FEED), hashlib.sha256(FEED).hexdigest())
    start, whole = inflate(capture(compress(b"<a>" * 100_000), content_encoding=coding), 300)
    assert (start, whole) == (b"<a>" * 100, False)


COMPRESSORS = {
    "gzip": gzip.compress,
    "deflate": zlib.compress,
    "br": brotli.compress,
    "zstd": body.zstd.compress,
    None: bytes,
}


@pytest.mark.parametrize("named", COMPRESSORS)
@pytest.mark.parametrize("real", COMPRESSORS)
def test_the_content_decides_the_compression_whatever_the_header_says(real, named):
    long_feed = FEED.replace(b"<i:a/>", b"".join(b"<i:a>%d</i:a>" % n for n in range(300)))
    sent = capture(COMPRESSORS[real](long_feed), content_encoding=named)
    assert response.read(sent) == analysed(long_feed)
    assert body.is_encoded(sent) == (real is not None)


@pytest.mark.parametrize("named", ["gzip", "deflate", "br", "zstd"])
@pytest.mark.parametrize("text", [b"User-agent: *\nDisallow: /a\n", b'{"@id": "urn:a"}', b"\n\n<html>"])
def test_plain_text_that_is_said_to_be_compressed_is_left_as_it_is(text, named):
    assert inflate(capture(text, content_encoding=named)) == (text, True)


@pytest.mark.parametrize("coding", ["gzip", "deflate", "br", "zstd"])
def test_damaged_compression_is_named(coding):
    damaged = capture(COMPRESSORS[coding](FEED * 9)[:4] + b"\xff" + NOISE, content_encoding=coding)
    with pytest.raises(WrongEncoding):
        decode(damaged)
    result = response.read(damaged)
    assert (result.outcome, result.detail) == ("failed", f"its {coding} data is damaged")


@pytest.mark.parametrize("start", [b"", b"%PDF-1.4\n" + b"text " * 300, b"\x89PNG\r\n\x1a\n"])
def test_binary_data_is_known_from_its_start_and_reads_alike_wherever_it_is_cut(start):
    whole = capture(start + NOISE, "text/html")
    early = capture(whole.body[:4000], "text/html", cut="unspecified")
    assert not worth_reading(early)
    assert response.read(early) == response.read(whole)
    assert response.read(whole).outcome == "not_markup"


@pytest.mark.parametrize("data", [FEED, FEED.decode().encode("utf-16"), gzip.compress(FEED)[:30], b""])
def test_what_may_be_markup_is_worth_reading(data):
    assert worth_reading(capture(data, "application/octet-stream"))


@pytest.mark.parametrize(
    ("text", "content_type"),
    [
        ("", "text/html"),
        ("Hello", "text/plain"),
        ('{"a": 1}', "text/html"),
        ('a="<b xmlns=urn:a>"', "text/css"),
    ],
)
def test_other_text_is_not_markup(text, content_type):
    assert analysed(text, content_type).outcome == "not_markup"


@pytest.mark.parametrize("length", range(FEED.index(b"<link>"), len(FEED), 7))
def test_a_cut_document_is_analysed_and_never_called_ill_formed(length):
    result = analysed(FEED[:length], cut="time")
    assert (result.outcome, result.well_formed, result.xml_error) == ("truncated", None, None)
    assert observed(result) == {("urn:i", "tag", "quotes")}
    assert terms(result)["urn:i", "a", "element"] == 1
    assert set(links(result)) <= {"/1"}


def test_compressed_data_that_ends_early_is_a_cut_document():
    assert analysed(gzip.compress(FEED)[:-12], content_encoding="gzip").outcome == "truncated"


def test_a_fault_in_the_analysis_fails_only_that_document(monkeypatch):
    monkeypatch.setattr(response, "analyse", lambda *_: 1 / 0)
    result = response.read(capture(FEED))
    assert result.outcome == "failed"
    assert "ZeroDivisionError" in result.detail


def test_threads_get_the_same_readings():
    bodies = [FEED, FEED[:-3], b'<html xmlns:o="urn:o"><o:p><a href=b>'] * 50
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(analysed, bodies)) == [analysed(data) for data in bodies]


def test_no_tree_waits_for_the_garbage_collector():
    bodies = [
        FEED,
        FEED[:-3],
        b'<html><meta name="dc.title"><script></script><p class="vcard"><a class="fn">',
    ]
    assert all(analysed(data).terms for data in bodies)
    gc.collect()
    gc.disable()
    try:
        assert all(analysed(data).terms for data in bodies)
        assert gc.collect() == 0
    finally:
        gc.enable()
