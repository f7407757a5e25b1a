from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from survey.errors import SurveyError
from survey.records import Site
from survey.seeds import read_seeds

CLEAN = [Site("a.org", ("https://a.org/",), "news"), Site("b.org", ("http://b.org/feed",), "open data")]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    def read(content, name="seeds.txt", unit="host"):
        path = tmp_path_factory.getbasetemp() / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_seeds(path, unit)

    return read


@pytest.mark.parametrize(
    "content",
    [
        "https://a.org/ news\nhttp://b.org/feed open data\n",
        "\ufeff# mine, all\r\n\r\n\tHTTPS://A.org\tnews # daily\r\n'http://b.org/feed#top'  \"open data\"",
        "https://a.org/ news\rhttp://b.org/feed open  data\rhttps://a.org./".encode("utf-16"),
        "URL group\nhttps://a.org/ news\nhttp://b.org/feed open data\n",
        "https://a.org/,news\nhttp://b.org/feed,open data\n",
        '"https://a.org";"news"\n"http://b.org/feed";"open data"\n',
        "Our sites, 2027;;\n;;\nName;Category;URL\nA.com;news;https://a.org/\nB, Ltd;open data;http://b.org/feed",
        "Sites\nAdresse,Sparte\nhttps://a.org/,news\nhttp://b.org/feed,open data\n",
        "name\turl\tgroup\nThe A\thttps://a.org/\tnews\nB\thttp://b.org/feed\topen data\n",
        'url,note,group\nhttps://a.org/,"caf\xe9\nbar",news\nhttp://b.org/feed,,"open\ndata"'.encode(
            "cp1252"
        ),
        """<?xml version="1.0"?><opml><body><outline text="news"><outline xmlUrl="https://a.org/"/></outline>
        <outline title="open data"><outline xmlUrl="http://b.org/feed" htmlUrl="http://c.org/"/></outline>
        </body></opml>""",
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(read, content):
    assert read(content) == CLEAN


@pytest.mark.parametrize(
    ("written", "site", "root", "bare"),
    [
        ("example.org", "example.org", "https://example.org/", True),
        ("example.org/feed", "example.org", "https://example.org/feed", True),
        ("example.org:8080", "example.org:8080", "https://example.org:8080/", True),
        ("example.org:443", "example.org", "https://example.org/", True),
        ("example.org:80", "example.org", "http://example.org/", False),
        ("Bücher.example", "xn--bcher-kva.example", "https://xn--bcher-kva.example/", True),
        ("127.0.0.1:81", "127.0.0.1:81", "https://127.0.0.1:81/", True),
        ("[::1]:81", "[::1]:81", "https://[::1]:81/", True),
        ("1,example.org", "example.org", "https://example.org/", True),
        ("rank,domain,score\n1,example.org,9.5", "example.org", "https://example.org/", True),
        ("feed://a.org/rss", "a.org", "http://a.org/rss", False),
        ("http://intranet", "intranet", "http://intranet/", False),
        ("http://a.org/0,15,x.html;s=1?b=1,c", "a.org", "http://a.org/0,15,x.html;s=1?b=1,c", False),
    ],
)
def test_a_seed_names_its_site_and_root(read, written, site, root, bare):
    assert read(written) == [Site(site, (root,), None, (root,) if bare else ())]


@pytest.mark.parametrize(
    "title", ["Fish & chips", "a <b> c", 'The "best" feed', "caf&eacute;&nbsp;\x0b", "&#0;"]
)
def test_opml_that_escapes_nothing_is_read_as_written(read, title):
    feeds = f"""<outline text="{title}" xmlUrl="http://a.org/feed?a=1&b=2&copy=3&reg_id=4&amp;e=5"/>
        <outline xmlurl="http://b.org/"/>"""
    opml = f"""<?xml version="1.0"?><opml><head><title>R&D</title></head>
        <body><outline text="Fish & chips">{feeds}</outline><outline xmlUrl="http://c.org/"/></body></opml>"""
    assert read(opml) == [
        Site("a.org", ("http://a.org/feed?a=1&b=2&copy=3&reg_id=4&e=5",), "Fish & chips"),
        Site("b.org", ("http://b.org/",), "Fish & chips"),
        Site("c.org", ("http://c.org/",)),
    ]


def test_each_root_is_a_site_when_that_is_the_unit(read):
    assert [site.site for site in read("a.org/y\na.org/x\nhttp://a.org/x", unit="root")] == [
        "a.org/x",
        "a.org/y",
    ]


@given(st.permutations(["a.org/x news", "https://a.org/x", "http://a.org/ blogs", "http://a.org/#top"]))
def test_the_order_of_lines_makes_no_difference(read, lines):
    assert read("\n".join(lines)) == [
        Site("a.org", ("http://a.org/", "https://a.org/x"), "blogs", ("https://a.org/x",))
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a.org\nftp://b.org/", "line 2: 'ftp://b.org/' .* only http"),
        ("file:///etc/hosts\na.org", "line 1: .* only http"),
        ("ftp://b.org/,x\na.org,y", "line 1: .* only http"),
        ("please survey these\na.org", "line 1: 'please survey these' is not a URL"),
        ("a.org news\n\nWell, that is all.", "line 3: .* not a URL"),
        ("url,group\nexample,news\na.org,news", "line 2: 'example' is not a URL"),
        ("name,url\nA,a.org\nB,", "line 3: this row has no URL"),
        ("a.org\n*.gov", "line 2: '\\*.gov' is a pattern"),
        ("https://*.a.org/", "line 1: .* is a pattern"),
        (".gov,all\na.org,news", "line 1: .* is a pattern"),
        ("a.org/*", "line 1: .* is a pattern"),
        ("{www,blog}.a.org", "line 1: .* not a URL"),
        ("http://a..org/", "line 1: .* not a URL"),
        (f"{'a' * 64}.org", "line 1: .* not a URL"),
        ('<opml><outline xmlUrl="http://a.org/"/>\n<outline xmlUrl="http://b.o', "line 2: .* OPML"),
        ('<opml><outline text="a/>\n<outline xmlUrl="http://b.org/"/></opml>', "line 2: .* OPML"),
        ('<opml><outline text="a & b"/>\n<outline xmlUrl="ftp://b.org/"/></opml>', "line 2: .* only http"),
        ("a.org\n<meta", "line 2: .* not a URL"),
        ("<!doctype html><p>Sign in", "line 1: this is a web page"),
        ("me@a.org", "line 1: .* not a URL"),
        ("a.org:99999", "line 1: .* not a URL"),
        ("http://a.org/ http://b.org/", "line 1: there are two URLs"),
        ("<opml>\n<body></opml>", "line 2: .* OPML"),
        (b"PK\x03\x04\0\0", "not a text file"),
        ("# nothing\n", "empty"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_line(read, content, message):
    with pytest.raises(SurveyError, match=rf"seeds\.txt.*{message}"):
        read(content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(SurveyError, match=r"none\.txt: No such file"):
        read_seeds(tmp_path / "none.txt")


def test_the_shipped_list_has_sixty_sites_in_five_groups():
    sites = read_seeds(Path(__file__).parents[3] / "seeds.txt")
    assert (len(sites), len({site.site_group for site in sites})) == (60, 5)
    assert all(site.site_group for site in sites)
