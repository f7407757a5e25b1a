"""One process of a tuned Scrapy broad crawl that obeys robots.txt, finds namespaces and follows links.

It keeps no archive, terms or embedded data. Usage: crawl_peer.py SEEDS OUTPUT PAGES_PER_SITE
"""

import re
import sys
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import scrapy
from lxml import etree
from scrapy.crawler import CrawlerProcess
from scrapy.http import Response, TextResponse
from scrapy.resolver import dnscache

_DECLARATION = re.compile(rb"""xmlns(?::[\w.-]+)?\s*=\s*["']([^"']+)""")
_PARSER = etree.XMLParser(resolve_entities=False, no_network=True)

# Scrapy's own advice for broad crawls, with the fastest event loop.
_SETTINGS = {
    "ASYNCIO_EVENT_LOOP": "uvloop.Loop",
    "CONCURRENT_REQUESTS": 200,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 1,
    "COOKIES_ENABLED": False,
    "DOWNLOAD_DELAY": 0,
    "LOG_LEVEL": "ERROR",
    "METAREFRESH_ENABLED": False,
    "REFERER_ENABLED": False,
    "RETRY_ENABLED": False,
    "ROBOTSTXT_OBEY": True,
    "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue",
    "TELNETCONSOLE_ENABLED": False,
}


class Namespaces(scrapy.Spider):
    name = "namespaces"

    def __init__(self, seeds: list[str], budget: int) -> None:
        super().__init__()
        self.seeds, self.budget = seeds, budget
        self.chosen: defaultdict[str, set[str]] = defaultdict(set)

    async def start(self) -> AsyncIterator[Any]:
        for seed in self.seeds:
            dnscache[urlsplit(seed).hostname or ""] = "127.0.0.1"
            self.chosen[seed].add(seed)
            yield scrapy.Request(seed, cb_kwargs={"site": seed}, dont_filter=True)

    def parse(self, response: Response, site: str) -> Iterator[Any]:
        namespaces = {name.decode("latin-1") for name in _DECLARATION.findall(response.body)}
        well_formed = None
        if namespaces:
            try:
                well_formed = etree.fromstring(response.body, _PARSER) is not None
            except etree.XMLSyntaxError:
                well_formed = False
        yield {"url": response.url, "namespaces": sorted(namespaces), "well_formed": well_formed}
        if not isinstance(response, TextResponse):
            return
        chosen = self.chosen[site]
        for href in response.xpath("//a/@href | //link[@rel='alternate']/@href").getall():
            try:
                url = response.urljoin(href.strip()).partition("#")[0]
            except ValueError:
                continue
            if url.startswith(site) and url not in chosen and len(chosen) < self.budget:
                chosen.add(url)
                yield scrapy.Request(url, cb_kwargs={"site": site}, dont_filter=True)


if __name__ == "__main__":
    seeds, output, budget = sys.argv[1:]
    process = CrawlerProcess({**_SETTINGS, "FEEDS": {output: {"format": "jsonlines"}}})
    process.crawl(Namespaces, Path(seeds).read_text().split(), int(budget))
    process.start()
