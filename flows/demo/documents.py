"""What an invented site answers in a given month. The documents themselves are in `templates/`."""

from pathlib import PurePosixPath
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from flows.demo.story import InventedSite, run_of

# Each path's template, and the kinds of site or the traits that bring it. The home page links to them.
_DOCUMENTS = {
    "/feed.xml": ("rss.xml", {"blogs", "news", "podcasts"}),
    "/news.atom": ("news.atom", {"government", "standards", "clubs"}),
    "/sitemap.xml": ("sitemap.xml", {"blogs", "news", "government"}),
    "/feed.xsl": ("feed.xsl", {"xslt"}),
    "/logo.svg": ("logo.svg", {"logo"}),
    "/about.rdf": ("about.rdf", {"foaf"}),
    "/data/catalogue.rdf": ("catalogue.rdf", {"catalogue"}),
    "/data/tides.xml": ("tides.xml", {"tides"}),
    "/minutes.html": ("minutes.html", {"office"}),
    "/walks/river.gpx": ("river.gpx", {"track"}),
    "/records/atlas.xml": ("mods.xml", {"libraries"}),
    "/subjects.rdf": ("subjects.rdf", {"libraries"}),
    "/ns/tides": ("rddl.xhtml", {"namespace-owner"}),
    "/ns/tides.xsd": ("tides.xsd", {"namespace-owner"}),
    "/guide.html": ("guide.html", {"standards"}),
}
_TYPES = {
    ".atom": "application/atom+xml",
    ".html": "text/html",
    ".rdf": "application/rdf+xml",
    ".svg": "image/svg+xml",
    ".xhtml": "application/xhtml+xml",
}
_TEMPLATES = Environment(
    loader=PackageLoader("flows.demo"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    auto_reload=False,
)


class Answer(NamedTuple):
    status: int
    media_type: str
    text: str


def answer(site: InventedSite, month: int, path: str, port: int) -> Answer:
    has = site.traits_in(month) | {site.kind}
    if "down" in has:
        return Answer(503, "text/plain", "This site is down.")
    templates = {path: template for path, (template, needs) in _DOCUMENTS.items() if needs & has}
    if path == "/robots.txt":
        rules = "User-agent: *\nDisallow: " + ("/" if "blocked" in has else "/private/")
        return Answer(200, "text/plain", rules + ("\nSitemap: /sitemap.xml" * ("/sitemap.xml" in templates)))
    if not (template := "home.html" if path == "/" else templates.get(path)):
        return Answer(404, "text/plain", "Not found.")
    text = _TEMPLATES.get_template(template).render(
        site=site,
        has=has,
        paths=templates,
        origin=f"http://{site.label}.localhost:{port}",
        day=f"{run_of(month)}-01",
        tides=f"http://alder-standards.localhost:{port}/ns/tides",
    )
    return Answer(
        200, f"{_TYPES.get(PurePosixPath(template).suffix, 'application/xml')}; charset=utf-8", text
    )
