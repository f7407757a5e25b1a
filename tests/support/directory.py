"""A small survey with something for every part of the directory, and a way to read its pages."""

from lxml import html
from msgspec.structs import replace

from survey.records import Analysis, Link, Observation, Resource, Statement, Term
from tests.support.analyses import analysed
from tests.support.histories import ATOM, DC, PODCAST
from tests.support.runs import having, seal_analyses

ITUNES = "http://www.itunes.com/dtds/podcast-1.0.dtd"
DCTERMS = "http://purl.org/dc/terms/"
FEEDBURNER = "http://rssnamespace.org/feedburner/ext/1.0"
MISSPELT = "http://www.w3.org/2005/atom"
RADIO = "http://radio.example/ns#"
HOSTILE = 'javascript:alert(1)//"><img src=x onerror=alert(2)>../\x01' + "w" * 300
OWN_CATALOG = f"""
[[vocabulary]]
uri = "{DC}"
comments = ["We <b>require</b> dc:creator."]
resources = ["http://lab.example/secret/guide", {{ url = "http://guide.example/", title = "Our guide" }}]
"""


def feed(**terms_by_prefix):
    """An RSS feed that binds each prefix to `(namespace, *terms)`."""
    observations, terms = [], []
    for prefix, (namespace, *names) in terms_by_prefix.items():
        observations.append(Observation(namespace, "xml", "uses" if names else "declares", (prefix,)))
        terms += [Term(namespace, "xml", name, "element", 1) for name in names]
    return replace(having(kind="rss"), observations=tuple(observations), terms=tuple(terms))


def links_to(*paths):
    return tuple(Link(f"http://lab.example/{path}", path, "page") for path in paths)


def shows(later):
    """Twelve podcasts. Later, ten trade FeedBurner for Podcasting 2.0."""
    for number in range(12):
        modules = {"itunes": (ITUNES, "duration"), "dc": (DC, "creator") if number < 3 else (DC,)}
        if later and number < 10:
            modules["podcast"] = (PODCAST, "transcript", "alternateEnclosure")
        else:
            modules["fb"] = (FEEDBURNER, "origLink")
        yield f"http://show{number}.com/feed", feed(**modules)


def lab():
    said = tuple(Statement("urn:s", "urn:p", str(number), "literal") for number in range(3))
    schema = {
        "resources": (Resource(DC, "isSchemaFor"),),
        "root_namespace": "http://www.w3.org/2001/XMLSchema",
    }
    pages = {
        "": having(kind="html", links=links_to("gone", "moved", "secret/gone")),
        "gone": Analysis("missing", "HTTP 404", 404),
        "moved": Analysis("redirected", redirects_to="http://lab.example/gone"),
        "about.rdf": having("https://purl.org/dc/elements/1.1", kind="rdf", statements=said),
        "bad.xml": having(kind="xml", well_formed=False, xml_error="line 3: bare &"),
        "bad.rdf": having(kind="rdf", well_formed=True, rdf_error="an invalid IRI"),
        "dc.xsd": having(**schema),
        "radio.xml": feed(r=(RADIO, "enclosure"), a=(MISSPELT,)),
        "tutorial": having(ATOM, syntax="text", relation="quotes", kind="html"),
        "hostile": replace(
            feed(**{"<i>": (HOSTILE, "<script>alert(3)</script>")}), title="<script>alert(4)</script>"
        ),
        "secret/page": having(DC, indexable=False, title="secret/title", links=links_to("lost")),
        "lost": Analysis("missing", "HTTP 404", 404),
        "secret/gone": Analysis("missing", "HTTP 404", 404, indexable=False),
        "secret/guide": having(indexable=False),
        "secret/data": having("urn:quiet", indexable=False, statements=said, well_formed=False, **schema),
    }
    return {f"http://lab.example/{path}": analysis for path, analysis in pages.items()}


def seal_survey(folder):
    home, late = "http://shy.example/", "http://shy.example/secret/late"
    runs = {
        "2026-11": {**dict(shows(False)), "http://old.example/": having(DC), late: having()},
        "2026-12": {**dict(shows(True)), late: having(ITUNES)},
        "2027-01": {
            **dict(shows(True)),
            **lab(),
            late: having(ITUNES, indexable=False),
            home: having(indexable=False),
            "http://down.example/": Analysis("failed", "connection refused"),
        },
    }
    for run, analyses in runs.items():
        seal_analyses(folder, run, analyses)
    (folder.root / "catalog.toml").write_text(OWN_CATALOG)


def podcast(number, month):
    """Forty feeds, half of them on Castos. Those trade `funding` for `transcript` in the third month."""
    on_castos, tags = number < 20, "<podcast:locked>yes</podcast:locked>"
    if on_castos and month < 2:
        tags += "<podcast:funding/>"
    elif on_castos:
        tags += f'<podcast:transcript type="{"text/vtt" if number < 16 else "text/html"}" url="http://t.example/"/>'
    if number == 39:
        tags += "<podcast:transcirpt/><podcast:Locked/><podcast:blocked/>"
    if number == 38:
        tags += "".join(f"<podcast:zone{place}/>" for place in range(70))
    # Four more feeds take up a part of Dublin Core each month: too few to tell, but for the long view.
    prefix = "dc" if number % 2 else "dcterms"
    if 20 <= number < 24 + 4 * month:
        tags += f"<{prefix}:creator>A</{prefix}:creator>"
    else:
        prefix = None
    declared = f'xmlns:{prefix}="{DC if prefix == "dc" else DCTERMS}"' if prefix else ""
    generator = "Castos 3.1" if on_castos else "WordPress 6.4"
    return analysed(
        f'<rss version="2.0" xmlns:podcast="{PODCAST}" {declared}><channel><title>Show {number}</title>'
        f"<generator>{generator}</generator><item>{tags}</item></channel></rss>"
    )


def seal_podcasts(folder):
    titled = {
        "http://www.washingtonpost.com/": "Breaking news",
        "http://hh.example/": "Die Häfen der Stadt",
        "http://xn--bcher-kva.test/": "Lesen",
    }
    for month, run in enumerate(("2024-01", "2026-12", "2027-01")):
        analyses = {f"http://cast{number}.com/feed": podcast(number, month) for number in range(40)}
        analyses |= {url: analysed(f"<title>{title}</title>", "text/html") for url, title in titled.items()}
        seal_analyses(folder, run, analyses)


class Page:
    def __init__(self, path):
        self.tree = html.fromstring(path.read_text("utf-8"))

    def texts(self, xpath):
        return [" ".join(" ".join(found.itertext()).split()) for found in self.tree.xpath(xpath)]

    def text(self, id):
        return " ".join(self.tree.get_element_by_id(id).text_content().split())

    def rows(self, id):
        """The rows of the first table in or after the element with this id."""
        return self.texts(f"(//*[@id='{id}']//tbody | //*[@id='{id}']/following::tbody)[1]/tr")

    def items(self, id):
        return self.texts(f"//*[@id='{id}']/following::ul[1]/li")
