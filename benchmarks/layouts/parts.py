"""What the layouts are built from. A vocabulary is a word, declared as `urn:example:WORD`."""

import json
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from random import Random

from flows.demo.server import Answer

RSS, ATOM, RDF, XML = "application/rss+xml", "application/atom+xml", "application/rdf+xml", "text/xml"
SEARCH = "application/opensearchdescription+xml"

_WORDS = """
    air bank bird bridge budget city coast energy farm field film flood forest garden grain harbour health
    house island lake light map market music night plan rail river road school soil stone storm trade water
"""


class Layout:
    """One site. Every page has the `menu`, what is `announced` and the vocabularies of the `theme`."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.documents: dict[str, Answer] = {}
        self.sitemaps: list[str] = []  # those that robots.txt names
        self.menu: list[str] = []
        self.announced: dict[str, str] = {}
        self.theme = ""

    def names(self, pattern: str, count: int, words: int = 3, joint: str = "-") -> list[str]:
        """Paths, with `{name}`, `{id}`, `{year}`, `{month}` and `{day}` filled in."""
        random, paths = self.random, dict[str, None]()
        while len(paths) < count:
            path = pattern.format(
                name=joint.join(random.sample(_WORDS.split(), words)),
                id=random.randrange(100, 100_000),
                year=random.randrange(2015, 2027),
                month=f"{random.randint(1, 12):02}",
                day=f"{random.randint(1, 28):02}",
            )
            paths[path] = None
        return list(paths)

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def some(self, paths: Sequence[str], count: int) -> list[str]:
        return self.random.sample(paths, count)

    def rarely(self, **shares: float) -> str:
        """Each of these vocabularies, on that share of the calls."""
        return " ".join(word for word, share in shares.items() if self.chance(share))

    def page(
        self,
        path: str,
        links: Iterable[str] = (),
        has: str = "",
        announces: Mapping[str, str] | None = None,
        images: Iterable[str] = (),
    ) -> None:
        head = "".join(
            f'<link rel="alternate" type="{media_type}" href="{escape(href)}">'
            for href, media_type in {**self.announced, **(announces or {})}.items()
        )
        body = "".join(f'<a href="{escape(href)}">link</a>' for href in (*self.menu, *links))
        body += "".join(f'<img src="{src}">' for src in images)
        declared = _declared(f"{self.theme} {has}")
        text = f"<!doctype html><html {declared}><title>{escape(path)}</title>{head}{body}"
        self.documents[path] = Answer(text, "text/html")

    def pages(self, paths: Iterable[str], links: Sequence[str] = (), has: str = "") -> None:
        for path in paths:
            self.page(path, links, has)

    def listing(self, first: str, further: str, items: Sequence[str], size: int, has: str = "") -> None:
        """A list in pages, each with links to the next three."""
        paths = [first, *(further.format(number) for number in range(2, (len(items) - 1) // size + 2))]
        for index, path in enumerate(paths):
            self.page(path, [*items[index * size :][:size], *paths[index + 1 :][:3]], has)

    def xml(self, path: str, has: str, inner: str = "", root: str = "document", style: str = "") -> str:
        prolog = f'<?xml-stylesheet type="text/xsl" href="{style}"?>' if style else ""
        text = f'<?xml version="1.0"?>{prolog}<{root} {_declared(has)} id="{escape(path)}">{inner}</{root}>'
        self.documents[path] = Answer(text, "application/xml")
        return path

    def feed(self, path: str, has: str, entries: Sequence[str] = (), style: str = "") -> str:
        items = "".join(f"<item><link>{escape(entry)}</link></item>" for entry in _absolute(entries))
        return self.xml(path, has, f"<channel>{items}</channel>", "rss", style)

    def sitemap(self, path: str, entries: Sequence[str], has: str = "", style: str = "") -> str:
        urls = "".join(f"<url><loc>{escape(entry)}</loc></url>" for entry in _absolute(entries))
        return self.xml(path, f"sitemap {has}", urls, "urlset", style)

    def sitemap_index(self, path: str, sitemaps: Sequence[str], style: str = "") -> None:
        urls = "".join(f"<sitemap><loc>{escape(entry)}</loc></sitemap>" for entry in _absolute(sitemaps))
        self.sitemaps.append(self.xml(path, "sitemap", urls, "sitemapindex", style))

    def oai(self, endpoint: str, formats: Mapping[str, str]) -> str:
        """An OAI-PMH endpoint, with the vocabularies of each metadata format."""

        def respond(query: str, has: str, inner: str = "") -> str:
            text = f'<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/" {_declared(f"xsi {has}")}>'
            text += f"<request>{escape(query)}</request>{inner}</OAI-PMH>"
            self.documents[f"{endpoint}?verb={query}"] = Answer(text, XML)
            return f"{endpoint}?verb={query}"

        for prefix, has in formats.items():
            respond(f"ListRecords&metadataPrefix={prefix}", has)
        listed = "".join(
            f"<metadataFormat><metadataPrefix>{prefix}</metadataPrefix></metadataFormat>"
            for prefix in formats
        )
        respond("ListMetadataFormats", "", f"<ListMetadataFormats>{listed}</ListMetadataFormats>")
        return respond("Identify", "oai-identifier")

    def manifest(self, path: str, version: int) -> str:
        context = f"http://iiif.io/api/presentation/{version}/context.json"
        manifest = {"@context": context, "@id": path, "@type": "Manifest", "label": path}
        self.documents[path] = Answer(json.dumps(manifest), "application/ld+json")
        return path

    def answer(self, path: str, origin: str) -> Answer | None:
        if path == "/robots.txt":
            return Answer("".join(f"Sitemap: {origin}{sitemap}\n" for sitemap in self.sitemaps))
        found = self.documents.get(path)
        return found and found._replace(text=found.text.replace("{origin}", origin))


def _declared(vocabularies: str) -> str:
    return " ".join(f'xmlns:{word}="urn:example:{word}"' for word in dict.fromkeys(vocabularies.split()))


def _absolute(paths: Sequence[str]) -> list[str]:
    return ["{origin}" + path for path in paths]
