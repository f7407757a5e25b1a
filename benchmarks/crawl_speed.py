"""`nssurvey run` with everything on: against Scrapy, against the politeness floor, and at 100,000 sites."""

import os
import subprocess
import sys
from pathlib import Path

import duckdb

from benchmarks.commands import NSSURVEY, Usage, run
from benchmarks.page_server import LATENCY, NETWORK, Log, Server, serving
from survey.store.archive import files_of
from survey.store.folder import DataFolder

_RUN = "2027-01"


def _survey(
    server: Server, data: Path, roots: list[str], *, delay: float, pages: int, frugal: bool = False
) -> tuple[Log, Usage]:
    """A `frugal` run has its open files limited and its memory measured."""
    seeds = data.with_suffix(".txt")
    seeds.write_text("\n".join(roots))
    options = {"data": data, "seeds": seeds, "network": NETWORK, "delay": delay, "pages-per-site": pages}
    written = (f"--{name}={value}" for name, value in options.items())
    usage = run(NSSURVEY, "run", _RUN, *written, open_files=1024 if frugal else None, weigh=frugal)
    return server.take_log(), usage


def _scrapy(server: Server, scratch: Path, roots: list[str], pages: int) -> Log:
    cores, peers = os.cpu_count() or 1, []
    for core in range(cores):
        seeds = scratch / f"peer-{core}.txt"
        seeds.write_text("\n".join(roots[core::cores]))
        script = Path(__file__).with_name("crawl_peer.py")
        peers.append(
            subprocess.Popen([sys.executable, script, seeds, seeds.with_suffix(".jsonl"), str(pages)])
        )
    if any([peer.wait() for peer in peers]):  # noqa: C419
        raise RuntimeError("Scrapy failed")
    return server.take_log()


def against_scrapy(
    pages: Path, scratch: Path, *, sites: int, budget: int, delay: float, root: str = ""
) -> dict[str, float]:
    folder = DataFolder(scratch / "data")
    with serving(pages) as server:
        roots = server.seeds(sites, root)
        theirs = _scrapy(server, scratch, roots, budget)
        ours, usage = _survey(server, folder.root, roots, delay=delay, pages=budget)
    with duckdb.connect(folder.snapshot(_RUN), read_only=True) as db:
        [(documents,)] = db.execute("SELECT count(*) FROM documents").fetchall()
    archived = sum(file.stat().st_size for file in folder.archive(_RUN).iterdir())
    seconds = ours.seconds_until_written(files_of(folder.archive(_RUN)))
    speed = ours.pages / seconds
    peer_speed = theirs.pages / theirs.seconds_until_written(scratch.glob("peer-*.jsonl"))
    return {
        "pages": ours.pages,
        "peer_pages": theirs.pages,
        "pages_per_second": speed,
        "peer_pages_per_second": peer_speed,
        "ratio": speed / peer_speed,
        "seconds_before_and_after_the_crawl": usage.seconds - seconds,
        "snapshot_bytes_per_document": folder.snapshot(_RUN).stat().st_size / documents,
        "archive_bytes_per_document": archived / documents,
    }


def against_the_floor(pages: Path, scratch: Path, sites: int = 2000) -> dict[str, float]:
    """At the default delay, so it takes ten minutes."""
    with serving(pages) as server:
        log, _ = _survey(server, scratch / "data", server.seeds(sites), delay=30, pages=20)
    floor = (max(log.requests.values()) - 1) * (30 + LATENCY)
    return {
        "seconds": log.seconds,
        "floor_seconds": floor,
        "percent_over_the_floor": 100 * (log.seconds / floor - 1),
        "shortest_gap_seconds": log.shortest_gap,
    }


def at_scale(pages: Path, scratch: Path) -> dict[str, float]:
    """Whole runs, through sealing and the report, of three pages a site."""
    figures = {}
    with serving(pages) as server:
        for sites in (10_000, 100_000):
            data = scratch / f"data-{sites}"
            log, usage = _survey(server, data, server.seeds(sites), delay=0.05, pages=3, frugal=True)
            figures[f"cpu_ms_per_page_at_{sites}"] = 1000 * usage.cpu_seconds / log.pages
            figures[f"peak_megabytes_at_{sites}"] = usage.peak_megabytes
    return figures
