"""Invented histories, and ways to read what is derived and rendered from them."""

from lxml import html

from survey.records import Analysis
from survey.store.snapshots import open_runs
from survey.trends.history import derive
from tests.support.runs import having

ATOM = "http://www.w3.org/2005/Atom"
DC = "http://purl.org/dc/elements/1.1/"
PODCAST = "https://podcastindex.org/namespace/1.0"
FAILED = Analysis("failed", detail="503")


def homes(count, namespaces, **facts):
    """The home pages of `count` sites, each a domain of its own. `namespaces(n)` are those of site `n`."""
    return {f"http://site{n}.org/": having(*namespaces(n), **facts) for n in range(count)}


def derived(folder, query):
    """The rows of a query over the up-to-date history, as dictionaries."""
    derive(folder)
    with open_runs(folder, [], folder.history) as db:
        columns = [column[0] for column in db.execute(query).description]
        return [dict(zip(columns, row, strict=True)) for row in db.fetchall()]


def text_of(page, xpath="//main"):
    """What a reader sees in part of a page."""
    tree = html.fromstring(page.read_bytes())
    return " ".join(" ".join(part.text_content() for part in tree.xpath(xpath)).split())


def opening(page):
    return text_of(page, "//h1 | //*[@id='opening']")


def files_of(site):
    return {
        path.relative_to(site).as_posix(): path.read_bytes() for path in site.rglob("*") if path.is_file()
    }
