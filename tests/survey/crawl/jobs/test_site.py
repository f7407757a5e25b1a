"""How a site's budget is spent."""

import gzip

import pytest

from tests.support.crawling import PROBE, survey
from tests.support.web import feed_link, page, redirect, reply, robots, xml

LOM = '<link rel="ieeelommetadata" type="application/ieeelom+xml" href="{}">'


def distinct(request):
    return page(body=request.target)


def sitemap(*urls, root="urlset", entry="url"):
    entries = "".join(f"<{entry}><loc>{url}</loc></{entry}>" for url in urls)
    return f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'


def test_roots_come_first_then_what_is_announced_then_likely_xml(web, folder):
    home = page(*(f"/p{n}" for n in range(99)), "/files/a.rdf", head=feed_link("/news"))
    site = web.site("a", {"/robots.txt": robots("Sitemap: /map"), "/": home, "*": distinct})
    survey(folder, site, pages_per_site=6)
    assert site.pages_asked[:4] == ["/", "/news", "/map", "/files/a.rdf"]
    assert len(site.pages_asked) == 6


def test_roots_are_fetched_even_past_the_budget(web, folder):
    site = web.site("a", {"*": lambda request: page("/more", body=request.target)})
    survey(folder, *(f"{site.url}/{n}" for n in range(4)), pages_per_site=2)
    assert site.pages_asked == ["/0", "/1", "/2", "/3"]


def test_no_request_is_spent_on_what_is_plainly_not_markup(web, folder):
    body = (
        '<img src="/a.png"><img src="/logo.svg"><object data="/chart"></object><iframe src="/frame"></iframe>'
    )
    head = '<link rel="stylesheet" href="/style"><script src="/code"></script>'
    site = web.site(
        "a", {"/": page("/a.pdf", "/a.zip", "/a.JPG", "mailto:a@b", "javascript:a()", head=head, body=body)}
    )
    survey(folder, site)
    assert sorted(site.pages_asked) == ["/", "/chart", "/frame", "/logo.svg"]


def test_links_are_resolved_as_a_browser_does(web, folder):
    site = web.site("a")
    site["/"] = page(
        "b c", " é?q=é#top ", f"//{site.name}/d", "..\\e", head='<meta charset=utf-8><base href="/base/">'
    )
    survey(folder, site)
    assert sorted(site.pages_asked) == ["/", "/base/%C3%A9?q=%C3%A9", "/base/b%20c", "/d", "/e"]


@pytest.mark.parametrize(
    "trap",
    [
        "/icons/{}.svg",
        "/icons/i{0}/icon.svg",
        "/sitemap-{}.xml",
        "/calendar/2027/{}",
        "/?sessionid={}",
        "/about?utm_source={}",
        "/private/{}",
    ],
)
def test_five_hundred_of_a_kind_leave_the_budget_for_the_rest(web, folder, trap):
    traps = [trap.format(n) for n in range(500)]
    answers = {
        "/robots.txt": robots("Disallow: /private"),
        "/": page(*traps, "/about", "/data/"),
        "*": page(*traps),
    }
    answers |= {"/about": page(*traps, "/about/team"), "/about/team": page("/about/team.rdf")}
    answers |= {
        "/data/": page(*traps, "/data/set.xml"),
        "/data/set.xml": xml("urn:a"),
        "/about/team.rdf": xml("urn:b"),
    }
    site = web.site("a", answers)
    assert survey(folder, site, pages_per_site=25).namespaces(site) == {"urn:a", "urn:b"}


def test_a_roots_own_few_links_are_not_starved_by_deeper_ones(web, folder):
    articles = [f"/articles/{n}.html" for n in range(9)]
    deeper = [f"/{first}{second}/" for first in "bcgjq" for second in "bcgjq"]
    site = web.site("a", {"/": page(*articles), "*": lambda request: page(*deeper, body=request.target)})
    survey(folder, site, pages_per_site=18)
    assert set(articles) < set(site.pages_asked)


def test_a_redirect_to_a_bitmap_is_not_followed(web, folder):
    site = web.site("a", {"/": page("/photo"), "/photo": redirect("/photo.JPG")})
    assert survey(folder, site).outcomes(site) == {"/": "analysed", "/photo": "redirected"}


def test_translations_wait_for_the_sites_main_language(web, folder):
    paths = [f"/{language}/{name}" for language in ("de", "fr", "pt-br", "en") for name in "abcdefgh"]
    site = web.site("a", {"/": page(*paths, "/en/more"), "*": distinct})
    survey(folder, site, pages_per_site=10)
    assert {path[:4] for path in site.pages_asked[1:]} == {"/en/"}


def test_one_page_under_many_urls_counts_once(web, folder):
    site = web.site("a", {"*": reply('<html xmlns="urn:a"><a href="a/">deeper</a></html>')})
    site["/sitemap.xml"] = reply("", 404)
    run = survey(folder, site)
    assert run.outcomes(site) == {"/": "analysed", "/a/": "duplicate"}
    assert run.rows("SELECT count(*) FROM observations") == [(1,)]


def test_a_root_written_as_a_directory_confines_its_pages_but_not_their_feeds(web, folder):
    site = web.site("a", {"/docs/": page("in", "/out", "away", head=feed_link("/feed")), "*": distinct})
    site["/docs/away"] = redirect("/out")
    survey(folder, f"{site.url}/docs/")
    assert sorted(site.pages_asked) == ["/docs/", "/docs/away", "/docs/in", "/feed"]


def test_xml_leads_on_to_more(web, folder):
    site = web.site("a")
    site |= {
        "/robots.txt": robots(f"Sitemap: {site.url}/index.xml"),
        "/": reply(
            page("/viewer?manifest=/iiif/1"),
            Link='</about.rdf>; rel="describedby"; type="application/rdf+xml"',
        ),
        "/index.xml": reply(sitemap(f"{site.url}/a.xml.gz", root="sitemapindex", entry="sitemap")),
        "/a.xml.gz": reply(gzip.compress(sitemap(f"{site.url}/hidden").encode()), type="application/gzip"),
        "/hidden": reply('<?xml-stylesheet type="text/xsl" href="/look"?><a/>', type="text/xml"),
    }
    found_by = survey(folder, site).column("found_by", site)
    expected = {
        "/a.xml.gz": "sitemap",
        "/look": "stylesheet",
        "/about.rdf": "metadata",
        "/iiif/1": "manifest",
    }
    assert expected.items() <= found_by.items()


def test_an_oai_pmh_endpoint_gives_one_page_of_records_in_each_format(web, folder):
    def oai(content):
        return reply(
            f'<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">{content}</OAI-PMH>', type="text/xml"
        )

    names = ("oai_dc", "mods")
    formats = "".join(
        f"<metadataFormat><metadataPrefix>{name}</metadataPrefix></metadataFormat>" for name in names
    )
    site = web.site("a", {"/oai": oai('<error code="badVerb"/>')})
    site["/oai?verb=ListMetadataFormats"] = oai(f"<ListMetadataFormats>{formats}</ListMetadataFormats>")
    for name in names:
        records = (
            f'<ListRecords><record xmlns="urn:{name}"/><resumptionToken>2</resumptionToken></ListRecords>'
        )
        site[f"/oai?verb=ListRecords&metadataPrefix={name}"] = oai(records)
    assert survey(folder, f"{site.url}/oai").namespaces(site) > {"urn:oai_dc", "urn:mods"}
    assert len(site.pages_asked) == 4


def test_a_pages_robots_directives_reach_its_metadata_and_handles_are_resolved(web, folder):
    store = web.site("store", {"/record": xml("urn:record")})
    proxy = web.site("handles", {"/1234/5": redirect(f"{store.url}/record", 302)})
    answers = {
        "/": page("/noindex", "/nofollow"),
        "/noindex": reply(page(head=LOM.format("/1.xml") + LOM.format("hdl:1234/5")), X_Robots_Tag="noindex"),
        "/nofollow": page("/never", head='<meta name="robots" content="nofollow">' + LOM.format("/2.xml")),
        "/1.xml": xml("urn:lom"),
    }
    site = web.site("a", answers)
    run = survey(folder, site, handle_proxy=f"{proxy.url}/")
    assert run.namespaces(site) == {"urn:lom", "urn:record"}
    assert {url for url, shown in run.column("indexable", site).items() if shown} == {"/", "/nofollow"}


def test_a_site_that_announces_no_sitemap_is_asked_for_the_usual_one(web, folder):
    site = web.site("a", {"/": page(), "/sitemap.xml": redirect("/map"), "/unlinked": xml("urn:a")})
    site["/map"] = reply(sitemap(f"{site.url}/unlinked"))
    run = survey(folder, site)
    assert "urn:a" in run.namespaces(site)
    assert run.rows(f"SELECT url FROM documents WHERE {PROBE}") == [(f"{site.url}/sitemap.xml",)]


def test_the_probe_is_not_made_where_it_has_no_business(web, folder):
    in_robots = web.site("a", {"/robots.txt": robots("Sitemap: /map"), "/": page()})
    in_page = web.site("b", {"/": page(head='<link rel="sitemap" href="/map">')})
    closed = web.site("c", {"/robots.txt": robots("Disallow: /*.xml"), "/": page()})
    section = web.site("d", {"/docs/": page()})
    run = survey(folder, in_robots, in_page, closed, f"{section.url}/docs/")
    survey(folder, web.site("e", {"/": page()}), unit="root", run="2027-02")
    assert "/sitemap.xml" not in {request.target for request in web.log}
    assert run.rows(f"SELECT url FROM documents WHERE {PROBE}") == []


def test_a_link_to_the_usual_sitemap_is_a_reference_like_any_other(web, folder):
    site = web.site("a", {"/": page("/sitemap.xml")})
    assert survey(folder, site).outcomes(site) == {"/": "analysed", "/sitemap.xml": "missing"}


def test_what_the_probe_is_redirected_to_is_no_reference_and_no_other_site(web, folder):
    other = web.site("other", {"*": xml("urn:other")})
    lost = web.site("lost", {"/": page(), "/sitemap.xml": redirect("/404")})
    away = web.site("away", {"/": page(), "/sitemap.xml": redirect(other.url)})
    run = survey(folder, lost, away)
    assert run.rows(f"SELECT {PROBE} FROM documents WHERE outcome = 'missing'") == [(True,)]
    assert other.asked == []
