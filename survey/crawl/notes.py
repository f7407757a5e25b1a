"""What a shard is told to do, and what it notes in its part besides documents."""

from msgspec import Struct

from survey.crawl.network import Network
from survey.crawl.scope import Scope
from survey.records import FoundBy, Outcome


class Pointer(Struct, frozen=True, array_like=True, gc=False):
    """Where a `Document` is in the run's parts."""

    part: str
    offset: int


class Lead(Struct, frozen=True, array_like=True, gc=False):
    """A URL worth requesting, and how it was found."""

    url: str
    found_by: FoundBy
    found_on: str | None


class Errand(Struct, frozen=True, omit_defaults=True, gc=False):
    """Fetch one URL for a site and follow its redirects: the job of the settle and off-site stages."""

    site: str
    position: int  # of its first document; with `site`, names the errand
    lead: Lead
    trail: tuple[str, ...] = ()  # the URLs that redirected to this one
    next_request: str | None = None  # when that is not the URL itself, but a robots.txt on the way to it
    bare: bool = False  # try http when https can't connect
    within: Scope | None = None  # a redirect out of it is not followed


class SiteJob(Struct, frozen=True, gc=False):
    """Spend a site's budget: the job of the crawl stage."""

    site: str
    scope: Scope
    budget: int
    settled: tuple[Pointer, ...]  # the documents that its roots led to


class Pace(Struct, frozen=True, gc=False, tag=True):
    """A host is about to be asked for the first time, or has asked to be left longer."""

    host: str
    delay: float
    retry_at: float  # Unix time


class RobotsFile(Struct, frozen=True, omit_defaults=True, gc=False, tag=True):
    """The answer to a request for robots.txt. With neither `redirects_to` nor `outcome`, `text` is obeyed."""

    url: str
    text: str = ""
    redirects_to: str | None = None
    outcome: Outcome | None = None  # of every URL that it governs
    detail: str = ""
    connected: bool = True


class ErrandReport(Struct, frozen=True, omit_defaults=True, gc=False, tag=True):
    site: str
    position: int
    documents: dict[str, Pointer]  # by URL, in the order of the redirects
    arrived: bool = False  # the last of them was analysed
    onward: Errand | None = None  # what is left for the shard of another domain


class SiteReport(Struct, frozen=True, omit_defaults=True, gc=False, tag=True):
    site: str
    own: tuple[Lead, ...] = ()  # its feeds and metadata on other hosts, for --off-site
    outward: tuple[Lead, ...] = ()  # links to other hosts, for --cross-links and --discover
    chosen: tuple[str, ...] = ()  # for --cross-links


Note = Pace | RobotsFile | ErrandReport | SiteReport


class Orders(Struct):
    """All that one shard needs for one pass."""

    network: Network
    errands: list[Errand] = []
    sites: list[SiteJob] = []
    paces: list[Pace] = []
    robots: dict[str, RobotsFile] = {}
    fetched: dict[str, Pointer] = {}  # what earlier passes of this stage requested, by URL
