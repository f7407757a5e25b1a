"""Keeps an edition for every run, rendering only those that would change, and announces them."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple
from uuid import NAMESPACE_URL, uuid5

import duckdb
import msgspec

from reports.database import opened
from reports.directory.selection import vocabularies_with_pages
from reports.edition.render import render_edition
from reports.pages import addresses
from reports.pages.masthead import Masthead
from reports.pages.writer import Writer
from survey.catalog import load_catalog
from survey.processes import cores, process_pool
from survey.store.folder import DataFolder, replacing
from survey.trends.fingerprints import code_fingerprint, fingerprint

SITES_WORTH_A_POOL = 30_000  # summed over the editions to render
_MOST_WORKERS = 4

_EDITIONS = """
    WITH evidence AS (FROM movements UNION ALL FROM yearly_movements), withdrawn AS (
        SELECT evidence.run, list(url ORDER BY url) AS urls
        FROM evidence JOIN unlisted ON url = evidence_url GROUP BY ALL
    )
    SELECT run, fingerprint, urls, measured_sites, documents, started_at, finished_at,
           run = max(run) OVER ()
    FROM totals JOIN runs USING (run) LEFT JOIN withdrawn USING (run) ORDER BY run DESC
"""


class Edition(NamedTuple):
    run: str
    history: str  # its fingerprint
    withdrawn: list[str] | None  # documents that it named, and that have since turned `noindex`
    measured_sites: int
    documents: int
    started_at: datetime
    finished_at: datetime
    latest: bool

    @property
    def id(self) -> str:
        return uuid5(NAMESPACE_URL, f"nssurvey:{self.run}:{self.started_at}").urn


class Receipt(msgspec.Struct):
    """What an edition was made from, and what came of it."""

    fingerprint: str
    headline: str
    paths: list[str]


def render_editions(
    db: duckdb.DuckDBPyConnection, folder: DataFolder, writer: Writer, watch: Mapping[str, str]
) -> None:
    editions = list(map(Edition._make, db.execute(_EDITIONS).fetchall()))
    code = (
        path for path in Path(__file__).parents[1].rglob("*.*") if path.suffix in (".py", ".sql", ".html")
    )
    common = fingerprint(code_fingerprint(code), watch, writer.invented, writer.masthead)
    headlines, stale = {}, []
    for edition in editions:
        # The front page is a copy of the latest edition, and may have been another's since.
        receipt = None if edition.latest else _receipt(folder, edition)
        if receipt and receipt.fingerprint == _key(common, edition) and writer.keep(receipt.paths):
            headlines[edition.run] = receipt.headline
        else:
            stale.append(edition)
    render = partial(_render, folder, watch, writer.invented, writer.masthead, common)
    for edition, receipt in zip(stale, _mapped(render, stale), strict=True):
        writer.paths.update(receipt.paths)
        headlines[edition.run] = receipt.headline

    began = min(edition.started_at for edition in editions)
    feed_id = uuid5(NAMESPACE_URL, f"nssurvey:{began}").urn
    writer.render(addresses.EDITIONS, "editions.html", editions=editions, headlines=headlines)
    writer.render(addresses.FEED, "feed.xml", editions=editions, headlines=headlines, feed_id=feed_id)


def _key(common: str, edition: Edition) -> str:
    return fingerprint(common, edition.history, edition.withdrawn)


def _receipt_file(folder: DataFolder, edition: Edition) -> Path:
    return folder.root / ".editions" / f"{edition.run}.json"


def _receipt(folder: DataFolder, edition: Edition) -> Receipt | None:
    try:
        return msgspec.json.decode(_receipt_file(folder, edition).read_bytes(), type=Receipt)
    except (FileNotFoundError, msgspec.DecodeError):
        return None


def _render(
    folder: DataFolder,
    watch: Mapping[str, str],
    invented: bool,
    masthead: Masthead,
    common: str,
    edition: Edition,
) -> Receipt:
    """The receipt goes first and comes back last, so an edition cut short by a kill has none."""
    _receipt_file(folder, edition).unlink(missing_ok=True)
    writer = Writer(folder.site, invented=invented, masthead=masthead)
    with opened(folder, [edition.run]) as db:
        linked = vocabularies_with_pages(db, load_catalog(folder), edition.run)
        headline = render_edition(db, writer, edition.run, watch, linked, latest=edition.latest)
    receipt = Receipt(_key(common, edition), headline, sorted(writer.paths))
    with replacing(_receipt_file(folder, edition)) as draft:
        draft.write_bytes(msgspec.json.encode(receipt))
    return receipt


def _mapped(render: partial[Receipt], editions: Sequence[Edition]) -> list[Receipt]:
    """Render the editions, in other processes when there is enough work to repay starting them."""
    workers = min(cores(), len(editions), _MOST_WORKERS)
    if workers < 2 or sum(edition.measured_sites for edition in editions) < SITES_WORTH_A_POOL:
        return list(map(render, editions))
    with process_pool(workers, "`nssurvey report` goes on from there.", "spawn") as pool:
        return list(pool.map(render, editions))
