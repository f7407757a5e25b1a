"""How many of a large site's vocabularies 50 requests find: the crawler's order beside breadth-first order.

    python -m benchmarks.focus

The crawler fetches the sites from loopback. Breadth-first order and the full crawl are one plain queue, fed
by the crawler's own analysis of the same responses. The layouts are model-written, not copies of real sites.
"""

import math
import os
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from random import Random
from statistics import mean

import duckdb

from benchmarks.layouts import held_out, tuning
from benchmarks.layouts.parts import Layout
from flows.demo.server import NOT_FOUND, Answer, serving
from survey.analysis.response import read
from survey.crawl.run.finish import finish
from survey.crawl.run.stages import crawl
from survey.crawl.shard import Shard, crawl_shard
from survey.records import Capture, Site
from survey.settings import Settings
from survey.store.folder import DataFolder
from survey.store.work import Work

BUDGET = Settings().pages_per_site
VARIANTS = 5  # of each layout, with other names, and the rare things in other places
SETS = {"tuning": tuning.LAYOUTS, "held_out": held_out.LAYOUTS}
_USUAL_PORT = 8927  # ties are broken by a hash of the URL, so another port gives slightly other figures


@dataclass(frozen=True)
class Finds:
    """The vocabularies found on one site."""

    layout: str
    focused: set[str]
    breadth_first: set[str]
    full: set[str]


def built(layout: Callable[[Layout], None], variant: int) -> Layout:
    site = Layout(Random(f"{layout.__name__} {variant}"))
    layout(site)
    return site


def crawled(sites: dict[str, Layout], budget: int = BUDGET) -> dict[str, set[str]]:
    """What the real crawler finds on each site, by its label."""

    def answer(label: str, path: str, port: int) -> Answer:
        return sites[label].answer(path, f"http://{label}.localhost:{port}") or NOT_FOUND

    def run_shards(shards: Sequence[Shard]) -> None:
        for shard in shards:
            crawl_shard(shard)

    with tempfile.TemporaryDirectory() as scratch, serving(answer, _USUAL_PORT) as port:
        work = Work(DataFolder(Path(scratch)), "2027-01")
        names = [f"{label}.localhost:{port}" for label in sites]
        settings = Settings(delay=0, pages_per_site=budget, network=("127.0.0.0/8",))
        work.start(settings, [Site(name, (f"http://{name}/",)) for name in names], invented=True)
        with duckdb.connect(finish(work, crawl(work, 1, run_shards)), read_only=True) as db:
            rows = db.execute(
                "SELECT site, list(namespace) FROM observations WHERE syntax != 'text' GROUP BY ALL"
            )
            found = dict(rows.fetchall())
    return {label: set(found.get(name, ())) for label, name in zip(sites, names, strict=True)}


def breadth_first(site: Layout) -> list[set[str]]:
    """The vocabularies of each request of a full crawl, which starts from the root and the sitemaps."""
    origin, now = "http://site.localhost", datetime.now(UTC)
    queue = deque(origin + path for path in ("/", *(site.sitemaps or ["/sitemap.xml"])))
    seen, found = set(queue), []
    while queue:
        url = queue.popleft()
        text, media_type, status = site.answer(url.removeprefix(origin), origin) or NOT_FOUND
        analysis = read(Capture(url, now, status, (("content-type", media_type),), text.encode()))
        found.append({each.namespace for each in analysis.observations if each.syntax != "text"})
        queue += [link.target for link in analysis.links if link.target not in seen]
        seen.update(link.target for link in analysis.links)
    return found


def finds(layouts: Iterable[Callable[[Layout], None]]) -> list[Finds]:
    every = []
    for layout in layouts:
        sites = {f"site{variant}": built(layout, variant) for variant in range(VARIANTS)}
        for label, focused in crawled(sites).items():
            requests = breadth_first(sites[label])
            full = set[str]().union(*requests)
            if len(requests) < 1000 or not focused <= full:
                raise RuntimeError(f"the full crawl of {layout.__name__} is not what it should be")
            every.append(Finds(layout.__name__, focused, set[str]().union(*requests[:BUDGET]), full))
    return every


def figures(sites: Sequence[Finds]) -> dict[str, float]:
    """Shares are means over the sites. The targets are 0.9 or more `found`, 0.5 or less `missed_ratio`."""
    found = mean(len(site.focused) / len(site.full) for site in sites)
    plainly = mean(len(site.breadth_first) / len(site.full) for site in sites)
    missed_ratio = (1 - found) / (1 - plainly) if plainly < 1 else math.nan
    return {"found": found, "breadth_first_found": plainly, "missed_ratio": missed_ratio}


def measure(report: Callable[[str], None] = lambda line: None) -> dict[str, float]:
    """The figures of each set of layouts. `report` is given a line for each layout."""
    os.environ["no_proxy"] = "*"
    measured: dict[str, float] = {}
    for name, layouts in SETS.items():
        sites = finds(layouts)
        for layout in layouts:
            own = figures([site for site in sites if site.layout == layout.__name__])
            focused, plain = own["found"], own["breadth_first_found"]
            report(f"{name:9}{layout.__name__:18}{focused:5.0%}, breadth-first {plain:4.0%}")
        measured |= {f"{name}_{key}": value for key, value in figures(sites).items()}
    return measured


if __name__ == "__main__":
    for name, figure in measure(print).items():
        print(f"{name}: {figure:.3f}")
