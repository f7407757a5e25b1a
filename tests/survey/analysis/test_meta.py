import pytest

from tests.support.analyses import observed, page

DC, TERMS, OG = "http://purl.org/dc/elements/1.1/", "http://purl.org/dc/terms/", "http://ogp.me/ns#"
TWITTER = "https://developer.twitter.com/en/docs/twitter-for-websites/cards/overview/markup"
FBML = "http://www.facebook.com/2008/fbml"


def counted(markup):
    return [(row.namespace, row.syntax, row.term, row.occurrences) for row in page(markup).terms]


@pytest.mark.parametrize(
    ("markup", "namespace", "term"),
    [
        (f'<link rel="schema.DC" href="{DC}"><meta name="DC.title" content="T">', DC, "title"),
        ('<META NAME="dc.TITLE">', DC, "title"),
        ('<meta name=" dc:Title ">', DC, "title"),
        ('<meta property="DC.date.issued">', DC, "date.issued"),
        ('<meta http-equiv="DC.Language">', DC, "language"),
        ('<meta name="DCTERMS.ispartof">', TERMS, "isPartOf"),
        ('<link rel="DCTERMS.subject" href="/s">', TERMS, "subject"),
        (f'<meta name="DC.title"><link rel="SCHEMA.dc" href=" {TERMS}">', TERMS, "title"),
        ('<link rel="schema.DC" href="/nowhere"><meta name="DC.title">', DC, "title"),
        ('<link rel="schema.Own" href="urn:own"><meta name="own.shelfMark">', "urn:own", "shelfMark"),
        ('<link rel="schema.a" href="http://a.org/s#b"><meta name="a.b">', "http://a.org/s#", "b"),
        ('<html xmlns:og="http://a.org/og/"><meta name="og:title">', "http://a.org/og/", "title"),
        ('<meta property="article:author">', "http://ogp.me/ns/article#", "author"),
        ('<meta property="fb:app_id">', "http://ogp.me/ns/fb#", "app_id"),
        (f'<html xmlns:fb="{FBML}"><meta property="fb:app_id">', "http://ogp.me/ns/fb#", "app_id"),
        ('<meta property="al:ios:url">', "http://applinks.org/", "ios:url"),
        ('<meta property="music:song">', "http://ogp.me/ns/music#", "song"),
        ('<meta property="product:price:amount">', "http://ogp.me/ns/product#", "price:amount"),
        ('<meta name="og:title">', OG, "title"),
        ('<meta name="twitter:card">', TWITTER, "card"),
        ('<body><p><meta property="twitter:card" name="Twitter:Card">', TWITTER, "card"),
        (
            '<meta name="citation_pdf_url">',
            "https://scholar.google.com/intl/en/scholar/inclusion.html",
            "pdf_url",
        ),
        (
            '<meta name="prism.publicationName">',
            "http://prismstandard.org/namespaces/basic/2.0/",
            "publicationName",
        ),
        ('<meta name="eprints.creators_name">', "http://purl.org/eprint/terms/", "creators_name"),
    ],
)
def test_a_prefix_names_what_the_page_binds_it_to_or_else_its_conventional_vocabulary(
    markup, namespace, term
):
    assert counted(markup) == [(namespace, "meta", term, 1)]


@pytest.mark.parametrize(
    "markup",
    [
        '<meta name="og:title" property="og:title">',
        '<meta name="DC.title" property="dc:title">',
        '<html prefix="article: http://ogp.me/ns/article#"><meta property="article:title">',
        '<meta property="article:title"><body prefix="article: http://ogp.me/ns/article#">',
    ],
)
def test_what_rdfa_reads_is_not_counted_again(markup):
    assert [row[1:] for row in counted(markup)] == [("rdfa", "title", 1)]


@pytest.mark.parametrize(
    "markup",
    [
        '<meta name="msvalidate.01"><meta name="article.created"><meta name="dc"><meta name="twitter:">',
        '<input name="dc.title"><a name="citation_1"></a><!-- <meta name="DC.title"> -->',
        '<meta name="description" content="twitter:card"><link rel="https://api.w.org/" href="/">',
    ],
)
def test_other_names_are_no_vocabulary(markup):
    assert observed(page(markup)) == set()


def test_a_schema_link_alone_declares():
    (found,) = page(f'<link rel="schema.DC" href="{DC}">').observations
    assert (found.namespace, found.syntax, found.relation, found.prefixes) == (
        DC,
        "meta",
        "declares",
        ("DC",),
    )
