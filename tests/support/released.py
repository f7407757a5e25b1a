"""A data folder as the first release left it, and the web that it had surveyed. The web never changes.

    2026-10  imported from another crawler's file
    2026-11  crawled
    2026-12  crawled; a second crawl, with --replace, was killed half-way
    2027-01  killed half-way

It was made with `--delay 0.005 --network 127.0.0.0/8 --workers 2`, and is never to be made again.
"""

import tarfile
from pathlib import Path

from tests.support.web import feed_link, page, redirect, reply, xml

SITES = 12
PORT = 8000  # nothing listens there: the test web is reached as a proxy, so its sites keep their names


def unpack(folder):
    with tarfile.open(Path(__file__).with_name("released.tar.xz")) as stored:
        stored.extractall(folder.root, filter="data")


def serve(web):
    """The seed file's text. The first release saw neither the `meta` element nor the unannounced sitemap."""
    elsewhere = web.site("feeds", {"*": xml("urn:hosted")}, port=PORT)
    sites = [web.site(f"site{n}", port=PORT) for n in range(SITES)]
    for site in sites:
        head = f'<meta name="DC.title" content="{site.host}">' + feed_link("/feed")
        site["/"] = page("/a", "/b", head=head + feed_link(f"{elsewhere.url}/{site.host}"), body=site.host)
        site["/feed"] = reply('<feed xmlns="http://www.w3.org/2005/Atom"/>', type="application/atom+xml")
        site["/sitemap.xml"] = xml("http://www.sitemaps.org/schemas/sitemap/0.9")
        site["/a"] = page(
            "/c", head='<meta name="twitter:card" content="summary">', body=f"About {site.host}"
        )
        site["/b"], site["/c"] = xml("urn:b"), xml("urn:c")
    alias = web.site("alias", {"/": redirect(sites[0].url)}, port=PORT)
    return "".join(f"{site.url}\n" for site in (*sites, alias))
